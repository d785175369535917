"""Looking back on a bout: what each side knew, and what the solver would have done."""
