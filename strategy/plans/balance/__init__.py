"""What a fighter's moves and numbers are worth."""
