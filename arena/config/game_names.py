"""What players call the games. Names are matched without case, spaces or punctuation."""

from typing import Any

from arena.config.games import PLANS
from arena.config.values import plain
from arena.errors import InputError, brief

_HI_LO = ("8", "hilo", "hl", "highlow", "hilo8", "8orbetter", "hilo8orbetter", "eightorbetter")
_STUD = ("stud", "sevencardstud", "7cardstud", "7stud")
_NAMES = {
    "holdem": ("texasholdem", "texas"),
    "short-deck": ("sixplus", "sixplusholdem", "6holdem", "shortdeckholdem"),
    "omaha": ("omahahi", "omahahigh", "omahaholdem"),
    "omaha8": ("o8", *(f"omaha{split}" for split in _HI_LO)),
    "stud": _STUD,
    "stud8": tuple(stud + split for stud in _STUD for split in _HI_LO),
    "draw": ("fivecarddraw", "5carddraw"),
    "single-draw": ("27singledraw", "singledraw27", "deucetosevensingledraw"),
    "triple-draw": ("27tripledraw", "tripledraw27", "deucetoseventripledraw"),
}
GAME_ALIASES = {plain(game): game for game in PLANS} | {
    name: game for game, names in _NAMES.items() for name in names
}
BETTING_ALIASES = {
    **dict.fromkeys(("nolimit", "nl"), "no-limit"),
    **dict.fromkeys(("potlimit", "pl"), "pot-limit"),
    **dict.fromkeys(("fixedlimit", "fixed", "fl", "limit", "l"), "fixed-limit"),
    **dict.fromkeys(("spreadlimit", "spread"), "spread-limit"),
}
_AFTER_BETTING = GAME_ALIASES | {"he": "holdem", "h": "holdem", "o": "omaha", "horse": "horse"}
_WITH_BETTING = {
    both: (game, betting)
    for word, betting in BETTING_ALIASES.items()
    for name, game in _AFTER_BETTING.items()
    for both in (word + name, name + word)[: 1 + (len(name) > 2 and len(word) > 1)]
}


def game_and_betting(name: Any) -> tuple[str, str] | None:
    """Return the game and betting in a name such as `NLHE` or `PLO8`, or None."""
    return _WITH_BETTING.get(plain(name)) if isinstance(name, str) else None


def game_settings(value: Any) -> dict[str, Any]:
    """Return the `game` and `betting` that a name or mix implies, or {} if it names no betting."""
    names = value.split(",") if isinstance(value, str) else value
    found = [*map(game_and_betting, names)] if isinstance(names, list | tuple) else []
    if not any(found):
        return {}
    games = [both[0] if both else name for name, both in zip(names, found, strict=True)]
    bettings = {both and both[1] for both in found}
    if len(bettings) == 1:
        return {"game": games if len(games) > 1 else games[0], "betting": bettings.pop()}
    if all(
        game in PLANS and PLANS[game].betting == betting for game, betting in filter(None, found)
    ):
        return {"game": games, "betting": None}
    raise InputError(f"game = {brief(value)}: a mix has one kind of betting, or each game's usual")
