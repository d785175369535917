"""From clips, a table or a fighter file to a fighter, and the rules that it fights under."""
