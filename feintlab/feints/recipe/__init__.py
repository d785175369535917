"""feints.toml: an animator's corrections to strikes, and the feints that they chose."""
