"""Running `feint` again on a folder: what stays from the last run, and what need not be redone."""
