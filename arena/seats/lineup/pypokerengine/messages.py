"""Retelling a hand as the messages that PyPokerEngine would have sent."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.bot.agent import HandEnd
from arena.bot.card import Card
from arena.bot.view import Move, View, _reader

Message = tuple[str, tuple[Any, ...]]  # a player's method, and its arguments

STREETS = ("preflop", "flop", "turn", "river", "showdown")
BOARD_CARDS = (0, 3, 4, 5, 5)
SHOWDOWN = 4
_read_last_blind = _reader("last_blind")


def uuid_of(player: int) -> str:
    return f"player-{player}"


def card_texts(cards: Sequence[Card]) -> list[str]:
    """Write cards with the suit first, as in `SA`."""
    return [text[1].upper() + text[0] for text in map(repr, cards)]


def _blind_seats(view: View) -> tuple[int, int]:
    """Return the seats of the small and the big blind. The small one may be empty, or dead."""
    big = _read_last_blind(view._data)[0]
    order = [(view.button + step) % view.seats for step in range(1, view.seats + 1)]
    dealt = [seat for seat in order if view.players[seat] >= 0]
    if len(dealt) == 2:
        return dealt[dealt[0] == big], big
    if dealt.index(big) > 1:  # the last blind is a straddle
        return dealt[0], dealt[1]
    return (dealt[0] if dealt[0] != big else (big - 1) % view.seats), big


class Round:
    """One hand, which is followed move by move from the player's first view of it.

    `occupants` has the player in each seat, with those who have been knocked out, whom
    PyPokerEngine goes on listing.
    """

    def __init__(self, view: View, occupants: dict[int, int]) -> None:
        self.first, self.number, self.street = view, view.hand_number, 0
        self.uuids = {seat: uuid_of(occupants[seat]) for seat in sorted(occupants)}
        self.stacks = {seat: view.starting_stacks[seat] for seat in self.uuids}
        self.folded = {seat for seat in self.uuids if view.players[seat] < 0}
        self.paid, self.bets = dict.fromkeys(self.uuids, 0), dict.fromkeys(self.uuids, 0)
        self.histories: dict[str, list[dict[str, Any]]] = {STREETS[0]: []}
        self.board: Sequence[Card] = ()
        self.moves_told, self.bet = 0, view.big_blind
        self.small, self.big = _blind_seats(view)
        self.to_act = self.big
        self._post_forced_bets(view)

    def _post_forced_bets(self, view: View) -> None:
        for seat in self.uuids:
            if ante := view.starting_stacks[seat] - view.stacks[seat] - view.bets[seat]:
                self._pay(seat, ante)
                self._note(seat, action="ANTE", amount=ante)
        blinds = [
            (self.small, "SMALLBLIND", view.small_blind, view.small_blind),
            (self.big, "BIGBLIND", view.big_blind, view.big_blind - view.small_blind),
        ]
        if (straddler := _read_last_blind(view._data)[0]) != self.big:
            blinds.append((straddler, "BIGBLIND", 2 * view.big_blind, view.big_blind))
        for seat, action, blind, added in blinds:
            if amount := min(blind, self.stacks.get(seat, 0)):
                self.bet, self.bets[seat], self.to_act = max(self.bet, blind), amount, seat
                self._pay(seat, amount)
                self._note(seat, action=action, amount=amount, add_amount=added)

    def _pay(self, seat: int, chips: int) -> None:
        self.stacks[seat] -= chips
        self.paid[seat] += chips

    def _note(self, seat: int, **entry: Any) -> None:
        self.histories[STREETS[self.street]].append(entry | {"uuid": self.uuids[seat]})

    def _position(self, seat: int) -> int:
        """Return a seat's index in `seats`, or that of the one before if nobody ever sat there."""
        return (sum(other <= seat for other in self.uuids) - 1) % len(self.uuids)

    def _can_act(self) -> list[int]:
        return [seat for seat in self.uuids if seat not in self.folded and self.stacks[seat]]

    def _after(self, seat: int) -> int:
        able = self._can_act() or [seat]
        return next((other for other in able if other > seat), able[0])

    def seats(self, stacks: Sequence[int] = ()) -> list[dict[str, Any]]:
        """List the players. `stacks` are by seat, and replace those of the hand so far."""
        able = self._can_act()
        return [
            {
                "name": uuid,
                "uuid": uuid,
                "stack": stacks[seat] if stacks else self.stacks[seat],
                "state": "participating"
                if seat in able
                else ("folded" if seat in self.folded else "allin"),
            }
            for seat, uuid in self.uuids.items()
        ]

    def _pot(self) -> dict[str, Any]:
        """Split the pot as PyPokerEngine does: at every all-in, with a last part that may be 0."""
        live = [seat for seat in self.uuids if seat not in self.folded]
        top, pots, taken = max(self.paid.values()), [], 0
        for cap in [*sorted(self.paid[seat] for seat in live if not self.stacks[seat]), top]:
            total = sum(min(paid, cap) for paid in self.paid.values())
            eligibles = [self.uuids[seat] for seat in live if self.paid[seat] >= cap]
            pots.append({"amount": total - taken, "eligibles": eligibles})
            taken = total
        return {"main": {"amount": pots[0]["amount"]}, "side": pots[1:]}

    def state(self, stacks: Sequence[int] = ()) -> dict[str, Any]:
        """Return a new `round_state`, which the player is free to change."""
        return {
            "street": STREETS[self.street],
            "pot": self._pot(),
            "community_card": card_texts(self.board[: BOARD_CARDS[self.street]]),
            "dealer_btn": self._position(self.first.button),
            "next_player": self._position(self.to_act),
            "small_blind_pos": self._position(self.small),
            "big_blind_pos": self._position(self.big),
            "round_count": self.number,
            "small_blind_amount": self.first.small_blind,
            "seats": self.seats(stacks),
            "action_histories": {
                street: [entry.copy() for entry in entries]
                for street, entries in self.histories.items()
            },
        }

    def start(self) -> Iterator[Message]:
        """Yield the messages that open the hand."""
        yield (
            "receive_round_start_message",
            (self.number, card_texts(self.first.hole), self.seats()),
        )
        self.to_act = self._after(self.to_act)
        yield "receive_street_start_message", (STREETS[0], self.state())

    def _streets_until(self, street: int) -> Iterator[Message]:
        while self.street < street:
            self.street, self.bet = self.street + 1, 0
            self.bets, self.histories[STREETS[self.street]] = dict.fromkeys(self.uuids, 0), []
            self.to_act = self._after(self.first.button)
            yield "receive_street_start_message", (STREETS[self.street], self.state())

    def _apply(self, move: Move) -> dict[str, Any]:
        seat, action, total = move.seat, "fold", 0
        if move.kind == "fold":
            self.folded.add(seat)
            self._note(seat, action="FOLD")
        else:
            action = "raise" if move.kind in ("bet", "raise") else "call"
            total = move.amount if action == "raise" else self.bets[seat] + move.amount
            paid, added = total - self.bets[seat], {"add_amount": total - self.bet}
            more = added if action == "raise" else {}
            self._note(seat, action=action.upper(), amount=total, paid=paid, **more)
            self._pay(seat, paid)
            self.bets[seat], self.bet = total, max(self.bet, total)
        self.to_act = seat
        return {"player_uuid": self.uuids[seat], "action": action, "amount": total}

    def catch_up(
        self, moves: Sequence[Move], board: Sequence[Card], street: int
    ) -> Iterator[Message]:
        """Yield the messages of the moves that have not been told yet, and go on to a street."""
        self.board = board
        for move in moves[self.moves_told :]:
            yield from self._streets_until(move.street)
            self.moves_told += 1
            yield "receive_game_update_message", (self._apply(move), self.state())
        yield from self._streets_until(street)

    def request(self, view: View) -> tuple[Any, ...]:
        """Return the arguments of `declare_action`."""
        self.to_act = view.seat
        call = max(*view.bets, view.bets[view.seat] + view.to_call)
        least, most = view.min_raise_to, view.max_raise_to
        if not view.can_raise:
            # PyPokerEngine offers a raise even if all rivals are all in. A player that raises by
            # the amounts offered would otherwise fold its best hands there.
            least, most = call + view.big_blind, view.stack + view.bets[view.seat]
            least, most = (least, most) if least <= most else (-1, -1)
        actions = [
            {"action": "fold", "amount": 0},
            {"action": "call", "amount": call},
            {"action": "raise", "amount": {"min": least, "max": most}},
        ]
        return actions, card_texts(view.hole), self.state()

    def finish(self, hand: HandEnd) -> Iterator[Message]:
        """Yield the rest of the hand's messages."""
        last_street = BOARD_CARDS.index(len(hand.board))
        yield from self.catch_up(hand.history, hand.board, last_street)
        self.street = SHOWDOWN
        state = self.state(hand.stacks)
        seats = zip(self.uuids, state["seats"], strict=True)
        winners = [dict(player) for seat, player in seats if hand.won[seat]]
        yield "receive_round_result_message", (winners, self._hand_info(hand), state)

    def _hand_info(self, hand: HandEnd) -> list[dict[str, Any]]:
        """Describe the hands that were shown, if PyPokerEngine's own evaluator is installed."""
        shown = {seat: cards for seat, cards in enumerate(hand.shown) if len(cards) == 2}
        if not shown:
            return []
        try:
            from pypokerengine.engine.hand_evaluator import HandEvaluator
            from pypokerengine.utils.card_utils import gen_cards
        except ImportError:
            return []
        board = gen_cards(card_texts(hand.board))
        return [
            {
                "uuid": self.uuids[seat],
                "hand": HandEvaluator.gen_hand_rank_info(gen_cards(card_texts(cards)), board),
            }
            for seat, cards in shown.items()
        ]
