"""What the controls under a reply need to know when they are pressed, kept in the database."""

import logging
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from bot.interactions.questions import Question, Upload
from bot.reply import Button, Change
from bot.storage import questions as store
from bot.storage.database import Database
from bot.storage.shelves import Owner

log = logging.getLogger(__name__)

MAX_KEPT_UPLOAD_BYTES = 5 * 2**20


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
    """Its JSON is a stored format: it may only gain fields with defaults."""

    asker: int
    private: bool = False  # whether the answer was asked for in private
    question: Question | None = None
    pressed: Button | None = None  # what was pressed, if no question led to the reply
    seed: int | None = None  # if dice were rolled
    refused: bool = False
    answer: str = ""
    details: Sequence[str] = ()
    changes: Sequence[Change] = ()
    own_changes: Sequence[int] = ()  # those that would give away the asker's saved text
    buttons: Sequence[Button] = ()  # those whose state is too long for an id
    typed: Mapping[str, str] = field(default_factory=dict)  # a form that could not be read


_JSON = TypeAdapter(State)


def new_id() -> str:
    return secrets.token_hex(10)


class States:
    """A state is held in memory as its reply is sent, and written afterwards."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: dict[str, State] = {}

    def hold(self, state_id: str, state: State) -> None:
        self._held[state_id] = state

    def release(self, state_id: str) -> None:
        self._held.pop(state_id, None)

    async def write(self, state_id: str, server: Owner | None) -> None:
        state = self._held[state_id]
        await self._put(
            state_id, state.asker, server, _JSON.dump_json(state, exclude_defaults=True)
        )

    async def get(self, state_id: str) -> State | None:
        if held := self._held.get(state_id):
            return held
        body = await store.get(self._database, state_id)
        return _JSON.validate_json(body) if body else None

    async def write_upload(
        self, upload: Upload, data: bytes, player: Owner, server: Owner | None
    ) -> None:
        await self._put(_upload_id(upload), player.id, server, data)

    async def get_upload(self, upload: Upload) -> bytes | None:
        return await store.get(self._database, _upload_id(upload))

    async def _put(self, key: str, player: int, server: Owner | None, body: bytes) -> None:
        try:
            await store.put(self._database, key, player, server.id if server else None, body)
        except Exception as error:  # noqa: BLE001  # the answer is out, and only its controls suffer
            log.warning("Could not keep a question: %r", error)


def _upload_id(upload: Upload) -> str:
    return f"upload-{upload.id}"
