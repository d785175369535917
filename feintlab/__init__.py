"""Feint animations, minimax strategies and NPC bouts from attack clips.

The public names are listed in __init__.pyi. Each is imported when it is first used, which keeps the
command line quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
