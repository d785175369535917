"""Weapons and shields: those that a character has, plain ones, and how a hand holds them."""
