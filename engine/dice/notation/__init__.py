"""From a roll as it is typed to its tree."""
