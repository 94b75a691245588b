"""The words for a game and for what happens in it, which pages and the terminal share."""

from arena.config.structure import Structure
from arena.config.variants import Variant
from arena.history.steps import HandStep, HandSteps
from arena.review.highlights import Highlight
from arena.review.replay import TournamentReplay
from arena.review.rerun import what_changed
from arena.wording import ordinal

GAMES = {
    "holdem": "hold'em",
    "short-deck": "short-deck hold'em",
    "omaha": "Omaha",
    "omaha8": "Omaha hi-lo",
    "stud": "seven-card stud",
    "stud8": "stud hi-lo",
    "draw": "five-card draw",
    "single-draw": "2-7 single draw",
    "triple-draw": "2-7 triple draw",
    "custom": "poker",
}
_PHRASES = {
    "ante": "antes {chips:,}",
    "dues": "pays {chips:,} to be dealt in",
    "small blind": "posts the small blind, {chips:,}",
    "big blind": "posts the big blind, {chips:,}",
    "straddle": "straddles for {chips:,}",
    "bring-in": "brings it in for {chips:,}",
    "call": "calls {chips:,}",
    "bet": "bets {chips:,}",
    "complete": "completes to {total:,}",
    "raise": "raises to {total:,}",
    "fold": "folds",
    "check": "checks",
    "deal": "is dealt",
    "show": "shows",
    "muck": "mucks",
    "return": "takes back {chips:,} that was not called",
    "has": "has {note}",
    "win": "wins {chips:,}",
    "carry": "Nobody wins, and {chips:,} stays in the pot",
    "runout": "Another run",
    "rake": "The house takes {chips:,}",
    "cash-out": "cashes out, for {chips:+,}",
    "street": "{note}",
    "board": "Board",
    "collect": "",
}


def game_name(variant: Variant) -> str:
    name, betting = GAMES.get(variant.plan.name, variant.plan.name), variant.plan.betting
    return name if betting == "none" else f"{betting} {name}"


def format_name(structure: Structure) -> str:
    """Name a format, such as "No-limit hold'em, 6 players"."""
    settings, games = structure.settings, ", ".join(map(game_name, structure.variants))
    games = "HORSE" if settings.game == "horse" else games
    tables = f" at tables of {settings.seats}" * (structure.tables > 1)
    kind = {"cash": " cash game", "satellite": " satellite"}.get(settings.format, "")
    return f"{games[0].upper()}{games[1:]}{kind}, {structure.entrants:,} players{tables}"


def replay_title(told: TournamentReplay) -> str:
    """Name a replay's format, or the site and the event of an imported one."""
    return told._title or format_name(told._structure)


def stakes_text(hand_steps: HandSteps) -> str:
    stakes, parts = hand_steps.stakes, []
    if hand_steps._variant.plan.betting == "fixed-limit":
        parts.append(f"limits {stakes.small_bet:,}/{stakes.big_bet:,}")
    elif stakes.small_blind:
        parts.append(f"blinds {stakes.small_blind:,}/{stakes.big_blind:,}")
    parts += [f"ante {stakes.ante:,}"] * bool(stakes.ante)
    return ", ".join([game_name(hand_steps._variant), *parts])


def phrase(step: HandStep) -> str:
    """Return the words for a step, which go between the player's name and the cards."""
    if step.kind == "discard":
        return f"discards {len(step.cards)}" if step.cards else "stands pat"
    text = _PHRASES[step.kind].format(chips=step.chips, total=step.total, note=step.note)
    if step.kind == "win" and step.note != "pot":
        return f"{text} from {'' if step.note[-1].isdigit() else 'the '}{step.note}"
    return text + ", all in" * (step.stack == 0 and step.kind != "cash-out")


def highlight_text(told: TournamentReplay, highlight: Highlight) -> str:
    player, hand = told.players[highlight.player], told.hands[highlight.hand]
    if highlight.kind == "elimination":
        where = f" in {ordinal(player.place)} place" * bool(player.place)
        return f"{player.name} goes out{where}"
    if highlight.kind == "pot":
        return f"a pot of {hand.pot:,}, to {player.name}"
    return f"{player.name} is at fault ({highlight.detail})"


def provenance(told: TournamentReplay) -> str:
    """Say whether a tournament that was played again is the one that the run played."""
    if told.kept:
        return ""
    if not told.matches:
        return (
            "This is NOT the tournament that was stored: played again from its seed, it has "
            f"another result, for {what_changed(list(told.changes))}."
        )
    doubt = f" But its hands may differ, for {'; '.join(told.changes)}." * bool(told.changes)
    return f"Played again from its seed, it has the result that was stored.{doubt}"
