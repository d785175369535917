"""Watching bouts and clips, in a window or as a recording."""

from feintlab.viewer.display import has_display
from feintlab.viewing.pictures import Pictures, bout_pictures, show_bout
from feintlab.viewing.recordings import Recording
from feintlab.viewing.watch import view

__all__ = ["Pictures", "Recording", "bout_pictures", "has_display", "show_bout", "view"]
