"""The same attack with real dice, many trials at once. It uses none of the exact method."""
