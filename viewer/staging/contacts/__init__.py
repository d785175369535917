"""Making each blow land, or miss, as the replay says it did."""
