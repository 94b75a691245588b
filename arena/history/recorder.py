"""Building hand records from the kernel's events."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from arena.bot.card import cards_in
from arena.bot.view_record import BET, BROUGHT_IN, CALLED, CHECKED, DREW, FOLDED, RAISED
from arena.config.structure import Structure
from arena.engine import state as event
from arena.history.events import PlayedHand, Row
from arena.history.phh.variant_codes import recorded_game
from arena.history.record import NOBODY, ActionKind, HandAction, HandRecord

_PLAYER_ACTIONS: dict[int, ActionKind] = {
    FOLDED: "fold",
    CHECKED: "call",
    CALLED: "call",
    event.UNOPPOSED: "call",
    BROUGHT_IN: "bring-in",
    BET: "raise",
    RAISED: "raise",
    DREW: "discard",
    event.SHOWED: "show",
    event.MUCKED: "muck",
}
_ACTION_EVENTS = {*_PLAYER_ACTIONS, event.DEALT_DOWN, event.DEALT_UP, event.DEALT_BOARD}


# Keeping hands spends most of its time here, and most cards and actions recur, so both are cached.
@lru_cache(maxsize=2**13)
def _cards(mask: int) -> tuple[int, ...]:
    return tuple([card.bit for card in cards_in(mask)])


@lru_cache(maxsize=2**14)
def _player_action(event_kind: int, player: int, amount: int) -> HandAction:
    kind = _PLAYER_ACTIONS[event_kind]
    if kind in ("discard", "show"):
        return HandAction(kind, player, 0, _cards(amount))
    return HandAction(kind, player, amount if kind == "raise" else 0)


def _end_deal(dealt: dict[int, tuple[int, ...]], actions: list[HandAction]) -> None:
    for player in sorted(dealt):
        actions.append(
            HandAction("board" if player == NOBODY else "deal", player, 0, dealt[player])
        )
    dealt.clear()


def _actions(rows: list[Row], players: dict[int, int]) -> list[HandAction]:
    """List a hand's actions. `players` gives each seat's player, counted from the button."""
    actions: list[HandAction] = []
    dealt: dict[int, tuple[int, ...]] = {}  # a street's cards, to make one action for each player
    deal_street, deal_is_board = 0, False
    for amount, _, _, street, seat, kind in rows:
        if kind in _PLAYER_ACTIONS:
            if dealt:
                _end_deal(dealt, actions)
            actions.append(_player_action(kind, players[seat], amount))
            continue
        is_board = kind == event.DEALT_BOARD
        if dealt and (street != deal_street or is_board != deal_is_board):
            _end_deal(dealt, actions)
        deal_street, deal_is_board = street, is_board
        player = NOBODY if is_board else players[seat]
        dealt[player] = dealt.get(player, ()) + _cards(amount)
    _end_deal(dealt, actions)
    return actions


class HandRecorder:
    """Turns the played hands of one tournament into records. `names` are by player's id."""

    def __init__(self, structure: Structure, tournament: int, names: Sequence[str]) -> None:
        self.structure, self.tournament, self.names = structure, tournament, names
        self.games = [recorded_game(structure.settings, variant) for variant in structure.variants]

    def record(self, hand: PlayedHand) -> HandRecord:
        """Return the record of a hand, which may still be in play."""
        found: dict[int, dict[int, int]] = defaultdict(dict)  # amounts, by kind of event and seat
        action_rows = []
        for row in hand.rows:
            if row[5] in _ACTION_EVENTS:
                action_rows.append(row)
            else:
                found[row[5]][row[4]] = row[0]
        notes = found[event.NOTE]
        seats = sorted(found[event.SEATED])
        first = bisect(seats, hand.button)
        seats, zeros = seats[first:] + seats[:first], [0] * len(seats)

        def by_player(kind: int) -> list[int]:
            return list(map(found[kind].get, seats, zeros))

        game, level = self.games[notes[event.NOTE_GAME]], notes[event.NOTE_LEVEL]
        stakes, plan = (
            self.structure.schedule.stakes[level][notes[event.NOTE_GAME]],
            game.variant.plan,
        )
        players = by_player(event.SEATED)
        record = HandRecord(
            game=game,
            starting_stacks=by_player(event.STACK),
            antes=by_player(event.ANTE),
            blinds=by_player(event.BLIND),
            dues=by_player(event.DUES),
            dead_antes=len(found[event.ANTE]) == 1,
            carried=notes[event.NOTE_CARRIED],
            small_bet=stakes.small_bet,
            raise_cap=notes[event.NOTE_RAISE_CAP],
            actions=_actions(action_rows, {seat: player for player, seat in enumerate(seats)}),
            finishing_stacks=by_player(event.END_STACK) if found[event.END_STACK] else [],
            players=players,
            names=[self.names[player] for player in players],
            seats=[seat + 1 for seat in seats],
        )
        record.seat_count, record.button = self.structure.settings.seats, hand.button + 1
        record.tournament, record.table = self.tournament, hand.table + 1
        record.number, record.level = hand.number, level + 1
        if plan.has_bring_in:
            record.bring_in = stakes.bring_in
        if plan.betting == "fixed-limit":
            record.big_bet = stakes.big_bet
        elif plan.betting == "spread-limit":
            record.max_bet = stakes.max_bet
        elif plan.betting == "pot-limit":
            record.dead_small_blind = notes[event.NOTE_DEAD_BLIND]
        if game.settings:  # no standard game has openers, or carries a pot
            record.openers = notes[event.NOTE_OPENERS]
            record.play_out = not notes[event.NOTE_MAY_CARRY]
        return record
