"""Which of a unit's legal loadouts does most to some targets."""
