"""A world, from its scavenging page or its public settings."""

import re
from dataclasses import replace

from engine import InputError
from engine.common import files
from engine.scavenging.reading.markup import page_source
from engine.scavenging.reading.page import is_page, read_page
from engine.scavenging.rules import World


def read_world(source: str | bytes) -> World:
    """The world of a saved scavenging page, of any part of it with the constants, or of its XML."""
    files.check_size(len(source))
    text = page_source(source)
    if "<speed>" in text and not is_page(text):
        return _from_settings(text)
    page = read_page(text)
    if page.world is None:
        raise InputError(
            f"I found no {' or '.join(page.missing)} in that. Give the world's settings, from "
            "/interface.php?func=get_config at its address. Or in the source of the scavenging "
            "page, search for duration_exponent and copy that line."
        )
    return page.world


def _from_settings(text: str) -> World:
    """Copied from a browser it has words round it and may stop anywhere, so it is seldom XML."""
    if "<spear>" in text:
        raise InputError(
            "That is the list of units. The world's settings are at /interface.php?func=get_config"
        )
    speed, archers, paladin = (_setting(text, name) for name in ("speed", "archer", "knight"))
    if speed is None:
        raise InputError("The speed in those settings is not a number.")
    if _setting(text, "scavenging") == 0:
        raise InputError("Those settings say that the world has no scavenging.")
    return replace(
        World.at_speed(speed),
        archers=None if archers is None else archers > 0,
        paladin=None if paladin is None else paladin > 0,
    )


def _setting(text: str, name: str) -> float | None:
    values = set(
        re.findall(rf"<{name}>\s{{0,99}}([0-9]{{1,9}}(?:\.[0-9]{{1,20}})?)\s{{0,99}}<", text)
    )
    if len(values) > 1:
        raise InputError(f"Those settings give {name} more than once. Give one world's.")
    return float(values.pop()) if values else None
