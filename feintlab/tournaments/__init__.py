"""Round robins of fighters and policies."""

from feintlab.tournaments.results import Tournament
from feintlab.tournaments.running import tournament

__all__ = ["Tournament", "tournament"]
