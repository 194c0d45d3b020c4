"""Every modifier and weapon ability, one row each."""
