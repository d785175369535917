"""Binary FBX, version 7."""
