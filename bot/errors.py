"""What can go wrong, and the one place that turns it into a reply."""

import logging
import secrets
import sqlite3

from pebble import ProcessExpired

from bot.reply import Reply
from engine import InputError

log = logging.getLogger(__name__)

_DATABASE_TROUBLES = {
    sqlite3.SQLITE_BUSY: "My database is locked, so nothing was changed. Try again in a moment.",
    sqlite3.SQLITE_FULL: "My disk is full, so nothing was changed. Tell my host.",
    sqlite3.SQLITE_READONLY: "My database is read-only, so nothing was changed. Tell my host.",
    sqlite3.SQLITE_IOERR: "My disk failed, so nothing was changed. Tell my host.",
}


class RefusedError(Exception):
    """Nobody's mistake, but not now or not here: the bot is busy, or the player may not."""


class StartError(Exception):
    """Why the program cannot run, in one line for its host."""


def explain(error: BaseException, *, command: str) -> Reply:
    """The private reply for `error`. Our own faults are logged under an id that the player sees."""
    if isinstance(error, InputError | RefusedError):
        return Reply(str(error), refused=True)
    fault = secrets.token_hex(4)
    log.error("Fault %s in %s", fault, command, exc_info=error)
    return Reply(_trouble(error), footer=f"Fault {fault} in my log", refused=True)


def _trouble(error: BaseException) -> str:
    if isinstance(error, TimeoutError):
        return "That took too long, so I stopped it. Try a smaller question."
    if isinstance(error, ProcessExpired):
        return "The worker on your question died and has been replaced. Please ask again."
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return _DATABASE_TROUBLES.get(primary_code, "Something went wrong on my side. Sorry.")
