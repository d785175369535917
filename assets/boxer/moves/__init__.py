"""Every move of the boxer, in the orthodox stance."""

from feintlab.assets.boxer.moves.clinch import CLINCH
from feintlab.assets.boxer.moves.defences import DEFENCES
from feintlab.assets.boxer.moves.falls import FALLS
from feintlab.assets.boxer.moves.footwork import FOOTWORK
from feintlab.assets.boxer.moves.kicks import KICKS
from feintlab.assets.boxer.moves.punches import PUNCHES
from feintlab.assets.boxer.moves.reactions import REACTIONS
from feintlab.assets.boxer.moves.stances import STANCES

MOVES = (*STANCES, *PUNCHES, *KICKS, *DEFENCES, *FOOTWORK, *REACTIONS, *FALLS, *CLINCH)

__all__ = ["MOVES"]
