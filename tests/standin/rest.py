"""The REST API: login, commands, interaction replies and channel messages, on the real clock."""

import asyncio
import json
import time
from collections import deque
from dataclasses import dataclass, field
from functools import partial

from aiohttp import web

from bot.interactions.embeds import REFUSED
from tests.standin import limits, payloads

REPLY, DEFER, SUGGEST = 4, 5, 8


@dataclass
class Message:
    body: dict
    files: dict
    private: bool = False

    @property
    def text(self):
        return "".join(embed["description"] for embed in self.body.get("embeds", []))

    @property
    def refused(self):
        return self.body["embeds"][0]["color"] == REFUSED.value


@dataclass
class Exchange:
    """One interaction, and all that the bot did about it. Times are seconds since it was sent."""

    payload: dict
    may_attach: bool = True
    sent: float = field(default_factory=time.perf_counter)
    acknowledged: float | None = None
    answered: float | None = None
    deferred: bool = False
    private: bool = False
    callbacks: int = 0
    original: Message | None = None
    followups: list = field(default_factory=list)
    done: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def age(self):
        return time.perf_counter() - self.sent

    async def reply(self, seconds=60):
        await asyncio.wait_for(self.done.wait(), seconds)
        return self.followups[-1] if self.followups else self.original

    def finish(self):
        self.answered = self.age
        self.done.set()


def _json(data, status=200, headers=()):
    # discord.py reads JSON only under exactly this content type.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in", **dict(headers)}
    return web.Response(body=json.dumps(data), status=status, headers=headers)


async def _fixed(data, _request):
    return _json(data)


def _error(status, code, message):
    return _json({"code": code, "message": message}, status)


class Rest:
    def __init__(self, shard_count):
        self.shard_count = shard_count
        self.commands, self.syncs = [], 0
        self.exchanges = {}  # by token
        self.posts = []  # (channel, body)
        self.forbidden_channels = set()
        self.failures = deque()  # statuses for the next replies or posts, in turn
        self.mentions_allowed = 0  # replies that did not switch mentions off

    def routes(self):
        hook = "/api/webhooks/{application}/{token}"
        return [
            web.get("/api/users/@me", partial(_fixed, payloads.user(payloads.APPLICATION))),
            web.get("/api/oauth2/applications/@me", partial(_fixed, payloads.application())),
            web.get("/api/gateway/bot", self._gateway),
            web.put("/api/applications/{application}/commands", self._sync),
            web.post("/api/interactions/{id}/{token}/callback", self._callback),
            web.post(hook, self._followup),
            web.patch(f"{hook}/messages/@original", self._edit),
            web.delete(f"{hook}/messages/@original", self._delete),
            web.post("/api/users/@me/channels", self._open_direct),
            web.post("/api/channels/{channel}/messages", self._post),
        ]

    @web.middleware
    async def guard(self, request, handler):
        signed = request.headers.get("Authorization") == f"Bot {payloads.TOKEN}"
        if request.path.startswith("/api") and "token" not in request.match_info and not signed:
            return _error(401, 0, "401: Unauthorized")
        if self.failures and request.method in ("POST", "PATCH"):
            status = self.failures.popleft()
            if status == 429:
                return _json({"message": "Rate limited", "retry_after": 0.2, "global": False}, 429)
            if status == 504:  # taken, but the answer is lost on the way back
                await handler(request)
            return web.Response(status=status)
        return await handler(request)

    async def _gateway(self, request):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        url = f"ws://{request.host}/gateway"
        return _json({"url": url, "shards": self.shard_count, "session_start_limit": limit})

    async def _sync(self, request):
        commands = await request.json()
        if faults := [fault for command in commands for fault in limits.command_faults(command)]:
            return _error(400, 50035, "; ".join(faults))
        self.commands, self.syncs = commands, self.syncs + 1
        known = {"application_id": str(payloads.APPLICATION), "version": "1"}
        return _json([{"id": str(n), **known, **c} for n, c in enumerate(commands, 1)])

    async def _callback(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        body, files = await _read(request)
        data = body.get("data", {})
        exchange.callbacks += 1
        if exchange.acknowledged is not None:
            return _error(400, 40060, "Interaction has already been acknowledged.")
        if exchange.age > 3:
            exchange.done.set()
            return _error(404, 10062, "Unknown interaction")
        if body["type"] == REPLY and (refusal := self._check(exchange, data, files)):
            return refusal
        exchange.acknowledged, exchange.deferred = exchange.age, body["type"] == DEFER
        exchange.private = bool(data.get("flags", 0) & payloads.EPHEMERAL)
        if not exchange.deferred:
            exchange.original = Message(data, files, exchange.private)
            exchange.finish()
        return _json({"interaction": {"id": request.match_info["id"], "type": 2}})

    async def _edit(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        body, files = await _read(request)
        if exchange.acknowledged is None:
            return _error(404, 10015, "Unknown Webhook")
        if refusal := self._check(exchange, body, files):
            return refusal
        exchange.original = Message(body, files, exchange.private)
        if body.get("embeds"):
            exchange.finish()
        return _json(payloads.message(1, body))

    async def _followup(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        if exchange.original is None:  # the first follow-up to a deferral only fills it in
            return await self._edit(request)
        body, files = await _read(request)
        if refusal := self._check(exchange, body, files):
            return refusal
        private = bool(body.get("flags", 0) & payloads.EPHEMERAL)
        exchange.followups.append(Message(body, files, private))
        return _json(payloads.message(1, body))

    async def _delete(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        exchange.original = None
        exchange.finish()
        return web.Response(status=204)

    async def _open_direct(self, request):
        return _json(payloads.direct_channel((await request.json())["recipient_id"]))

    async def _post(self, request):
        channel, body = int(request.match_info["channel"]), await request.json()
        if channel in self.forbidden_channels:
            return _error(403, 50013, "Missing Permissions")
        self.posts.append((channel, body))
        return _json(payloads.message(channel, body))

    def _check(self, exchange, body, files):
        self.mentions_allowed += body.get("allowed_mentions") != {"parse": []}
        if files and not exchange.may_attach:
            return _error(403, 50013, "Missing Permissions")
        if faults := limits.message_faults(body, files.values()):
            return _error(400, 50035, "; ".join(faults))
        return None


async def _read(request):
    if request.content_type == "application/json":
        return await request.json(), {}
    body, files = {}, {}
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
        else:
            files[part.filename] = bytes(await part.read())
    return body, files
