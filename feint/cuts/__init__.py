"""Cutting feints from an attack, and measuring them."""
