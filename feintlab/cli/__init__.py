"""The command line."""

from feintlab.cli.entry import main

__all__ = ["main"]
