"""Feint animations, minimax strategies and NPC bouts from attack clips.

The public names are listed in __init__.pyi. Each is imported when it is first used, which keeps the
command line quick.
"""

from types import FunctionType

import lazy_loader

_import, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    found = _import(name)
    if isinstance(found, FunctionType):
        from feintlab.arguments import with_fitted_arguments

        found = globals()[name] = with_fitted_arguments(found)
        found.__module__ = __name__  # That is where pickle has to look for it.
    return found
