"""A file of many hands is read one hand at a time."""

import tracemalloc
from pathlib import Path

import pytest

import arena
from arena import text_files
from arena.history.phh.documents import MAX_HAND_BYTES, read_documents

HAND = (Path(__file__).parents[1] / "rule-cases/legal/nt-odd-chip-board-plays.phh").read_text()


def saved(*hands, encoding="utf-8", line_end="\n"):
    text = "".join(f"[{number}]\n{hand}\n" for number, hand in enumerate(hands, 1))
    Path("all.phhs").write_bytes(text.replace("\n", line_end).encode(encoding))
    return Path("all.phhs")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_blocks_may_end_anywhere(monkeypatch, encoding, line_end):
    name = "Zoé €" if encoding == "cp1252" else "Zoé \U0001f0a1\U0001f0a1"
    path = saved("a = 1", "a = 2", f'a = "{name}"', "a = 4", encoding=encoding, line_end=line_end)
    for size in range(8, 120, 4):
        monkeypatch.setattr(text_files, "BLOCK_BYTES", size)
        found = {heading: fields["a"] for heading, fields in read_documents(path)}
        assert found == {"1": 1, "2": 2, "3": name, "4": 4}


def test_memory_does_not_grow_with_the_file():
    arena.verify(saved(HAND))
    path = saved(*[f'{HAND}\n_note = "{"x" * 10_000}"'] * 1000)
    tracemalloc.start()
    try:
        assert arena.verify(path).passed == 1000
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 3


def test_a_broken_hand_hides_no_other():
    result = arena.verify(saved(HAND, "variant = NT", HAND))
    (failure,) = result.failures
    assert (result.passed, failure.hand) == (2, "2")
    assert f"line {HAND.count(chr(10)) + 4} " in failure.message.replace(",", " ")
    assert "variant = NT" in failure.message


@pytest.mark.parametrize(
    "extra", ['_note = """\n[7]\n"""', "_sets = [\n[7]\n]", "[1._more]\na = 1"]
)
def test_what_only_looks_like_a_heading(extra):
    result = arena.verify(saved(f"{HAND}\n{extra}", HAND))
    assert (result.hands, result.passed) == (2, 2)


def test_files_that_were_joined():
    path = saved(HAND, encoding="utf-8-sig")
    path.write_bytes(path.read_bytes() * 2)
    assert arena.verify(path).passed == 2


def test_a_hand_that_is_too_large():
    with pytest.raises(arena.InputError, match="the limit is 16 MB"):
        arena.verify(saved("#" * MAX_HAND_BYTES))
