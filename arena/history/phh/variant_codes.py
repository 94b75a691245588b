"""PHH's variant codes, and the extension that stands in for them where it has none."""

from functools import cache
from typing import Any

from arena.config.game_names import game_and_betting
from arena.config.settings import Settings
from arena.config.variants import DRAW_SETTINGS, Variant, variant_of

CODES = {
    "NT": ("holdem", "no-limit"),
    "FT": ("holdem", "fixed-limit"),
    "NS": ("short-deck", "no-limit"),
    "PO": ("omaha", "pot-limit"),
    "FO/8": ("omaha8", "fixed-limit"),
    "F7S": ("stud", "fixed-limit"),
    "F7S/8": ("stud8", "fixed-limit"),
    "FR": ("razz", "fixed-limit"),
    "N2L1D": ("single-draw", "no-limit"),
    "F2L3D": ("triple-draw", "fixed-limit"),
    "FB": ("badugi", "fixed-limit"),
}
# A hand of any other game has this code, and `_settings` says what the game is.
EXTENSION = "X"
RULE_SETTINGS = {
    *DRAW_SETTINGS,
    *("blinds", "small_raises", "pot_cap", "deck", "jokers", "wild", "trips_beat_straight"),
    *("streets", "ranking", "low_ranking", "use_hole"),
}


def code_of(name: str) -> str:
    """From a code in any case, or a name such as `No Limit Hold'em`."""
    code = name.strip().upper()
    if code in CODES:
        return code
    game = game_and_betting(name)
    return next((known for known, coded in CODES.items() if coded == game), code)


@cache
def variant_for(code: str) -> Variant:
    game, betting = CODES[code]
    return variant_of(Settings(game=game, betting=betting, seats=2), game)


def _same_rules(a: Variant, b: Variant) -> bool:
    names = ("deck", "wild", "pot_cap", "ranking", "max_discards", "redeal", "carry_checked")
    same = all(getattr(a.rules, name) == getattr(b.rules, name) for name in names)
    return same and (a.plan, a.openers) == (b.plan, b.openers) and not a.rules.blind_raises_first


def describe(settings: Settings, variant: Variant) -> tuple[str, dict[str, Any]]:
    """A game's code, and if that is the extension's, the settings that make the game."""
    game = (variant.plan.name, variant.plan.betting)
    for code, coded in CODES.items():
        if coded == game and _same_rules(variant, variant_for(code)):
            return code, {}
    rules = settings.model_dump(include=RULE_SETTINGS, exclude_defaults=True)
    return EXTENSION, {"game": game[0], "betting": game[1], **rules}
