"""Reading one hand of a site's text, and checking it with the engine."""

import re
from operator import sub

from arena.errors import InputError
from arena.history.awards import Pots, check_awards, pots_of, stacks_after
from arena.history.record import HandRecord
from arena.history.referee import Illegal, Referee
from arena.history.sites.header import read_top
from arena.history.sites.play import SUMMARY, Play
from arena.history.sites.tokens import BadHand


def _pay_cash_outs(play: Play, pots: Pots, awards: list[int]) -> None:
    """Give those who cashed out the pots that nobody collected, and swap those for the price."""
    outcome, record = play.outcome, play.record
    owed = {player: max(pots.won[player] - awards[player], 0) for player in outcome.prices}
    unpaid, left = sum(pots.staked) + record.carried - record.rake - sum(awards), sum(owed.values())
    for player, price in outcome.prices.items():
        share = round(unpaid * owed[player] / left) if left > 0 and unpaid > 0 else 0
        unpaid, left = unpaid - share, left - owed[player]
        awards[player] += share
        outcome.add("cash_outs", player, price - share)


def _awards(play: Play, pots: Pots) -> list[int]:
    """Check what the site says went into the pot, and return what each player took from it."""
    record, text, awards = play.record, play.record.amount_text, play.outcome.collected
    stated = list(map(sub, play.paid, play.returned))
    pot = sum(pots.staked) + record.carried
    if stated != pots.staked:
        # Chips that nobody matched may be returned, be left out in silence, or be won back.
        top = max(record.players, key=play.paid.__getitem__)
        matched = max(chips for player, chips in enumerate(stated) if player != top)
        unsaid = not any(play.returned) and play.outcome.pot == pot
        for player, (ours, theirs) in enumerate(zip(pots.staked, stated, strict=True)):
            if ours != theirs and (player != top or min(ours, theirs) < matched):
                raise Illegal(
                    f"p{player + 1} stakes {text(ours)}, but the lines have {text(theirs)}"
                )
        if not unsaid:
            if top and not matched:  # a big blind that wins only itself must follow the button
                raise Illegal("nobody posts the small blind")
            pot += stated[top] - pots.staked[top]
            awards[top] -= stated[top] - pots.staked[top]
    if pot != play.outcome.pot:
        raise Illegal(f"the pot is {text(pot)}, but the summary has {text(play.outcome.pot or 0)}")
    if play.outcome.prices:
        _pay_cash_outs(play, pots, awards)
    return awards


def _check(play: Play) -> None:
    """Play the hand through the engine, and give its record the site's result."""
    record, line = play.record, None
    assert record.site
    try:
        referee = Referee(record)
        try:
            referee.play()
        except Illegal:
            line = play.lines_of_actions.get(referee.position - 1)
            raise
        pots = pots_of(referee)
        record.site.awards = _awards(play, pots)
        check_awards(record, pots)
    except (Illegal, InputError) as error:
        reason = re.sub(r"\bp([0-9]+)\b", lambda found: record.names[int(found[1]) - 1], str(error))
        raise BadHand(reason, line) from None
    record.finishing_stacks = stacks_after(record, pots)
    if min(record.finishing_stacks) < 0:
        raise BadHand("a cash-out costs a player more than all of their chips")


def read_hand(lines: list[str]) -> tuple[HandRecord, int]:
    """Return the hand that these lines start with, and how many it takes. Raises `BadHand`.

    The lines have no blank ones among them, and no space at either end.
    """
    if SUMMARY not in lines:
        raise BadHand("it is cut off before its summary")
    summary = lines.index(SUMMARY)
    record, start = read_top(lines)
    assert record.site
    play = Play(record)
    play.read(lines, start, summary)
    end = play.outcome.read_summary(lines, summary + 1, play.dealing)
    play.add_showdown()
    record.site.seen, record.site.boards = play.dealing.seen, play.dealing.boards
    _check(play)
    play.outcome.check_places()
    return record, end
