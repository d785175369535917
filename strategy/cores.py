"""How many things can run at once."""

import loky


def usable_cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    return int(loky.cpu_count())
