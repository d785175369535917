"""Every move of the boxer, in the orthodox stance."""

from assets.boxer.moves.defences import DEFENCES
from assets.boxer.moves.falls import FALLS
from assets.boxer.moves.footwork import FOOTWORK
from assets.boxer.moves.kicks import KICKS
from assets.boxer.moves.punches import PUNCHES
from assets.boxer.moves.reactions import REACTIONS
from assets.boxer.moves.stances import STANCES

MOVES = (*STANCES, *PUNCHES, *KICKS, *DEFENCES, *FOOTWORK, *REACTIONS, *FALLS)

__all__ = ["MOVES"]
