"""Win-probability games over (subgame, health, health, turns left)."""
