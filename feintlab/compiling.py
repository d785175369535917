"""The note that explains a slow first run."""

import logging

log = logging.getLogger(__name__)


def announce_compiling() -> None:
    """Have it logged if this process ever compiles a kernel."""
    from strategy.notices import before_compiling  # Only once the package is known to be ours.

    before_compiling.append(lambda: log.info("Compiling for this machine; later runs start sooner"))
