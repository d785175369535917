"""Round robins of fighters and policies."""

from feintlab.experiments.tournaments.results import Tournament
from feintlab.experiments.tournaments.running import tournament

__all__ = ["Tournament", "tournament"]
