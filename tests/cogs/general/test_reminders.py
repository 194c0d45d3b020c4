import time

from bot import reminders
from bot.storage.reminders import of_player

PLAN = "/scavenge plan troops:40 spear"


async def test_the_player_who_presses_is_pinged_when_it_is_due_and_once(session, admin, member):
    plan = await admin.ask(PLAN)
    assert (await member.press(plan, "Sent: remind me")).private
    [reminder] = await of_player(session.bot.database, 2)
    assert 30 * 60 < reminder.due - time.time() < 60 * 60

    def pings():
        return [m.content for m in member.channel.history() if m.content.startswith("<@")]

    with session.env.time_context():
        await reminders.deliver_due(session.bot, reminder.due - 1)
        assert pings() == []
        for late in (3600, 7200):
            await reminders.deliver_due(session.bot, reminder.due + late)
    [ping] = pings()
    assert ping.startswith("<@2> ")
    assert "(due " in ping


async def test_a_private_plans_reminder_is_a_direct_message(member):
    plan = await member.ask(f"{PLAN} private:true")
    assert "direct message" in (await member.press(plan, "Sent: remind me")).first_line


async def test_reminders_are_capped_listed_and_cancelled_by_their_player_alone(admin, member):
    plan = await member.ask(PLAN)
    for _ in range(reminders.PER_PLAYER):
        assert not (await member.press(plan, "Sent: remind me")).refused
    assert (await member.press(plan, "Sent: remind me")).refused
    first = (await member.suggest("/reminders cancel", "reminder", ""))[0]
    assert (await admin.ask(f"/reminders cancel reminder:{first}")).refused
    assert "no reminders" in (await admin.ask("/reminders cancel reminder:all")).text
    assert "1 reminder." in (await member.ask(f"/reminders cancel reminder:{first}")).first_line
    assert "49 reminders" in (await member.ask("/reminders list")).first_line
    assert "49 reminders" in (await member.ask("/reminders cancel reminder:ALL")).first_line
