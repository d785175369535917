"""Studies, tournaments and ratings."""
