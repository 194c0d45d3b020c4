"""One unit's turn against another: shooting, the charge, and both sides' blows."""
