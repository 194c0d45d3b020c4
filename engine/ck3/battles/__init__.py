"""Battles: the days of fighting, what follows them, and tournaments."""
