"""Finding the strikes in a clip, and their stages."""
