import gzip
import random
from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from engine import InputError
from engine.common.files import MAX_BYTES, decode, gunzip, unzip


def zipped(files):
    out = BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_as_editors_save_it(encoding):
    assert decode("Speerträger;épée “x”".encode(encoding)) == "Speerträger;épée “x”"


def test_a_zip_gives_only_the_files_asked_for():
    data = zipped({"a\\b.TXT": b"1", "c.png": b"2", "__MACOSX/._b.txt": b"3"})
    assert unzip(data, (".txt",)) == {"a/b.TXT": b"1"}


def test_what_unpacks_past_the_limit_is_refused():
    large = bytes(MAX_BYTES + 1)
    with pytest.raises(InputError, match="25 MB"):
        unzip(zipped({"large.txt": large}), (".txt",))
    assert unzip(zipped({"large.bin": large, "a": b"1"}), lambda path: path == "a") == {"a": b"1"}
    with pytest.raises(InputError, match="25 MB"):
        gunzip(gzip.compress(large, 1))


def test_a_cut_archive_is_called_damaged():
    with pytest.raises(InputError, match="damaged"):
        unzip(zipped({"a.txt": b"text"})[:-10], (".txt",))
    with pytest.raises(InputError, match="damaged"):
        gunzip(gzip.compress(b"text")[:-10])


def test_polish_text_from_windows():
    text = "wioska;pikinier;łucznik\nMoja wieś;1;2\n"
    assert decode(text.encode("cp1250"), ("cp1252", "cp1250")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["Ûthar", "Peña", "Crème", "Così", "Irmã", "Œuvre", "é", "×"])
def test_one_accent_in_a_short_file(name, encoding):
    for text in (name, f"name,points\n{name},100\n"):
        assert decode(text.encode(encoding)) == text


def test_a_zip_with_bytes_changed_is_read_whole_or_refused():
    files = {"a.txt": b"text " * 40, "é.txt": b"more", "c.txt": b"last"}
    sound, rng = zipped(files), random.Random(0)
    for _ in range(5000):
        data = bytearray(sound)
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        with suppress(InputError):
            assert unzip(bytes(data), (".txt",)) == files
