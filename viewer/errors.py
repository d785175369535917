"""The one error that a machine unable to draw raises."""


class GraphicsError(RuntimeError):
    """No OpenGL, display or video encoder. The message is one line that says what to do."""
