"""The one error that bad animation input raises."""


class AnimationError(ValueError):
    """A file, rig or clip that cannot be used. The message is written for the user."""
