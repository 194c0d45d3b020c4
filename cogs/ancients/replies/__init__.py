"""How each Ancients answer reads."""
