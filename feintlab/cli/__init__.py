"""The command line."""

from feintlab.cli.app import main

__all__ = ["main"]
