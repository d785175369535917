"""Bouts: playing one a tick at a time, its replay, and what can be read from that."""
