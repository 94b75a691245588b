"""Saying what a leak is, in a player's words."""

from arena.review.leaks.own_play import Spot

ANY = "any"
PLACES = {
    "BB": "in the big blind",
    "SB": "in the small blind",
    "BTN": "on the button",
    "CO": "in the cutoff",
    "HJ": "in the hijack",
    "LJ": "in the lojack",
    "UTG": "under the gun",
    **{f"UTG{number}": f"at UTG+{number}" for number in (1, 2, 3)},
}
# By what is faced: a fold, a call, a raise and an all-in.
PLAYS = ("fold", "call", "raise", "all-in")
FIRST_STREET = {
    "nothing": ("folds first in", "limps", "opens", "goes all-in first in"),
    "limp": ("folds after a limp", "limps behind", "raises limpers", "goes all-in over limpers"),
    "raise": ("folds to raises", "calls raises", "3-bets", "goes all-in over raises"),
    "3-bet": ("folds to 3-bets", "calls 3-bets", "4-bets", "goes all-in over 3-bets"),
    "all-in": ("folds to all-ins", "calls all-ins", "raises all-ins", "goes all-in over all-ins"),
}
LATER_STREETS = FIRST_STREET | {
    "nothing": ("folds to no bet", "checks", "bets", "bets all-in"),
    "raise": ("folds to bets", "calls bets", "raises bets", "goes all-in over bets"),
    "3-bet": ("folds to raises", "calls raises", "re-raises", "goes all-in over raises"),
}


def _habit(spot: Spot, kind: str, play: str, more_often: bool) -> str:
    if play == "draw":
        return "draws the wrong cards"
    verbs = (FIRST_STREET if spot.is_first_street else LATER_STREETS)[spot.facing]
    verb = "checks" if play == "check" else verbs[PLAYS.index(play)]
    if kind in ("too big", "too small"):
        return f"{verb} instead of raising less" if play == "all-in" else f"{verb} {kind}"
    if not more_often:
        return f"{verb} with the wrong hands"
    if kind == "too loose":
        return f"{verb} too wide"
    if kind == "too tight":
        return f"{verb} too often"
    unopened = spot.facing == "nothing" and not spot.is_first_street
    if kind == "too passive":
        return f"{verb} instead of {'betting' if unopened else 'raising'}"
    return f"{verb} instead of {'checking' if unopened else 'just calling'}"


def _when(street: str) -> str:
    if street in ("flop", "turn", "river"):
        return f"on the {street}"
    return f"on {street}"


def leak_text(spot: Spot, kind: str, play: str, more_often: bool) -> str:
    """Describe a leak, such as `calls all-ins too wide in the big blind`.

    `play` is the kind of play that loses most. If the player makes it no `more_often` than the
    yardstick, then its fault is in the hands that it chooses.
    """
    words = [_habit(spot, kind, play, more_often)]
    if not spot.is_first_street:
        words.append(_when(spot.street))
    if spot.position in PLACES:
        words.append(PLACES[spot.position])
    return " ".join(words)
