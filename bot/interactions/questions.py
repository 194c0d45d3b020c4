"""A question: a command and its options, as a value that can be stored, changed and asked again."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import discord

from bot.interactions.options import Value
from bot.reply import Change


@dataclass(frozen=True, slots=True)
class Upload:
    """What is known of an attachment without its bytes, which are kept apart."""

    id: int
    filename: str
    size: int


@dataclass(frozen=True, slots=True)
class Question:
    """Options go by their names in Discord, and are as typed: a `$name` is still a `$name`."""

    command: str
    options: Mapping[str, Value] = field(default_factory=dict)
    uploads: Mapping[str, Upload] = field(default_factory=dict)

    @classmethod
    def of(cls, command: str, values: Mapping[str, object]) -> Self:
        options = {name: value for name, value in values.items() if isinstance(value, Value)}
        uploads = {
            name: Upload(file.id, file.filename, file.size)
            for name, file in values.items()
            if isinstance(file, discord.Attachment)
        }
        return cls(command, options, uploads)

    def changed(self, change: Change) -> "Question":
        base = Question(change.command) if change.command else self
        merged = {**base.options, **change.options}
        return replace(
            base,
            options={name: value for name, value in merged.items() if value not in (None, "")},
            uploads={name: file for name, file in base.uploads.items() if name not in merged},
        )

    def correction(self, typed: str, meant: str) -> Change | None:
        """The change that accepts a "did you mean", if `typed` stands in an option."""
        words = r"\s+".join(map(re.escape, typed.split()))
        texts = {name: text for name, text in self.options.items() if isinstance(text, str)}
        # A count may touch its name, as in "40spaer", so only a letter hides the word.
        for pattern in (rf"(?<![^\W\d]){words}(?![^\W\d])", words):
            for name, text in texts.items():
                if words and (found := re.search(pattern, text, re.IGNORECASE)):
                    mended = text[: found.start()] + meant + text[found.end() :]
                    return Change(f"Use “{meant}”", {name: mended})
        return None
