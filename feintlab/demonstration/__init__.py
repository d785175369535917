"""The whole pipeline in one call, and its report."""
