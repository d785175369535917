"""The window in which feints are tuned. It shows an `Editor`, and changes nothing itself."""
