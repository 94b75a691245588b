"""A scene as an image. Cards have a four-colour deck, so that the font needs no suit symbols."""

import math
from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from arena.bot.card import Card
from arena.envs.render.text import Scene, SceneSeat

WIDTH, HEIGHT = 960, 544
CENTRE, RADII = (380, 285), (280, 195)  # of the ring of seats
SIDE_PANEL = 770  # where the lines of text start
CARD = (26, 34)
PLATE = (62, 22)  # half its width and height
LINE = 20

ROOM, FELT, PLATE_COLOUR, TEXT, TO_ACT = "#16191d", "#1d6340", "#2b3038", "#f0f0f0", "#f2c14e"
SUIT_COLOURS = {"c": "#1b7a2d", "d": "#1f5fc4", "h": "#c62828", "s": "#111111"}


@cache
def _font() -> Any:
    return ImageFont.load_default(14)


def _write(pen: Any, x: float, y: float, text: str, colour: str = TEXT, anchor: str = "mm") -> None:
    pen.text((x, y), text, fill=colour, font=_font(), anchor=anchor)


def _draw_cards(pen: Any, x: float, y: float, cards: tuple[Card, ...]) -> None:
    width, height = CARD
    for i, card in enumerate(cards):
        left = x + (i - len(cards) / 2) * width
        pen.rounded_rectangle((left, y - height / 2, left + width - 2, y + height / 2), 3, "white")
        _write(pen, left + width / 2 - 1, y, str(card), SUIT_COLOURS[card.suit])


def _draw_seat(pen: Any, seat: SceneSeat, size: int) -> None:
    angle = 2 * math.pi * seat.number / size  # clockwise from the bottom
    x, y = CENTRE[0] - RADII[0] * math.sin(angle), CENTRE[1] + RADII[1] * math.cos(angle)
    box = (x - PLATE[0], y - PLATE[1], x + PLATE[0], y + PLATE[1])
    pen.rounded_rectangle(box, 6, PLATE_COLOUR, TO_ACT if seat.to_act else None, 2)
    _write(pen, x, y - LINE / 2, seat.name)
    _write(pen, x, y + LINE / 2, f"{seat.stack:,}" + " (D)" * seat.has_button)
    _write(pen, x, y + PLATE[1] + LINE / 2, seat.note, TO_ACT)
    _draw_cards(pen, x, y - PLATE[1] - LINE, seat.cards)


def draw(scene: Scene) -> Any:
    """Draw a scene as an array of bytes, by row, column and colour."""
    image = Image.new("RGB", (WIDTH, HEIGHT), ROOM)
    pen = ImageDraw.Draw(image)
    (x, y), (across, down) = CENTRE, RADII
    pen.ellipse((x - across, y - down, x + across, y + down), FELT)
    _write(pen, LINE / 2, LINE / 2, scene.title, anchor="lm")
    if scene.seats:
        _draw_cards(pen, x, y - LINE, scene.board)
        _write(pen, x, y + LINE, f"Pot {scene.pot:,}")
    for seat in scene.seats:
        _draw_seat(pen, seat, scene.size)
    left, top = (SIDE_PANEL, 2 * LINE) if scene.seats else (x - across / 2, y - down / 2)
    for i, line in enumerate(scene.lines):
        _write(pen, left, top + i * LINE, line, anchor="lm")
    return np.array(image)
