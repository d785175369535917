"""Work on motion: mirroring, retargeting, IK, blending and montages."""
