"""Imported units: as they are stored, as players name them, and as they fight."""
