"""A fight that a person plays: staged as it happens, with the keys and the screens around it."""
