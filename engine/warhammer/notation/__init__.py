"""Weapons, targets and modifiers as text: how they are read, and how they are written back."""
