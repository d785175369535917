"""Finding the body in a skeleton."""

from feintlab.animation.humanoid.find import NotHumanoidError, find_body

__all__ = ["NotHumanoidError", "find_body"]
