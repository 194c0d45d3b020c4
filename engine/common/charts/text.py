"""Text in any script: measuring it, fitting it to a width, and turning it into pixels."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from math import ceil

from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont

from engine.common.charts.style import Font

# A character is set in the first of these that has it.
_FACES = (
    ("fontpkg_noto_sans", "files/NotoSans[wdth,wght].ttf"),
    ("fontpkg_noto_sans_thai", "files/NotoSansThai[wdth,wght].ttf"),
    ("fontpkg_noto_sans_devanagari", "files/NotoSansDevanagari[wdth,wght].ttf"),
    ("fontpkg_noto_sans_arabic", "files/NotoSansArabic[wdth,wght].ttf"),
    ("noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
)
_REGULAR, _BOLD, _FULL_WIDTH, _NARROW = 430, 680, 100, 75  # on the fonts' own scales
_NO_CHARACTER = "\uffff"
_FIGURE = re.compile("[0-9,.:%]+")  # needs no shaping, which would more than double its time
_LONGEST = 400  # characters; no more could be shown
_STEMS = (8, 6, 5, 4)  # letters left of an abbreviated word
_SMALL_WORDS = {"in", "of", "on", "the", "with"}
BLEED = 10  # accents may stand this far outside a line


@cache
def _face(number: int, font: Font, *, shaped: bool = True) -> ImageFont.FreeTypeFont:
    package, name = _FACES[number]
    layout = None if shaped else ImageFont.Layout.BASIC
    face = ImageFont.truetype(str(files(package) / name), font.size, layout_engine=layout)
    if name.endswith("[wdth,wght].ttf"):
        weight, width = _BOLD if font.bold else _REGULAR, _NARROW if font.narrow else _FULL_WIDTH
        face.set_variation_by_axes([weight, width])
    return face


@lru_cache(maxsize=4096)
def _face_with(character: str) -> int | None:
    """The first face to draw `character` as anything but its box for what it lacks."""
    if character.isascii():
        return 0
    for number in range(len(_FACES)):
        plain = _face(number, Font(20)).font_variant(layout_engine=ImageFont.Layout.BASIC)
        if bytes(plain.getmask(character)) != bytes(plain.getmask(_NO_CHARACTER)):
            return number
    return None


def _runs(text: str, font: Font) -> Iterator[tuple[ImageFont.FreeTypeFont, str]]:
    """Each stretch of one face. What no face has is spelled in our alphabet."""
    if text.isascii():
        yield _face(0, font, shaped=not _FIGURE.fullmatch(text)), text
        return
    shown = (each for each in text if unicodedata.category(each)[0] != "C")
    characters = "".join(anyascii(each) if _face_with(each) is None else each for each in shown)
    numbers: list[int] = []
    for character in characters:
        # A space stays with its words, or those written from the right would change places.
        numbers.append(numbers[-1] if numbers and character == " " else _face_with(character) or 0)
    for number, run in groupby(zip(numbers, characters, strict=True), key=lambda pair: pair[0]):
        yield _face(number, font), "".join(character for _, character in run)


@lru_cache(maxsize=4096)
def _measured(text: str, font: Font) -> list[tuple[ImageFont.FreeTypeFont, str, float]]:
    return [(face, run, face.getlength(run)) for face, run in _runs(text, font)]


def width_of(text: str, font: Font) -> int:
    return ceil(sum(length for _, _, length in _measured(text, font)))


@lru_cache(maxsize=1024)
def stencil(text: str, font: Font) -> Image.Image:
    """One line as a mask, with `BLEED` all round it."""
    mask = Image.new("L", (width_of(text, font) + 2 * BLEED, font.line + 2 * BLEED))
    draw, x, baseline = ImageDraw.Draw(mask), float(BLEED), BLEED + round(0.95 * font.size)
    for face, run, length in _measured(text, font):
        draw.text((x, baseline), run, fill=255, font=face, anchor="ls")
        x += length
    return mask


def fit(text: str, font: Font, width: float, lines: int = 1) -> tuple[str, Font]:
    """`text` within `width`, on so many `lines`, and the font for it.

    It is wrapped, then set narrow, then has its longest words abbreviated, and last loses its
    middle: names that are alike mostly differ at the end.
    """
    text = " ".join(text[:_LONGEST].split())
    narrow = font._replace(narrow=True)
    for each in (font, narrow):
        if wrapped := _wrap_within(text, each, width, lines):
            return wrapped, each
    for short in _abbreviations(text):
        if wrapped := _wrap_within(short, narrow, width, lines):
            return wrapped, narrow
    keep = min(len(text) - 1, int(len(text) * lines * width / max(width_of(text, narrow), 1)))
    for length in range(keep, 0, -1):
        end = 2 * length // 5
        short = f"{text[: length - end].rstrip()}…{text[len(text) - end :].lstrip()}"
        if wrapped := _wrap_within(short, narrow, width, lines):
            return wrapped, narrow
    return "", font


def _abbreviations(text: str) -> Iterator[str]:
    """Ever shorter forms, down to `Assa.Inte.Jump Packs`."""
    words = text.split()
    for length in _STEMS:
        yield " ".join(_abbreviate(word, length) for word in words)
    needed = (_abbreviate(word, _STEMS[-1]) for word in words if word not in _SMALL_WORDS)
    yield " ".join(needed).replace(". ", ".")


def _abbreviate(word: str, length: int) -> str:
    is_long = len(word) > length + 1 and word.isalpha() and _face_with(word[0]) == 0
    return f"{word[:length]}." if is_long else word


def _wrap_within(text: str, font: Font, width: float, most: int) -> str | None:
    if width_of(text, font) <= width:
        return text
    if most == 1:
        return None
    lines: list[str] = []
    used, space = width, width_of(" ", font)
    for word in text.split():
        if used + space + width_of(word, font) <= width:
            lines[-1] += f" {word}"
            used += space + width_of(word, font)
        else:
            lines.append(word)
            used = width_of(word, font)
        if used > width or len(lines) > most:
            return None
    return "\n".join(lines)


def size_of(text: str, font: Font) -> tuple[int, int]:
    """The width and height of text that may have several lines."""
    lines = text.split("\n")
    return max(width_of(line, font) for line in lines), font.line * len(lines)
