"""Two armies against each other: every unit into every unit, and a plan of fire."""
