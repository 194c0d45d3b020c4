"""Which units go on which level."""
