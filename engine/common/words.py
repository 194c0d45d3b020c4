"""Moved to `engine.common.formatting`."""

from engine.common.formatting import counted as counted
from engine.common.formatting import series as series
