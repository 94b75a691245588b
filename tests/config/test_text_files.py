"""Turning a file's bytes into text: exactly, or with a message."""

from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from arena import InputError
from arena.text_files import read_text

MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


def read(data):
    Path("file.csv").write_bytes(data)
    return read_text(Path("file.csv"), 2**20)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")))
@example("1;900,00\xa0€\n2;450,00\xa0€\n")
def test_unicode_reads_exactly(text):
    assert read(text.encode()) == text
    for encoding in MARKED:
        assert read(f"\ufeff{text}".encode(encoding)) == text


@pytest.mark.parametrize("text", ["é", "£5;£3", "€500\n€300\n", "50 €\n30 €\n", "a = “café”"])
def test_windows_1252_reads_exactly_with_a_note(text, caplog):
    assert read(text.encode("cp1252")) == text
    assert "read as Windows-1252" in caplog.text


def test_another_code_page_is_not_misread_in_silence(caplog):
    read("Турнир".encode("cp1251"))
    assert "read as Windows-1252" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["1", "seats = 4", "50 €\n30 €\n"])
def test_utf_16_reads_without_its_mark(text, encoding):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"seats = 4\0\0\0"])
def test_binary_data_is_refused(data):
    with pytest.raises(InputError, match="is not plain text"):
        read(data)
