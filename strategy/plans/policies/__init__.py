"""How NPCs choose their plans."""
