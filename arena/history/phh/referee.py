"""Replaying a PHH hand through the kernel. The file does the dealer's job; the kernel judges."""

import re

from arena.bot import action
from arena.bot.card import Card, cards_in, spell, split_cards
from arena.bot.view_record import BEST_BOARD, BRING_IN, ILLEGAL
from arena.engine.betting import fold
from arena.engine.draw import discard
from arena.engine.hand import act, end_round, first_to_act, start_betting, start_hand
from arena.engine.showdown import settle
from arena.engine.state import BETTING, DEALING, DRAWING, OVER, ROUND_OVER, SHOWDOWN
from arena.errors import InputError, brief
from arena.history.phh.fields import Fields, hand_from, words_of


class Illegal(Exception):
    """An action that the rules do not allow at this point."""


def _read_cards(words: list[str]) -> list[int]:
    """Each card's mask, with 0 for an unknown one."""
    return [0 if "?" in name else Card.parse(name).bit for name in split_cards("".join(words))]


class Replay:
    def __init__(self, fields: Fields, raise_cap: int | None = None) -> None:
        self.fields, self.hand = fields, hand_from(fields, raise_cap)
        # Python is slow to reach inside a record, so these are looked up once.
        hand, rules = self.hand, self.hand.rules
        self.owed, self.hole, self.up_cards = hand.owed, hand.hole, hand.up_cards
        self.streets, self.deck = rules.streets, int(rules.deck)
        self.seen = 0  # every card dealt so far
        self.stub_size = self.deck.bit_count()
        self.unknown = [0] * fields.players  # face-down cards that the file does not name
        self.unknown_up = 0  # seats with such a card face up
        self.unknown_board = False
        self.unopposed = (
            0  # the seat that may check, as a bit, though nobody is left to bet against
        )
        self.position = 0
        start_hand(self.hand)

    def step(self) -> None:
        """Play the next action."""
        words = words_of(self.fields.actions[self.position])
        self.position += 1
        unopposed, self.unopposed = self.unopposed, 0 if words else self.unopposed
        match words:
            case []:
                return
            case ["d", "dh", player, *cards] if cards:
                self._deal_hole(self._seat(player), _read_cards(cards))
            case ["d", "db", *cards] if cards:
                self._deal_board(_read_cards(cards))
            case [player, "cc" | "pb"] if unopposed >> self._seat(player) & 1:
                return
            case [player, "f"] if unopposed >> self._seat(player) & 1:
                self._fold_needlessly(self._seat(player))
            case [player, "f" | "cc" | "pb" as verb]:
                self._bet(self._seat(player), verb, 0)
            case [player, "cbr", *amount] if amount:
                self._bet(self._seat(player), "cbr", self.fields.chips("cbr", " ".join(amount)))
            case [player, "sd", *cards]:
                self._discard(self._seat(player), _read_cards(cards))
            case [player, "sm"]:
                self._muck(self._seat(player))
            case [player, "sm", *cards]:
                self._show(self._seat(player), [] if cards == ["-"] else _read_cards(cards))
            case _:
                raise Illegal("this is not a PHH action")
        self._move_on()

    def finish(self) -> list[int] | None:
        """The final stacks, or None if the actions stop before the hand can be settled."""
        hand = self.hand
        if hand.phase == SHOWDOWN:
            known = sum(1 << seat for seat in self._live() if not self._hidden(seat))
            if len(self._live()) > 1:
                stakes = {seat: hand.committed[seat] for seat in self._live()}
                # Every pot needs a hand that can be seen to win it.
                deepest = [seat for seat in stakes if stakes[seat] == max(stakes.values())]
                if self.unknown_board or not any(known >> seat & 1 for seat in deepest):
                    return None
                hand.live &= known  # a hand that nobody has seen cannot win
                hand.active &= known
            settle(hand)
        return [int(chips) for chips in hand.stacks[: hand.seats]] if hand.phase == OVER else None

    def expected(self) -> str:
        hand = self.hand
        if hand.phase == DEALING:
            owed = [f"p{seat + 1}" for seat in self._live() if self.owed[seat]]
            return f"cards are due to {', '.join(owed) or 'the board'}"
        if hand.phase in (BETTING, DRAWING):
            return f"it is p{hand.seat + 1}'s turn to {'act' if hand.phase == BETTING else 'draw'}"
        return "the betting is over"

    def lacking(self) -> str:
        """Why `finish` could not settle the hand."""
        unseen = self.hand.phase == SHOWDOWN
        return "the cards that decide the showdown are unknown" if unseen else self.expected()

    def _live(self) -> list[int]:
        live = int(self.hand.live)
        return [seat for seat in range(self.fields.players) if live >> seat & 1]

    def _hidden(self, seat: int) -> bool:
        return self.unknown[seat] > 0

    def _seat(self, player: str) -> int:
        found = re.fullmatch(r"p([0-9]{1,3})", player)
        if not found or not 1 <= int(found[1]) <= self.fields.players:
            raise Illegal(f"there is no player {brief(player)}")
        return int(found[1]) - 1

    def _move_on(self) -> None:
        hand = self.hand
        while True:
            if hand.phase == ROUND_OVER:
                if int(hand.active).bit_count() == 1 < int(hand.live).bit_count():
                    self.unopposed |= int(hand.to_act & hand.active)
                end_round(hand)
            elif hand.phase == DEALING and not hand.board_owed and not any(self.owed):
                start_betting(hand, self._first_to_act())
            else:
                return

    def _first_to_act(self) -> int:
        """When the up cards that decide it are unknown, the file's next action does."""
        hand = self.hand
        by_cards = self.streets[hand.street].first in (BRING_IN, BEST_BOARD)
        if by_cards and self.unknown_up & int(hand.live):
            for words in map(words_of, self.fields.actions[self.position :]):
                for seat in self._live() if words else ():
                    if words[0] == f"p{seat + 1}":
                        return seat
        return first_to_act(hand)

    def _take(self, cards: list[int], reusable: int = 0) -> None:
        for card in filter(None, cards):
            if not card & self.deck:
                raise Illegal(f"{spell(cards_in(card))} is not in this game's deck")
            if card & self.seen & ~reusable:
                raise Illegal(f"{spell(cards_in(card))} has already been dealt")
            self.seen |= card
            reusable &= ~card

    def _deal_hole(self, seat: int, cards: list[int]) -> None:
        hand, street = self.hand, self.streets[self.hand.street]
        if not self.owed[seat]:
            raise Illegal(f"no card is due to p{seat + 1}: {self.expected()}")
        if len(cards) > self.owed[seat]:
            raise Illegal(f"p{seat + 1} is due {self.owed[seat]} cards, not {len(cards)}")
        self.stub_size -= len(cards)
        reusable = 0
        if street.draw and self.stub_size <= hand.street + 1:  # down to the burns: a reshuffle
            held = int(hand.board) | int(hand.discards[seat])
            for other in self._live():
                held |= int(self.hole[other] | self.up_cards[other])
            reusable = self.seen & ~held
        self._take(cards, reusable)
        for card in cards:
            face_up = self.owed[seat] <= street.up
            (self.up_cards if face_up else self.hole)[seat] |= card
            self.unknown[seat] += not card
            self.unknown_up |= int(face_up and not card) << seat
            self.owed[seat] -= 1

    def _deal_board(self, cards: list[int]) -> None:
        hand = self.hand
        if hand.phase != DEALING or not hand.board_owed:
            raise Illegal(f"no board card is due: {self.expected()}")
        if len(cards) > hand.board_owed:
            raise Illegal(f"the board is due {hand.board_owed} cards, not {len(cards)}")
        self._take(cards)
        self.stub_size -= len(cards)
        self.unknown_board |= 0 in cards
        hand.board |= sum(cards)
        hand.board_owed -= len(cards)

    def _check_turn(self, seat: int, phase: int) -> None:
        if self.hand.phase != phase or self.hand.seat != seat:
            raise Illegal(f"out of turn: {self.expected()}")

    def _bet(self, seat: int, verb: str, total: int) -> None:
        hand = self.hand
        self._check_turn(seat, BETTING)
        if verb == "cbr" and hand.bring_in_unpaid and hand.raises and total == hand.bring_in:
            verb = "pb"
        if verb == "pb" and not hand.bring_in_unpaid:
            raise Illegal("no bring-in is due")
        if verb in ("f", "cc") and hand.bring_in_due == seat:
            raise Illegal(f"p{seat + 1} must bring it in")
        if verb == "cbr" and self._hidden(seat) and hand.openers and hand.pot_opener < 0:
            raise InputError("the opener's cards must be known, to check them")
        code = {"f": action.FOLD, "cbr": action.RAISE_TO | total}.get(verb, action.CALL)
        if act(hand, code) == ILLEGAL:
            least, most = map(self.fields.show, (hand.min_raise_to, hand.max_raise_to))
            sizes = least if least == most else f"between {least} and {most}"
            raise Illegal(
                f"a bet or raise must be to {sizes}"
                if hand.can_raise
                else f"p{seat + 1} may not raise"
            )

    def _fold_needlessly(self, seat: int) -> None:
        """It had nothing to call, but the fold stands (TDA 60)."""
        fold(self.hand, seat)
        self.owed[seat] = 0
        if len(self._live()) == 1:
            self.hand.phase = SHOWDOWN

    def _reveal(self, seat: int, cards: list[int]) -> int:
        """Match named cards to a player's hand, taking new ones to be its unknown cards."""
        named = [card for card in cards if card]
        if len(set(named)) < len(named):
            raise Illegal("a card is named twice")
        held = int(self.hole[seat] | self.up_cards[seat])
        new = [card for card in named if not card & held]
        if len(new) > self.unknown[seat]:
            raise Illegal(f"p{seat + 1} does not hold {spell(cards_in(sum(new)))}")
        self._take(new)
        self.hole[seat] |= sum(new)
        self.unknown[seat] -= len(new)
        return sum(named)

    def _discard(self, seat: int, cards: list[int]) -> None:
        self._check_turn(seat, DRAWING)
        mask, unnamed = self._reveal(seat, cards), cards.count(0)
        if unnamed > self.unknown[seat]:
            raise Illegal(f"p{seat + 1} does not hold {unnamed} unknown cards")
        if discard(self.hand, mask, unnamed) == ILLEGAL:
            raise Illegal(f"at most {self.hand.rules.max_discards} face-down cards may be thrown")
        self.unknown[seat] -= unnamed

    def _check_showing(self, seat: int) -> None:
        hand = self.hand
        all_in = hand.phase != BETTING and int(hand.active).bit_count() < 2
        if hand.phase not in (SHOWDOWN, OVER) and not all_in:
            raise Illegal(f"it is too soon to show or muck: {self.expected()}")
        if seat not in self._live():
            raise Illegal(f"p{seat + 1} is out of the hand")

    def _show(self, seat: int, cards: list[int]) -> None:
        self._check_showing(seat)
        self._reveal(seat, cards)

    def _muck(self, seat: int) -> None:
        hand = self.hand
        self._check_showing(seat)
        if len(self._live()) > 1:
            if hand.active != hand.live:
                raise Illegal("with a player all in, every hand must be shown")
            hand.live &= ~(1 << seat)
            hand.active &= ~(1 << seat)
