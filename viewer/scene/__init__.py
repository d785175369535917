"""What there is to draw, as plain data: cameras, bodies and settings. Nothing here needs GL."""
