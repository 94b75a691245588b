"""The luck of the starting cards.

Until a player first decides, its cards have swayed nothing, so they count as dealt only then. By
that time the bets before it, and the cards behind those bets, say what is at stake.
"""

import math

from arena.bot import action
from arena.engine.state import NOBODY, Hand, cards_of, has
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, part, scratch
from arena.tournament.batch import Batch
from arena.tournament.icm import CASES, fill_cases, seat_cases
from arena.tournament.luck.holdings import (
    GOOD,
    Matchup,
    Share,
    chance_in,
    percentile,
    weigh_holding,
)
from arena.tournament.luck.terms import (
    HOLE_KINDS,
    HOLE_SPOTS,
    HOLES,
    ONLOOKER,
    PLAYER,
    RIVAL,
    Range,
    luck_at,
    new_cases,
    row_of,
    value_pots,
)
from arena.tournament.state import Setup, Table, Tournament, entries_of

FIRST_IN, FIRST_IN_SHORT, FACING_A_BET, FACING_ALL_IN = range(HOLE_SPOTS)
TYPICAL_PLAYS = (0.7, 0.9, 0.6, 0.4)  # by spot: the share of hands played, times root table size
TYPICAL_RAISES = 0.5  # of those
SHORT, COMMITTED = 12, 3  # a stack of this many big blinds, or bets to call, is as good as all in
OVERALL_STEP, SPOT_STEP, SETTLING_HANDS = 0.4, 0.6, 4  # how fast a read moves
FOLDS, STEALS, WINS, LOSES, DOUBLES, BUSTS = range(6)  # the ways in which the pot may go

one_matchup = scratch(Matchup, 1)


@kernel
def width_of(hand: Hand, read: Range, spot: int) -> float:
    usual = TYPICAL_PLAYS[spot] / math.sqrt(count_bits(hand.dealt))
    return usual * math.exp(read.overall + read.by_spot[spot])


@kernel
def revise(read: Range, spot: int, surprise: float) -> None:
    read.overall += OVERALL_STEP * surprise
    read.by_spot[spot] += SPOT_STEP * surprise


@kernel
def main_rival(table: Table) -> int:
    """Return the opponent who has bet most. Among equals, it is the best hand that has acted."""
    hand, rival, best = table.hand, NOBODY, -1.0
    for seat in range(hand.seats):
        if seat != hand.seat and has(hand.live, seat):
            score = float(hand.bets[seat])
            if has(table.spoke, seat):
                score += 2 - percentile(hand, cards_of(hand, seat))
            if score > best:
                rival, best = seat, score
    return rival


@kernel
def spot_of(facing: bool, bet: int, stack: int) -> int:
    if facing:
        return FACING_ALL_IN if COMMITTED * bet >= stack else FACING_A_BET
    return FIRST_IN_SHORT if SHORT * bet >= stack else FIRST_IN


@kernel
def gain(share: Share, win: float, loss: float) -> float:
    return share.wins * win + share.loses * loss


