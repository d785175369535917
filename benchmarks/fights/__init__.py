"""Parts that measure how fights come out. No figure depends on the machine."""
