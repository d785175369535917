"""What one fighter plays, and when, on the spot."""
