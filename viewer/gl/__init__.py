"""Drawing with OpenGL. Import these modules only once `viewer.display` has given a context."""
