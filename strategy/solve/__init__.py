"""Reward matrices and their minimax solutions."""
