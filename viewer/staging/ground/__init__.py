"""Where the fighters stand in the ring, and the steps that take them there."""
