from hypothesis import given
from hypothesis import strategies as st

from bot.interactions import forms
from bot.interactions.questions import Question
from tests.standin.limits import modal_faults

TEXT = st.builds(
    lambda text, times: (text * times)[:6000].strip() or "x",
    st.text("ab1 +,\n😀", min_size=1, max_size=9),
    st.sampled_from([1, 1, 100, 2000]),
)
OPTIONS = st.fixed_dictionaries(
    {"text": TEXT},
    optional={
        "other": TEXT.map(lambda text: text[:3000].strip()),
        "loud": st.booleans(),
        "times": st.integers(1, 9),
        "pace": st.sampled_from(["slow", "fast"]),
        "scale": st.integers(-999, 999).map(lambda n: n / 8),
    },
)


@given(OPTIONS)
async def test_a_form_sent_back_untouched_is_the_same_question(session, options):
    command, question = session.commands["toy echo"], Question("toy echo", options)
    assert modal_faults(forms.modal(command, question, "id", {}).to_dict()) == []
    typed = {field.key: field.text for field in forms.fields_of(command, question)}
    assert forms.read_form(command, question, typed) == question


async def test_every_command_has_a_form_that_discord_takes(session):
    for name, command in session.commands.items():
        if forms.editable(command):
            form = forms.modal(command, Question(name), "id", {})
            assert (name, modal_faults(form.to_dict())) == (name, [])
