"""Episodes in play as plain values, so that training can go on with them after a checkpoint."""

import zlib
from dataclasses import astuple
from typing import Any, TypedDict

import numpy as np

from arena.envs.episodes import Episodes
from arena.history.events import HandLog, PlayedHand


class Snapshot(TypedDict):
    shape: str  # of the kernel's records, which a later release may change
    memory: list[bytes]
    hands: list[tuple[Any, ...]]  # the events so far of the hands in play, if bots are watching


def _blocks(episodes: Episodes) -> list[Any]:
    return [episodes.block, episodes.driver.slots]


def _shape(episodes: Episodes) -> str:
    return repr([(block.shape, block.dtype) for block in _blocks(episodes)])


def take_snapshot(episodes: Episodes) -> Snapshot:
    """Return the episodes' state between two steps. It leaves out the memory of Python bots."""
    memory = [zlib.compress(block.view(np.uint8), 1) for block in _blocks(episodes)]
    hands = [astuple(hand) for hand in episodes.driver.log.in_play()]
    return Snapshot(shape=_shape(episodes), memory=memory, hands=hands)


def restore_snapshot(episodes: Episodes, snapshot: Snapshot, observations: Any) -> None:
    """Go on from a snapshot, with new instances of any Python bots, and write the observations.

    A snapshot whose records have another shape is ignored, and the episodes stay as they are.
    """
    if snapshot["shape"] != _shape(episodes):
        return
    for block, memory in zip(_blocks(episodes), snapshot["memory"], strict=True):
        block.view(np.uint8)[:] = np.frombuffer(zlib.decompress(memory), np.uint8)
    driver = episodes.driver
    driver.forget_play()
    driver.log = HandLog(PlayedHand(*fields) for fields in snapshot["hands"])
    if driver.has_python:
        driver.start_bots(range(episodes.count))
    episodes.show_again(observations)
