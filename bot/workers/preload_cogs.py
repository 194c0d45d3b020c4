"""Imported by the fork server while the bot imports the same, so that no first job has to."""

import gc
import importlib
import pkgutil

gc.disable()  # all that an import makes is there to stay
for _found in pkgutil.iter_modules(importlib.import_module("cogs").__path__, "cogs."):
    importlib.import_module(_found.name)
gc.freeze()
gc.enable()
