"""A mod, or the game itself, from a zip of its scripts."""
