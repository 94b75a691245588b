"""PHH's variant codes, and the extension that stands in for them where it has none."""

from functools import cache

from arena.config.game_names import game_and_betting
from arena.config.settings import Settings
from arena.config.variants import DRAW_SETTINGS, Variant, variant_of
from arena.history.record import RecordedGame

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
_CODE_BY_GAME = {game: code for code, game in CODES.items()}
# A hand of any other game has this code, and `_settings` says what the game is.
EXTENSION = "X"
RULE_SETTINGS = {
    *DRAW_SETTINGS,
    *("blinds", "small_raises", "pot_cap", "deck", "jokers", "wild", "trips_beat_straight"),
    *("streets", "ranking", "low_ranking", "use_hole"),
}


def code_of(name: str) -> str:
    """Return the code for a code in any case, or for a name such as `No Limit Hold'em`."""
    code = name.strip().upper()
    if code in CODES:
        return code
    game = game_and_betting(name)
    return next((known for known, coded in CODES.items() if coded == game), code)


def code_for(game: RecordedGame) -> str:
    """Return the code that a hand of this game is written with."""
    plan = game.variant.plan
    return EXTENSION if game.settings else _CODE_BY_GAME[plan.name, plan.betting]


@cache
def standard_game(code: str) -> RecordedGame:
    game, betting = CODES[code]
    return RecordedGame(variant_of(Settings(game=game, betting=betting, seats=2), game), {})


@cache
def named_game(name: str, betting: str) -> RecordedGame:
    """Return a game that has no house rules, whether or not PHH has a code for it."""
    settings = Settings(game=name, betting=betting, seats=2)
    return recorded_game(settings, variant_of(settings, name))


def _same_rules(a: Variant, b: Variant) -> bool:
    names = ("deck", "wild", "pot_cap", "ranking", "max_discards", "redeal", "carry_checked")
    same = all(getattr(a.rules, name) == getattr(b.rules, name) for name in names)
    return same and (a.plan, a.openers) == (b.plan, b.openers) and not a.rules.blind_raises_first


def recorded_game(settings: Settings, variant: Variant) -> RecordedGame:
    """Return one of a config's games as a standard game if it is one, or else with its settings."""
    name, betting = variant.plan.name, variant.plan.betting
    code = _CODE_BY_GAME.get((name, betting))
    if code and _same_rules(variant, standard_game(code).variant):
        return standard_game(code)
    rules = settings.model_dump(include=RULE_SETTINGS, exclude_defaults=True)
    return RecordedGame(variant, {"game": name, "betting": betting, **rules})
