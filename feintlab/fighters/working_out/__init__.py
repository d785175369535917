"""Working out the values that a fighter's file leaves open, from its clips or its numbers."""