@kernel
def credit_matchup(
    setup: Setup,
    batch: Batch,
    tournament: Tournament,
    table: Table,
    matchup: Matchup,
    rival: int,
    weight: float,
) -> None:
    """Add the luck of the hole cards against one rival to everybody's terms.

    Three outcomes are set against a fold: playing a pot of a likely size, playing for stacks, and
    stealing the pot.
    """
    hand, player, facing = table.hand, table.hand.seat, has(table.spoke, rival)
    most = min(hand.stacks[player] + hand.bets[player], hand.stacks[rival] + hand.bets[rival])
    bet = max(hand.bet, hand.big_blind)
    spot = spot_of(facing, hand.bets[rival] if facing else bet, most)
    deep = spot == FIRST_IN or spot == FACING_A_BET
    stake = min(most, math.sqrt(float(bet) * most)) if deep else most
    reads = luck_at(setup, batch, tournament, hand, rival)
    calls = width_of(hand, reads.plays, FACING_ALL_IN)
    if facing:
        matchup.rival_cards = cards_of(hand, rival)
        rank = matchup.rival_percentile = percentile(hand, matchup.rival_cards)
        calls = chance_in(calls, rank)
        raises = chance_in(TYPICAL_RAISES * width_of(hand, reads.raises, FACING_A_BET), rank)
    else:
        matchup.rival_cards, matchup.rival_percentile = 0, GOOD
        calls, raises = min(calls, 1.0), count_bits(hand.to_act) / hand.seats
    weigh_holding(batch, table, matchup, stake)
    gains, values, own, theirs = new_cases(), seat_cases(), hand.bets[player], hand.bets[rival]
    fill_cases(gains, 0, 0.0)
    gains[STEALS] = hand.pot + min(theirs, most) - theirs
    gains[WINS], gains[LOSES] = hand.pot + stake - theirs, own - stake
    gains[DOUBLES], gains[BUSTS] = hand.pot + most - theirs, own - most
    value_pots(setup, tournament, table, player, rival, gains, values)
    for seat in range(hand.seats):
        if has(table.occupied, seat):
            role = PLAYER if seat == player else RIVAL if seat == rival else ONLOOKER
            first = HOLES + (role * HOLE_SPOTS + spot) * HOLE_KINDS
            terms = luck_at(setup, batch, tournament, hand, seat).terms[first:]
            worth = part(values, row_of(table, seat), CASES)
            fold = worth[FOLDS]
            win, loss = weight * (worth[WINS] - fold), weight * (worth[LOSES] - fold)
            double, bust = weight * (worth[DOUBLES] - fold), weight * (worth[BUSTS] - fold)
            steal = weight * (worth[STEALS] - fold)
            terms[0] += gain(matchup.any, win, loss)
            terms[1] += gain(matchup.played, win, loss)
            terms[2] += gain(matchup.played, steal, steal)
            terms[3] += gain(matchup.played, double, bust) * raises
            terms[4] += gain(matchup.raised, win, loss)
            terms[5] += gain(matchup.good, win, loss)
            terms[6] += gain(matchup.premium, win, loss)
            terms[7] += gain(matchup.premium, double, bust) * calls


@kernel(separate=True)
def credit_hole_cards(
    setup: Setup, batch: Batch, tournament: Tournament, table: Table, code: int
) -> None:
    """Add the luck of a seat's hole cards, at its first decision.

    Its action, `code`, goes only into the reads for later hands.
    """
    hand, seat, main = table.hand, table.hand.seat, main_rival(table)
    luck, bet = luck_at(setup, batch, tournament, hand, seat), max(hand.bet, hand.big_blind)
    stack = min(hand.starting_stacks[seat], hand.starting_stacks[main])
    spot = spot_of(hand.aggressor != NOBODY, bet, stack)
    raise_width = TYPICAL_RAISES * width_of(hand, luck.raises, spot)
    play_width = width_of(hand, luck.plays, spot) if hand.to_call else raise_width
    rivals, matchup = hand.live & table.spoke | 1 << main, one_matchup()[0]
    for rival in range(hand.seats):
        if has(rivals, rival):
            matchup.play_width, matchup.raise_width = play_width, raise_width
            weight = 1.0 if rival == main else hand.bets[rival] / (2 * bet)
            weight /= math.sqrt(count_bits(rivals))
            credit_matchup(setup, batch, tournament, table, matchup, rival, weight)
    rank = percentile(hand, cards_of(hand, seat))
    hands = entries_of(tournament)[hand.players[seat]].first_street_hands
    step, played = 1 / math.sqrt(1 + hands / SETTLING_HANDS), code != action.FOLD
    if hand.to_call:
        revise(luck.plays, spot, step * (played - chance_in(play_width, rank)))
    if hand.can_raise:
        raised = played and code != action.CALL
        revise(luck.raises, spot, step * (raised - chance_in(raise_width, rank)))
