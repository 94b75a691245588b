"""Playing a hand record through the kernel. The record deals the cards, and the kernel judges."""

from collections.abc import Sequence

from arena.bot import action
from arena.bot.card import cards_in, spell
from arena.bot.records import new
from arena.bot.view_record import BEST_BOARD, BRING_IN, ILLEGAL, MAX_SEATS
from arena.engine.betting import fold
from arena.engine.draw import discard
from arena.engine.hand import act, end_round, first_to_act, start_betting, start_hand
from arena.engine.showdown import settle
from arena.engine.state import BETTING, DEALING, DRAWING, OVER, ROUND_OVER, SHOWDOWN, Hand
from arena.errors import InputError
from arena.history.record import UNKNOWN_CARD, ActionKind, HandRecord


class Illegal(Exception):
    """An action that the rules do not allow at this point."""


def _kernel_hand(record: HandRecord) -> Hand:
    """Build a hand that is ready for `start_hand`, with each player in the seat of its number."""
    variant, players, blinds = record.game.variant, len(record.starting_stacks), record.blinds
    if not 2 <= players <= MAX_SEATS:
        raise InputError(f"there are {players} players; we play 2 to {MAX_SEATS}")
    if record.bring_in > record.small_bet:
        raise InputError("bring_in must not be above the small bet")
    if record.openers == 1 or (record.openers and variant.plan.ranking != "high"):
        raise InputError("_openers must be a rank from 2 to 14, in a game played for high")
    if 0 in record.starting_stacks:
        raise InputError("starting_stacks has 0; every player needs chips")
    hand = new(Hand)
    hand.rules = variant.rules
    hand.rules.antes_in_pot_limit = True  # houses differ, and this allows what either would
    hand.seats, hand.dealt, hand.button = players, (1 << players) - 1, players - 1
    hand.small_bet = hand.big_blind = record.small_bet
    hand.big_bet, hand.max_bet, hand.bring_in = record.big_bet, record.max_bet, record.bring_in
    hand.carried, hand.dead_blind = record.carried, record.dead_small_blind
    hand.openers, hand.raise_cap = record.openers, record.raise_cap
    hand.may_carry, hand.dead_antes = not record.play_out, record.dead_antes
    for seat, stack in enumerate(record.starting_stacks):
        hand.stacks[seat], hand.dues[seat] = stack, record.dues[seat]
        hand.antes[seat], hand.blinds[seat] = record.antes[seat], blinds[seat]
    posting_order = [1, 0] if players == 2 else range(players)  # heads-up, the button posts first
    largest = [seat for seat in posting_order if blinds[seat] == max(blinds) > 0]
    hand.last_blind = largest[-1] if largest else hand.button
    return hand


