"""Playing a hand record through the kernel. The record deals the cards, and the kernel judges."""

import struct
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, cast, get_args

import numpy as np

from arena.bot.card import cards_in, spell
from arena.bot.records import dtype_of, offset_of
from arena.bot.view_record import MAX_SEATS
from arena.config.values import MAX_CHIPS
from arena.engine.state import BETTING, DEALING, DRAWING, SHOWDOWN, Hand
from arena.errors import InputError
from arena.history import referee_kernel as compiled
from arena.history.record import UNKNOWN_CARD, ActionKind, HandAction, HandRecord
from arena.history.referee_kernel import HandStart, PackedAction, Replay
from arena.jit.decorator import unchecked

# NumPy takes microseconds to reach a field of a record, and Numba as long to check a record's type.
# So records go to the kernel as plain bytes, and results are read from a `Replay`'s 8-byte words.
_start: Any = unchecked(compiled.start_replay)
_play: Any = unchecked(compiled.play_actions)
_finish: Any = unchecked(compiled.finish_replay)
_START = struct.Struct(f"{dtype_of(HandStart).itemsize // 8}q")
_ACTION = struct.Struct(f"4q{compiled.MAX_CARDS}s")
_ACTION_DTYPE = dtype_of(PackedAction)
_HAND_DTYPE = np.dtype((np.record, dtype_of(Hand)))
_REPLAY_WORDS = dtype_of(Replay).itemsize // 8
_POSITION, _REFUSED = (offset_of(Replay, name) // 8 for name in ("position", "refused_cards"))
_STACKS, _WON, _COMMITTED = (offset_of(Hand, name) // 8 for name in ("stacks", "won", "committed"))
_KINDS = {kind: number for number, kind in enumerate(get_args(ActionKind))}

_REFUSALS = {
    compiled.NO_SUCH_PLAYER: "there is no player '{player}'",
    compiled.NOT_IN_DECK: "{cards} is not in this game's deck",
    compiled.ALREADY_DEALT: "{cards} has already been dealt",
    compiled.NO_CARD_DUE: "no card is due to {player}: {expected}",
    compiled.TOO_MANY_CARDS: "{player} is due {owed} cards, not {count}",
    compiled.NO_BOARD_DUE: "no board card is due: {expected}",
    compiled.TOO_MANY_FOR_BOARD: "the board is due {hand.board_owed} cards, not {count}",
    compiled.OUT_OF_TURN: "out of turn: {expected}",
    compiled.NO_BRING_IN_DUE: "no bring-in is due",
    compiled.MUST_BRING_IN: "{player} must bring it in",
    compiled.WRONG_SIZE: "a bet or raise must be to {sizes}",
    compiled.MAY_NOT_RAISE: "{player} may not raise",
    compiled.NAMED_TWICE: "a card is named twice",
    compiled.NOT_HELD: "{player} does not hold {cards}",
    compiled.UNKNOWN_NOT_HELD: "{player} does not hold {unnamed} unknown cards",
    compiled.TOO_MANY_DISCARDS: "at most {hand.rules.max_discards} face-down cards may be thrown",
    compiled.TOO_SOON_TO_SHOW: "it is too soon to show or muck: {expected}",
    compiled.OUT_OF_HAND: "{player} is out of the hand",
    compiled.MUST_SHOW: "with a player all in, every hand must be shown",
}


class Illegal(Exception):
    """An action that the rules do not allow at this point."""


def _last_blind(blinds: list[int]) -> int:
    """Return the player on whose left the betting starts: the largest blind, or else the button."""
    largest, button = max(blinds), len(blinds) - 1
    if not largest:
        return button
    if len(blinds) == 2:  # heads-up, the button posts first
        return blinds.index(largest)
    return button - blinds[::-1].index(largest)


def _packed_start(record: HandRecord) -> bytes:
    """Check how a hand starts, and return it as the bytes of a `HandStart`."""
    players, blinds = len(record.starting_stacks), record.blinds
    if not 2 <= players <= MAX_SEATS:
        raise InputError(f"there are {players} players; we play 2 to {MAX_SEATS}")
    if record.bring_in > record.small_bet:
        raise InputError("bring_in must not be above the small bet")
    if record.openers == 1 or (record.openers and record.game.variant.plan.ranking != "high"):
        raise InputError("_openers must be a rank from 2 to 14, in a game played for high")
    if 0 in record.starting_stacks:
        raise InputError("starting_stacks has 0; every player needs chips")
    if record.posts:
        blinds = [max(pair) for pair in zip(blinds, record.posts, strict=True)]
    stacks, empty = record.starting_stacks, [0] * (MAX_SEATS - players)
    if record.site and record.site.cap:
        stacks = [min(stack, record.site.cap) for stack in stacks]
    return _START.pack(
        *(players, _last_blind(record.blinds), record.small_bet, record.big_bet, record.max_bet),
        *(record.bring_in, record.carried, record.dead_small_blind, record.openers),
        *(record.raise_cap, record.play_out, record.dead_antes, record.site is not None),
        *(stacks + empty + record.antes + empty),
        *(blinds + empty + record.dues + empty),
    )


@lru_cache(maxsize=2**15)
def _packed_action(action: HandAction) -> bytes:
    kind, player, total, cards = action
    return _ACTION.pack(_KINDS[kind], player, total, len(cards), bytes(map(int.bit_length, cards)))


class Referee:
    """Plays a record's actions, and raises `Illegal` at one that breaks a rule.

    Actions may be added to the record between calls.
    """

    def __init__(self, record: HandRecord) -> None:
        self.record, self.players = record, len(record.starting_stacks)
        self._replay = np.zeros(_REPLAY_WORDS, np.int64)
        self._actions: Any = ()
        rules, start = cast(Any, record.game.variant.rules).tobytes(), _packed_start(record)
        _start(self._replay, np.frombuffer(rules, np.uint8), np.frombuffer(start, np.uint8))

    @cached_property
    def hand(self) -> Hand:
        """The engine's own state, which changes as the actions are played."""
        return cast(Hand, np.ndarray(1, _HAND_DTYPE, self._replay)[0])

    @property
    def position(self) -> int:
        """How many actions have been played, counting one that was refused."""
        return int(self._replay[_POSITION])

    def stacks(self) -> list[int]:
        """Return the chips that each player has behind, with any that are over a table's cap."""
        stacks, site = self._by_player(_STACKS), self.record.site
        if site and site.cap:
            starts = zip(stacks, self.record.starting_stacks, strict=True)
            return [stack + max(start - site.cap, 0) for stack, start in starts]
        return stacks

    def winnings(self) -> list[int]:
        """Return what each player has taken from the pots, before any rake."""
        return self._by_player(_WON)

    def committed(self) -> list[int]:
        """Return what each player has staked, without bets that were returned."""
        return self._by_player(_COMMITTED)

    def _by_player(self, word: int) -> list[int]:
        chips: list[int] = self._replay[word : word + self.players].tolist()
        return chips

    def step(self) -> None:
        """Play the next action."""
        self._play_to(self.position + 1)

    def skip(self) -> None:
        """Pass over the next action without playing it."""
        self._replay[_POSITION] += 1

    def play(self) -> None:
        """Play all the actions that are left."""
        self._play_to(len(self.record.actions))

    def _play_to(self, end: int) -> None:
        self.play_with(_play, end)

    def play_with(self, unchecked_kernel: Callable[..., int], *arguments: Any) -> None:
        """Play by a kernel that takes a `Replay` and its actions first, and returns a refusal."""
        actions = self.record.actions
        if not actions:
            return
        if len(self._actions) != len(actions):
            self._actions = np.frombuffer(b"".join(map(_packed_action, actions)), _ACTION_DTYPE)
        if refusal := unchecked_kernel(self._replay, self._actions, *arguments):
            raise self._error(refusal, actions[self.position - 1])

    def finish(self) -> list[int] | None:
        """Settle the hand and return the final stacks, or None if it cannot be settled yet."""
        return self.stacks() if _finish(self._replay) else None

    def expected(self) -> str:
        """Say what the hand is waiting for."""
        hand = self.hand
        if hand.phase == DEALING:
            owed = [f"p{seat + 1}" for seat in range(self.players) if hand.owed[seat]]
            return f"cards are due to {', '.join(owed) or 'the board'}"
        if hand.phase in (BETTING, DRAWING):
            return f"it is p{hand.seat + 1}'s turn to {'act' if hand.phase == BETTING else 'draw'}"
        return "the betting is over"

    def lacking(self) -> str:
        """Say why `finish` could not settle the hand."""
        unseen = self.hand.phase == SHOWDOWN
        return "the cards that decide the showdown are unknown" if unseen else self.expected()

    def _raise_sizes(self) -> str:
        least, most = int(self.hand.min_raise_to), int(self.hand.max_raise_to)
        text = self.record.amount_text
        if most > MAX_CHIPS:  # the stack is unknown
            return f"{text(least)} or more"
        return text(least) if least == most else f"between {text(least)} and {text(most)}"

    def _error(self, refusal: int, action: HandAction) -> Exception:
        if refusal == compiled.OPENERS_UNKNOWN:
            return InputError("the opener's cards must be known, to check them")
        message = _REFUSALS[refusal].format(
            hand=self.hand,
            player=f"p{action.player + 1}",
            cards=spell(cards_in(int(self._replay[_REFUSED]))),
            count=len(action.cards),
            unnamed=action.cards.count(UNKNOWN_CARD),
            owed=self.hand.owed[action.player] if refusal == compiled.TOO_MANY_CARDS else 0,
            expected=self.expected(),
            sizes=self._raise_sizes(),
        )
        return Illegal(message)
