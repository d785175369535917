"""Parts that reproduce published work. No figure depends on the machine."""
