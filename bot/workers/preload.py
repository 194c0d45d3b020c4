"""Imported once by the fork server, so that every worker starts warm and shares its memory.

It imports the whole engine, and calls `warm_up()` in each module that has one.
"""

import gc
import importlib
import pkgutil

import engine

for _found in pkgutil.walk_packages(engine.__path__, "engine."):
    getattr(importlib.import_module(_found.name), "warm_up", lambda: None)()

# The collector writes to every object that it visits, which would unshare their pages.
gc.collect()
gc.freeze()
