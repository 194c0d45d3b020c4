"""One unit attacks another: the odds of what dies."""
