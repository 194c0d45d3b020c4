from pathlib import Path

from tests.released.surface import surface

RELEASED = set(Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines())


def gone(released, present):
    """An option that had choices and now takes any text still takes those."""
    closed = {line.partition(" = ")[0] for line in present if " = " in line}
    freed = {
        line.removesuffix(": string") for line in present if line.endswith(": string")
    } - closed
    return sorted(
        line
        for line in released - present
        if not line.endswith(" required") and line.partition(" = ")[0] not in freed
    )


def newly_required(released, present):
    """Arguments that a released call, which left them out, would now have to give."""
    required = [line for line in present - released if line.endswith(" required")]
    return sorted(line for line in required if _taker(line) in released)


def _taker(line):
    return line.rsplit(" ", 2)[0] if line.startswith("/") else line.partition("(")[0]


def test_nothing_released_has_gone():
    assert gone(RELEASED, set(surface())) == []


def test_no_released_call_needs_a_new_argument():
    assert newly_required(RELEASED, set(surface())) == []


def test_the_pin_notices_a_loss_and_allows_a_gain():
    released = {"f", "f(a)", "f(a) required", "/odds", "/odds dice"}
    grown = {"f", "f(a)", "f(b)", "g", "g(c)", "g(c) required", "/odds", "/odds dice"}
    assert (gone(released, grown), newly_required(released, grown)) == ([], [])
    assert gone(released, grown - {"f(a)"}) == ["f(a)"]
    choices = {"/x y: string", "/x y = a", "/x y = b"}
    assert gone(choices, {"/x y: string"}) == []
    assert gone(choices, choices - {"/x y = b"}) == ["/x y = b"]
    stricter = grown | {"f(b) required", "/odds dice required"}
    assert newly_required(released, stricter) == ["/odds dice required", "f(b) required"]
