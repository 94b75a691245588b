"""Building hand records from the kernel's events."""

from collections.abc import Sequence
from functools import lru_cache

from arena.bot.card import cards_in
from arena.bot.view_record import BET, BROUGHT_IN, CALLED, CHECKED, DREW, FOLDED, RAISED
from arena.config.structure import Structure
from arena.engine import state as event
from arena.history.events import PlayedHand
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


@lru_cache(maxsize=2**15)
def _action(kind: ActionKind, player: int, *amounts: int) -> HandAction:
    """Build an action from its events' amounts. Most actions recur, so they are cached."""
    if kind in ("deal", "board", "discard", "show"):
        return HandAction(kind, player, 0, tuple(c.bit for mask in amounts for c in cards_in(mask)))
    return HandAction(kind, player, amounts[0] if kind == "raise" else 0)


def _actions(hand: PlayedHand, players: dict[int, int]) -> list[HandAction]:
    """List a hand's actions. `players` gives each seat's player, counted from the button."""
    actions: list[HandAction] = []
    dealt: dict[int, list[int]] = {}  # a street's cards, gathered into one action for each player
    dealing = (0, False)  # their street, and whether they are for the board

    def end_deal() -> None:
        for player in sorted(dealt):
            actions.append(_action("board" if player == NOBODY else "deal", player, *dealt[player]))
        dealt.clear()

    for amount, _, _, street, seat, kind in hand.rows:
        if kind in _PLAYER_ACTIONS:
            if dealt:
                end_deal()
            actions.append(_action(_PLAYER_ACTIONS[kind], players[seat], amount))
        elif event.DEALT_DOWN <= kind <= event.DEALT_BOARD:
            board = kind == event.DEALT_BOARD
            if dealt and dealing != (street, board):
                end_deal()
            dealing = street, board
            dealt.setdefault(NOBODY if board else players[seat], []).append(amount)
    end_deal()
    return actions


class HandRecorder:
    """Turns the played hands of one tournament into records. `names` are by player's id."""

    def __init__(self, structure: Structure, tournament: int, names: Sequence[str]) -> None:
        self.structure, self.tournament, self.names = structure, tournament, names
        self.games = [recorded_game(structure.settings, variant) for variant in structure.variants]

    def record(self, hand: PlayedHand) -> HandRecord:
        """Return the record of a hand, which may still be in play."""
        found: list[dict[int, int]] = [{} for _ in range(event.END_OF_HAND)]
        for amount, _, _, _, seat, kind in hand.rows:
            found[kind][seat] = amount
        notes = found[event.NOTE]
        seats = sorted(found[event.SEATED], key=lambda seat: (seat <= hand.button, seat))

        def by_player(kind: int) -> list[int]:
            amounts = found[kind]
            return [amounts.get(seat, 0) for seat in seats] if amounts else [0] * len(seats)

        game, players = self.games[notes[event.NOTE_GAME]], by_player(event.SEATED)
        stakes = self.structure.schedule.stakes[notes[event.NOTE_LEVEL]][notes[event.NOTE_GAME]]
        plan = game.variant.plan
        return HandRecord(
            game=game,
            starting_stacks=by_player(event.STACK),
            antes=by_player(event.ANTE),
            blinds=by_player(event.BLIND),
            dues=by_player(event.DUES),
            bring_in=stakes.bring_in if plan.has_bring_in else 0,
            dead_antes=len(found[event.ANTE]) == 1,
            dead_small_blind=notes[event.NOTE_DEAD_BLIND] if plan.betting == "pot-limit" else 0,
            carried=notes[event.NOTE_CARRIED],
            small_bet=stakes.small_bet,
            big_bet=stakes.big_bet if plan.betting == "fixed-limit" else 0,
            max_bet=stakes.max_bet if plan.betting == "spread-limit" else 0,
            raise_cap=notes[event.NOTE_RAISE_CAP],
            openers=notes[event.NOTE_OPENERS] if game.settings else 0,
            play_out=bool(game.settings) and not notes[event.NOTE_MAY_CARRY],
            actions=_actions(hand, {seat: player for player, seat in enumerate(seats)}),
            finishing_stacks=by_player(event.END_STACK) if found[event.END_STACK] else [],
            players=players,
            names=[self.names[player] for player in players],
            seats=[seat + 1 for seat in seats],
            seat_count=self.structure.settings.seats,
            button=hand.button + 1,
            tournament=self.tournament,
            table=hand.table + 1,
            number=hand.number,
            level=notes[event.NOTE_LEVEL] + 1,
        )
