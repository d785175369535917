"""What staging measures about a body: its skin, its limbs and how its joints bend."""
