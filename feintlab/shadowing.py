"""A clear error for a user's own module that hides one of feintlab's top-level packages."""

from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("animation", "assets", "feint", "strategy", "viewer")


def refuse_shadowed_packages() -> None:
    home = Path(__file__).resolve().parents[1]
    for name in _PACKAGES:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parent != home / name:
            raise ImportError(
                f"{spec.origin} hides feintlab's own package `{name}`; "
                "rename it, or run your script from another folder"
            )
