"""Strikes and their stages, and the feints and chains that are cut from them."""
