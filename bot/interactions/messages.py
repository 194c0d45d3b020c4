"""The message menu: answer whatever question someone's message holds."""

from dataclasses import replace

import discord

from bot.interactions.asking import ask
from bot.interactions.call import Call
from bot.interactions.definitions import Claim, Posted, definition_of
from bot.interactions.questions import Question
from bot.interactions.responding import respond
from bot.reply import Change, Reply, facts, plain
from engine import InputError

MENU_NAME = "Ask War Council"
_NOTHING = (
    "I found no question in that message. I read a roll such as 2d6+3, troops such as "
    "400 spear, an army list, or an attached file of villages or units."
)


async def ask_about(interaction: discord.Interaction, message: discord.Message) -> None:
    call = Call(interaction, private=True)
    forwarded = message.message_snapshots
    parts: list[discord.Message | discord.MessageSnapshot] = [message, *forwarded]
    posted = Posted(
        "\n".join(part.content for part in parts).strip(),
        [file for part in parts for file in part.attachments],
    )
    call.attachments.update((file.id, file) for file in posted.files)
    await respond(call, lambda: _answer(call, posted))


async def _answer(call: Call, posted: Posted) -> Reply:
    question, *others = await _questions(call, posted)
    reply = await ask(call, question)
    read = {upload.id for upload in question.uploads.values()}
    unread = ", ".join(file.filename for file in posted.files if file.id not in read)
    instead = [
        Change(f"Ask /{other.command}", other.options, command=other.command)
        for other in others
        if not other.uploads
    ]
    return replace(
        reply,
        body=[*reply.body, f"Not read: {plain(unread)}" if unread else ""],
        footer=facts(f"Read from a message as /{question.command}", reply.footer),
        controls=[*reply.controls, *instead],
    )


async def _questions(call: Call, posted: Posted) -> list[Question]:
    """What each command makes of the message, the likeliest first."""
    claims: dict[str, Claim] = {}
    mistakes = []
    for name, command in call.bot.slash_commands.items():
        if reader := definition_of(command).from_message:
            try:
                if claim := await reader(call, posted):
                    claims[name] = claim
            except InputError as mistake:
                mistakes.append(mistake)
    if not claims:
        raise mistakes[0] if mistakes else InputError(_NOTHING)
    ranked = sorted(claims, key=lambda name: -claims[name].share)
    return [Question.of(name, claims[name].options) for name in ranked]
