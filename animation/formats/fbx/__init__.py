"""FBX 6 and 7, binary and ASCII."""
