"""What players type, paste and attach, turned into troops, times, worlds and villages."""
