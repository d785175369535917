"""Writing new takes into the user's own FBX file."""
