import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError
from engine.common.counted_lists import ListReader
from engine.common.names import NameIndex

KNOWN = [
    "Spears", "Huscarls", "Knights", "Mounted", "Archers", "Mounted Archers", "Light Horsemen",
    "XV8 Crisis", "Gaz, the Bold", "Sword and Board", "骑士",
]  # fmt: skip
NAMES = NameIndex(dict.fromkeys(KNOWN), "unit")
PLAIN = ListReader()
LOOSE = ListReader(run_on=True, extras=r"prowess \d+|\+\d+%/\+\d+%", amounts={"all": 999})


def read(text, reader=LOOSE):
    return [
        (item.count, item.name, *item.extras, *filter(None, [item.leftover]))
        for item in reader.read(text, NAMES)
    ]


@pytest.mark.parametrize("reader", [PLAIN, LOOSE])
@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("5 spears, 3x husc and knights", [(5, "spears"), (3, "husc"), (None, "knights")]),
        (
            "spears: 1,204; knights x2\n骑士=1.2k",
            [(1204, "spears"), (2, "knights"), (1200, "骑士")],
        ),
        ("1 200 spears + 2.5 huscarls.", [(1200, "spears"), (2.5, "huscarls")]),
        ("2x5 huscarls, spears (10)", [(10, "huscarls"), (10, "spears")]),
        ("40spears,knights20", [(40, "spears"), (20, "knights")]),
        ("2 gaz, the bold, 3 sword & board", [(2, "gaz, the bold"), (3, "sword & board")]),
        ("mounted, archers", [(None, "mounted"), (None, "archers")]),
        ("2 xv8 crisis, xv8", [(2, "xv8 crisis"), (None, "xv8")]),
        ("5 stacks of husc", [(5, "husc", "stacks of")]),
        ("5 angry spears (in cover, 2)", [(5, "spears", "angry (in cover, 2)")]),
        ("5 spears 3", [(5, "spears", "3")]),
        ("5 ligth horsemen, 2 what ever", [(5, "ligth horsemen"), (2, "what ever")]),
        (" , ", []),
    ],
)
def test_lists_as_players_write_them(reader, text, items):
    assert read(text, reader) == items


def test_items_may_run_on_with_counts_before_or_after():
    assert read("40 spears 20 light horse knights") == [
        (40, "spears"),
        (20, "knights", "light horse"),
    ]
    assert read("spears 40 husc 20") == [(40, "spears"), (20, "husc")]
    assert read("all spears knights") == [(999, "spears"), (None, "knights")]


def test_extras_are_neither_split_nor_counted():
    assert read("6 knights, prowess 14 and 5 huscarls +30%/+20% 3 spears") == [
        (6, "knights", "prowess 14"),
        (5, "huscarls", "+30%/+20%"),
        (3, "spears"),
    ]


@pytest.mark.parametrize(("text", "why"), [("-5 spears", "negative"), ("spears, 5", "of what")])
def test_a_count_that_counts_nothing_is_refused(text, why):
    with pytest.raises(InputError, match=why):
        read(text)


def test_an_item_refuses_what_its_reader_has_no_use_for():
    (item,) = PLAIN.read("2.5 angry spears", NAMES)
    with pytest.raises(InputError, match="“angry” means"):
        item.refuse_leftover()
    with pytest.raises(InputError, match="not a whole number"):
        item.whole_count()


WORDS = st.sampled_from([*KNOWN, "husc", "angry", "7", "12", ",", "(big)", "prowess 3", "%", "-"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(WORDS, max_size=8).map(" ".join), st.sampled_from([PLAIN, LOOSE]))
def test_every_word_and_number_is_handed_back_once(text, reader):
    def words(text):
        return Counter(re.findall(r"\w+|%", text))

    try:
        items = read(text, reader)
    except InputError:
        return
    assert words(" ".join(str(part) for item in items for part in item if part)) == words(text)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("hus", "Huscarls"),
        ("5 spears, 3 light h", "5 spears, 3 Light Horsemen"),
        ("5 spears,kni", "5 spears, Knights"),
        ("5 spears 3 ", "5 spears 3 Spears"),
        ("2 gaz, the b", "2 Gaz, the Bold"),
    ],
)
def test_the_last_item_is_completed(typed, first):
    assert LOOSE.complete(typed, NAMES)[0] == first
