"""Imported once by the fork server, so that every worker starts warm and shares its memory.

It imports the engine and the cogs, whose jobs it will run, and calls `warm_up()` in each module
that has one.
"""

import gc
import importlib
import pkgutil

for _name in ("engine", "cogs"):
    for _found in pkgutil.walk_packages(importlib.import_module(_name).__path__, f"{_name}."):
        getattr(importlib.import_module(_found.name), "warm_up", lambda: None)()

# The collector writes to every object that it visits, which would unshare their pages.
gc.collect()
gc.freeze()
