"""Feint animations, minimax strategies and NPC bouts from attack clips.

The public names are listed in __init__.pyi. Each is imported when it is first used, which keeps the
command line quick.
"""

from pathlib import Path
from types import FunctionType

import lazy_loader

# Python started in a clone finds this folder before the installed package. There, the packages that
# install inside it lie beside it.
if not Path(__file__).with_name("strategy").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

_import, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    found = _import(name)
    if isinstance(found, FunctionType):
        from feintlab.arguments import with_fitted_arguments

        found = globals()[name] = with_fitted_arguments(found)
        found.__module__ = __name__  # That is where pickle has to look for it.
    return found
