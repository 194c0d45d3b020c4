"""The balanced aim: what a unit is worth over a game, and the lists that follow from that."""
