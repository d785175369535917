"""The step's mechanics, a file for each. Any of them can be used without the others."""
