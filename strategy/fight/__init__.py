"""Moves, rules, the fight step, plans, bouts and replays."""
