"""Zero-sum matrix games. Knows no fight."""
