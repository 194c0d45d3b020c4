"""The `/scavenge` commands."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Literal, TypedDict
from zoneinfo import ZoneInfo

import discord
from discord.app_commands import Range
from discord.ext.commands import GroupCog

from bot.call import Call
from bot.commands import Crib, Form, calculator, closed, command
from bot.reply import Reply
from cogs.scavenge import replies
from cogs.scavenge.messages import FILE_OPTIONS, troops_in, villages_in
from cogs.scavenge.storage import Defaults, Settings, load_defaults, save_defaults, settle
from cogs.world.autocomplete import world_names
from engine import InputError, scavenging

Goal = Literal["rate", "equal", "together"]
Short = Range[str, 1, 300]
_WORLDS = {"world": closed(world_names)}


class _Clock(TypedDict, total=False):
    now: datetime
    zone: ZoneInfo | None


async def _clock(call: Call) -> _Clock:
    return _Clock(now=datetime.now(UTC), zone=await call.timezone())


def _mass_reply(
    job: Callable[[], scavenging.MassPlan], settings: Settings, page: int | None
) -> Reply:
    """Run in the worker, so that only a page of a large account comes back."""
    return replies.villages(job(), settings, page) if page else replies.mass(job(), settings)


class Scavenge(GroupCog, group_name="scavenge", description="Tribal Wars scavenging"):
    crib = Crib(
        topics=("scavenging", "troops", "tribal wars"),
        rows=[
            ("40 spear, 20 lc", "Troops, in any of 16 languages"),
            ("2400 1800 0 40 0 350 0 25 0", "A row copied from the game"),
            ("capacity 5000", "A bare capacity"),
            ("levels:2-4", "The free levels"),
            ("within:8h", "Back in 8 hours"),
            ("within:until 07:00", "Back by then, or tomorrow 7am"),
            ("margin:5m", "And 5 minutes early"),
            ("carry:10%", "A flag's bonus"),
            ("keep:50%, all lc", "Troops that stay home"),
            ("use:lc, axe, 500 spear", "Only these, in this order"),
            ("visits:every 3h from 8 to 23", "Or 07:00, 12:30, 6pm"),
        ],
    )

    @calculator(
        example="/scavenge plan troops:400 spear, 120 sword, 20 lc",
        complete=_WORLDS,
        from_message=troops_in,
    )
    async def plan(
        self,
        call: Call,
        troops: str,
        levels: Short | None = None,
        goal: Goal | None = None,
        within: Short | None = None,
        keep: str | None = None,
        boost: bool = False,
        world: Short | None = None,
        speed: float | None = None,
        carry: Short | None = None,
        margin: Short | None = None,
        use: Short | None = None,
    ) -> Reply:
        """Find which troops to send on each level.

        Args:
            troops: 40 spear, 20 lc; a row pasted from the game; or capacity 5000
            levels: The free levels, such as 1-3 or 2,4. Default: all four
            goal: rate: the most an hour (default). equal: even squads. together: back at once
            within: The largest haul that is back in 8h, 90m, 2:30, or until 07:00
            keep: Troops that stay home, such as 100 spear, all lc, or 50%
            boost: The premium 20% more loot
            world: One of this server's worlds
            speed: The world's speed, in place of a stored world
            carry: A flag's bonus to carrying, such as 10%
            margin: How long before the deadline to be back, such as 5m
            use: Only these, in this order, at most so many: lc, axe, 500 spear
        """
        settings = await settle(
            call, world, speed, goal=goal, keep=keep, carry=carry, margin=margin, use=use
        )
        job = partial(
            scavenging.plan,
            troops,
            levels=levels,
            goal=settings.goal,
            within=within,
            boost=boost,
            **settings.options,
            **(await _clock(call) if within else _Clock()),
        )
        return replies.plan(await call.compute(job, quick=True, cache=not within), settings, boost)

    @calculator(example="/scavenge run troops:10 spear / 10 spear level:3,4", complete=_WORLDS)
    async def run(
        self,
        call: Call,
        troops: str,
        level: Short,
        boost: bool = False,
        world: Short | None = None,
        speed: float | None = None,
        carry: Short | None = None,
    ) -> Reply:
        """See what squads of your own choice bring, and when.

        Args:
            troops: One squad, or several parted by /, such as 10 spear / 10 spear
            level: Each squad's level, such as 4 or 3,4
            boost: The premium 20% more loot
            world: One of this server's worlds
            speed: The world's speed, in place of a stored world
            carry: A flag's bonus to carrying, such as 10%
        """
        settings = await settle(call, world, speed, carry=carry)
        job = partial(
            scavenging.run,
            troops,
            level,
            world=settings.world,
            boost=boost,
            carry=settings.options["carry"],
            language=call.language,
        )
        return replies.run(await call.compute(job, quick=True), settings, boost)

    @calculator(example="/scavenge chart kind:surplus troops:40 spear", complete=_WORLDS)
    async def chart(
        self,
        call: Call,
        kind: Literal["optimal", "surplus", "levels", "unlocks"],
        up_to: Short | None = None,
        troops: str | None = None,
        world: Short | None = None,
        speed: float | None = None,
    ) -> Reply:
        """Chart resources an hour against the size of the army.

        Args:
            kind: optimal: best and equal splits. surplus: their gap. levels: each. unlocks: gains
            up_to: The largest capacity, such as 50k. Default: 10,000
            troops: Your army, to mark on the chart
            world: One of this server's worlds
            speed: The world's speed, in place of a stored world
        """
        settings = await settle(call, world, speed)
        job = partial(
            scavenging.curves,
            kind,
            world=settings.world,
            up_to=up_to,
            troops=troops,
            language=call.language,
        )
        return replies.chart(await call.compute(job, quick=True), settings)

    @calculator(example="/scavenge unlock troops:200 spear levels:1-2", complete=_WORLDS)
    async def unlock(
        self,
        call: Call,
        troops: str,
        levels: Short | None = None,
        world: Short | None = None,
        speed: float | None = None,
        carry: Short | None = None,
    ) -> Reply:
        """See what each locked level would add, and when it pays for itself.

        Args:
            troops: 40 spear, 20 lc; a row pasted from the game; or capacity 5000
            levels: The levels that you have unlocked, such as 1-2 or none. Default: 1
            world: One of this server's worlds
            speed: The world's speed, in place of a stored world
            carry: A flag's bonus to carrying, such as 10%
        """
        settings = await settle(call, world, speed, carry=carry)
        job = partial(
            scavenging.unlock,
            troops,
            world=settings.world,
            levels=levels,
            carry=settings.options["carry"],
            language=call.language,
        )
        return replies.unlock(await call.compute(job, quick=True), settings)

    @calculator(
        example="/scavenge day troops:2000 spear, 500 sword visits:07:00, 12:30, 18:00, 23:00",
        complete=_WORLDS,
    )
    async def day(
        self,
        call: Call,
        troops: str,
        visits: Short,
        levels: Short | None = None,
        keep: str | None = None,
        world: Short | None = None,
        speed: float | None = None,
        carry: Short | None = None,
        margin: Short | None = None,
        use: Short | None = None,
    ) -> Reply:
        """Plan the best repeating day round the times that you can log in.

        Args:
            troops: 40 spear, 20 lc; a row pasted from the game; or capacity 5000
            visits: Up to 12 times of day, such as 07:00, 12:30, 18:00, or every 3h from 8 to 23
            levels: The unlocked levels, such as 1-3. Default: all four
            keep: Troops that stay home, such as 100 spear, all lc, or 50%
            world: One of this server's worlds
            speed: The world's speed, in place of a stored world
            carry: A flag's bonus to carrying, such as 10%
            margin: How long before each visit to be back, such as 5m
            use: Only these, in this order, at most so many: lc, axe, 500 spear
        """
        settings = await settle(call, world, speed, keep=keep, carry=carry, margin=margin, use=use)
        job = partial(scavenging.plan_day, troops, visits, levels=levels, **settings.options)
        return replies.day(await call.compute(job), settings, await call.timezone())

    @calculator(
        example="/scavenge mass file:docs/examples/villages.csv",
        complete=_WORLDS,
        form=Form("text", unless=FILE_OPTIONS),
        from_message=villages_in,
    )
    async def mass(
        self,
        call: Call,
        file: discord.Attachment | None = None,
        goal: Goal | None = None,
        within: Short | None = None,
        keep: str | None = None,
        levels: Short | None = None,
        world: Short | None = None,
        speed: float | None = None,
        carry: Short | None = None,
        margin: Short | None = None,
        use: Short | None = None,
        text: str | None = None,
        page: Range[int, 1] | None = None,
        second_file: discord.Attachment | None = None,
        third_file: discord.Attachment | None = None,
        fourth_file: discord.Attachment | None = None,
        fifth_file: discord.Attachment | None = None,
    ) -> Reply:
        """Plan every village of an account. With no file, a form opens for pasted rows.

        Args:
            file: A saved scavenging page or troops overview, a CSV or xlsx, or a zip of them
            goal: rate: the most an hour (default). equal: even squads. together: back at once
            within: The largest haul that is back in 8h, 90m, 2:30, or until 07:00
            keep: Troops that stay home in each village, such as 100 spear, all lc, or 50%
            levels: Use only these levels, such as 2-4
            world: One of this server's worlds
            speed: The world's speed, in place of a stored world
            carry: A flag's bonus, such as 10%, where the file gives none
            margin: How long before the deadline to be back, such as 5m
            use: Only these, in this order, at most so many: lc, axe, 500 spear
            text: Rows pasted from the troops overview or a tribe's export
            page: Show this page of the villages' squads
            second_file: Another file
            third_file: Another file
            fourth_file: Another file
            fifth_file: Another file
        """
        settings = await settle(
            call, world, speed, goal=goal, keep=keep, carry=carry, margin=margin, use=use
        )
        uploads: list[bytes | str] = [
            await call.read(each)
            for each in (file, second_file, third_file, fourth_file, fifth_file)
            if each
        ]
        if text:
            uploads.append(text)
        if not uploads:
            raise InputError("Attach a file of villages, or paste their rows.")
        job = partial(
            scavenging.plan_mass,
            uploads,
            levels=levels,
            goal=settings.goal,
            within=within,
            **settings.options,
            **await _clock(call),
        )
        return await call.compute(partial(_mass_reply, job, settings, page), cache=False)

    @command(
        example="/scavenge defaults speed:1.6 carry:10% margin:5m",
        private=True,
        saved=("keep", "use"),
    )
    async def defaults(
        self,
        call: Call,
        speed: float | None = None,
        carry: Short | None = None,
        margin: Short | None = None,
        keep: Short | None = None,
        use: Short | None = None,
        goal: Goal | None = None,
        archers: bool | None = None,
        paladin: bool | None = None,
        clear: bool = False,
    ) -> Reply:
        """Show or change your own defaults, which hold in every server and in direct messages.

        Args:
            speed: Your world's speed, such as 1.6. 0 goes back to the server's world
            carry: Your flag's bonus to carrying, such as 10%; or none
            margin: How long before a deadline to be back, such as 5m; or none
            keep: Troops that stay home, such as 100 spear, all lc, or 50%; or none
            use: Only these, in this order, at most so many: lc, axe, 500 spear; or all
            goal: rate: the most an hour. equal: even squads. together: back at once
            archers: Whether your world has archers, for reading pasted rows
            paladin: Whether your world has a paladin, for reading pasted rows
            clear: Forget all of your earlier defaults
        """
        if speed:
            scavenging.World.at_speed(speed)  # or refuses it
        job = partial(
            scavenging.Setup.read,
            carry=carry,
            margin=margin,
            keep=keep,
            use=use,
            language=call.language,
        )
        setup = await call.compute(job, quick=True)
        async with call.transaction():
            old = Defaults() if clear else await load_defaults(call)
            new = Defaults(
                speed=old.speed if speed is None else speed or None,
                archers=old.archers if archers is None else archers,
                paladin=old.paladin if paladin is None else paladin,
                goal=old.goal if goal is None else scavenging.Goal(goal),
                carry=old.carry if carry is None else setup.carry or None,
                margin=old.margin if margin is None else setup.margin or None,
                keep=old.keep if keep is None else str(setup.keep) or None,
                use=old.use if use is None else str(setup.use) or None,
            )
            await save_defaults(call, new)
        return replies.defaults(new)