class Referee:
    """Plays a record's actions one at a time, and raises `Illegal` at one that breaks a rule."""

    def __init__(self, record: HandRecord) -> None:
        self.record, self.hand = record, _kernel_hand(record)
        self.players = len(record.starting_stacks)
        # Python is slow to reach inside a record, so these are looked up once.
        hand, rules = self.hand, self.hand.rules
        self.owed, self.hole, self.up_cards = hand.owed, hand.hole, hand.up_cards
        self.streets, self.deck = rules.streets, int(rules.deck)
        self.seen = 0  # every card dealt so far
        self.stub_size = self.deck.bit_count()
        self.unknown = [0] * self.players  # face-down cards that the record does not name
        self.unknown_up = 0  # seats with such a card face up
        self.unknown_board = False
        self.unopposed = 0  # as a bit, a seat that may check with nobody left to bet against
        self.position = 0
        start_hand(self.hand)

    def step(self) -> None:
        """Play the next action."""
        kind, seat, total, cards = self.record.actions[self.position]
        self.position += 1
        if kind == "comment":
            return
        if kind != "board" and not 0 <= seat < self.players:
            raise Illegal(f"there is no player 'p{seat + 1}'")
        unopposed, self.unopposed = self.unopposed, 0
        match kind:
            case "deal":
                self._deal_hole(seat, cards)
            case "board":
                self._deal_board(cards)
            case "call" | "bring-in" if unopposed >> seat & 1:
                return
            case "fold" if unopposed >> seat & 1:
                self._fold_needlessly(seat)
            case "fold" | "call" | "bring-in" | "raise":
                self._bet(seat, kind, total)
            case "discard":
                self._discard(seat, cards)
            case "muck":
                self._muck(seat)
            case "show":
                self._check_showing(seat)
                self._reveal(seat, cards)
        self._move_on()

    def finish(self) -> list[int] | None:
        """Settle the hand and return the final stacks, or None if it cannot be settled yet."""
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
        """Say what the hand is waiting for."""
        hand = self.hand
        if hand.phase == DEALING:
            owed = [f"p{seat + 1}" for seat in self._live() if self.owed[seat]]
            return f"cards are due to {', '.join(owed) or 'the board'}"
        if hand.phase in (BETTING, DRAWING):
            return f"it is p{hand.seat + 1}'s turn to {'act' if hand.phase == BETTING else 'draw'}"
        return "the betting is over"

    def lacking(self) -> str:
        """Say why `finish` could not settle the hand."""
        unseen = self.hand.phase == SHOWDOWN
        return "the cards that decide the showdown are unknown" if unseen else self.expected()

    def _live(self) -> list[int]:
        live = int(self.hand.live)
        return [seat for seat in range(self.players) if live >> seat & 1]

    def _hidden(self, seat: int) -> bool:
        return self.unknown[seat] > 0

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
        """Return who opens the betting. If unknown up cards decide that, trust the record."""
        hand = self.hand
        by_cards = self.streets[hand.street].first in (BRING_IN, BEST_BOARD)
        if by_cards and self.unknown_up & int(hand.live):
            for later in self.record.actions[self.position :]:
                if later.kind != "deal" and later.player in self._live():
                    return later.player
        return first_to_act(hand)

    def _take(self, cards: Sequence[int], reusable: int = 0) -> None:
        for card in filter(None, cards):
            if not card & self.deck:
                raise Illegal(f"{spell(cards_in(card))} is not in this game's deck")
            if card & self.seen & ~reusable:
                raise Illegal(f"{spell(cards_in(card))} has already been dealt")
            self.seen |= card
            reusable &= ~card

    def _deal_hole(self, seat: int, cards: Sequence[int]) -> None:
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

    def _deal_board(self, cards: Sequence[int]) -> None:
        hand = self.hand
        if hand.phase != DEALING or not hand.board_owed:
            raise Illegal(f"no board card is due: {self.expected()}")
        if len(cards) > hand.board_owed:
            raise Illegal(f"the board is due {hand.board_owed} cards, not {len(cards)}")
        self._take(cards)
        self.stub_size -= len(cards)
        self.unknown_board |= UNKNOWN_CARD in cards
        hand.board |= sum(cards)
        hand.board_owed -= len(cards)

    def _check_turn(self, seat: int, phase: int) -> None:
        if self.hand.phase != phase or self.hand.seat != seat:
            raise Illegal(f"out of turn: {self.expected()}")

    def _bet(self, seat: int, kind: ActionKind, total: int) -> None:
        hand = self.hand
        self._check_turn(seat, BETTING)
        if kind == "raise" and hand.bring_in_unpaid and hand.raises and total == hand.bring_in:
            kind = "bring-in"
        if kind == "bring-in" and not hand.bring_in_unpaid:
            raise Illegal("no bring-in is due")
        if kind in ("fold", "call") and hand.bring_in_due == seat:
            raise Illegal(f"p{seat + 1} must bring it in")
        if kind == "raise" and self._hidden(seat) and hand.openers and hand.pot_opener < 0:
            raise InputError("the opener's cards must be known, to check them")
        code = {"fold": action.FOLD, "raise": action.RAISE_TO | total}.get(kind, action.CALL)
        if act(hand, code) == ILLEGAL:
            least, most = (
                self.record.amount_text(int(to)) for to in (hand.min_raise_to, hand.max_raise_to)
            )
            sizes = least if least == most else f"between {least} and {most}"
            raise Illegal(
                f"a bet or raise must be to {sizes}"
                if hand.can_raise
                else f"p{seat + 1} may not raise"
            )

    def _fold_needlessly(self, seat: int) -> None:
        """Fold a player who had nothing to call. Such a fold stands (TDA 60)."""
        fold(self.hand, seat)
        self.owed[seat] = 0
        if len(self._live()) == 1:
            self.hand.phase = SHOWDOWN

    def _reveal(self, seat: int, cards: Sequence[int]) -> int:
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

    def _discard(self, seat: int, cards: Sequence[int]) -> None:
        self._check_turn(seat, DRAWING)
        mask, unnamed = self._reveal(seat, cards), cards.count(UNKNOWN_CARD)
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

    def _muck(self, seat: int) -> None:
        hand = self.hand
        self._check_showing(seat)
        if len(self._live()) > 1:
            if hand.active != hand.live:
                raise Illegal("with a player all in, every hand must be shown")
            hand.live &= ~(1 << seat)
            hand.active &= ~(1 << seat)
