"""The client as an interaction sees it."""

from typing import Any

from discord.ext import commands

from bot.config import Config
from bot.interactions.admission import Admission
from bot.storage.database import Database
from bot.workers.pool import Pool


class Services(commands.AutoShardedBot):
    """The parts that every interaction shares. `bot.client` makes them."""

    config: Config
    database: Database
    pool: Pool
    admission: Admission
    buttons: Any
