"""The records that an FBX file is made of, whatever they stand for."""
