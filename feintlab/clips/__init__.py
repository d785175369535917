"""A user's clip files, read and described."""
