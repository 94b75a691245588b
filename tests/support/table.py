"""Hands and tournaments on the kernel, driven step by step from Python."""

import random

import numpy as np

from arena import Action, View
from arena.bot.card import cards_in, mask_of
from arena.bot.view import Context, Stream
from arena.bot.view_record import ILLEGAL
from arena.config.structure import load_structure
from arena.engine.hand import act, proceed, start_betting
from arena.engine.state import OVER
from arena.engine.view import view_for, view_size
from arena.seats.driver import Driver
from arena.seats.kernel_setup import KernelBot, new_setup, new_tournaments
from arena.seats.lineup.player import load_line_up
from arena.tournament.loop import begin, step_tournament
from arena.tournament.rounds import (
    close_hand,
    finish_round,
    open_tournament,
    start_round,
    start_table,
)
from arena.tournament.state import FINISHED

BOARD = ("2c", "7d", "8h", "3s", "Jc")


class Table:
    """A tournament's first hand. The last seat has the button, so seat 0 is on its left."""

    def __init__(self, config="sng6", *, stacks, seed=0, **settings):
        structure = load_structure(config, {"seats": len(stacks), "payouts": [100], **settings})
        self.setup_block = new_setup(structure, [KernelBot()], [0], True, 0)
        self.block = new_tournaments(structure, self.setup_block, 1)
        self.setup, self.tournament = self.setup_block["head"][0], self.block["head"][0]
        self.tournament["deal"] = seed
        open_tournament(self.setup, self.tournament)
        self.record = self.block["tables"][0].view(np.recarray)[0]
        self.hand, self.seats = self.record.hand, len(stacks)
        self.hand.stacks[: len(stacks)] = stacks
        self._deal()

    def _deal(self):
        start_round(self.setup, self.tournament)
        start_table(self.setup, self.tournament, self.record)
        proceed(self.hand)

    def next_hand(self):
        assert self.over
        close_hand(self.setup, self.tournament, self.record)
        finish_round(self.setup, self.tournament)
        self._deal()

    @property
    def over(self):
        return self.hand.phase == OVER

    @property
    def stacks(self):
        return self.hand.stacks[: self.seats].tolist()

    @property
    def view(self):
        record = view_for(self.hand, self.hand.seat, self.tournament["card_key"]["low"])
        return View(record.tobytes()[: view_size(record)], Context(Stream(0), ()))

    def hole(self, seat):
        return cards_in(int(self.hand.hole[seat]))

    def give(self, *hands):
        """Replace the players' hidden cards, and offer the first turn again."""
        for seat, cards in enumerate(hands):
            self.hand.hole[seat] = mask_of(cards)
        start_betting(self.hand, self.hand.seat)

    def allows(self, action):
        """Play an action, if it is legal."""
        if act(self.hand, action._code) == ILLEGAL:
            return False
        proceed(self.hand)
        return True

    def play(self, script):
        """Steps such as "0:call 1:40 2:fold 0:pat": a seat, then its move or the total it bets."""
        moves = {"call": Action.call(), "fold": Action.fold(), "pat": Action.discard()}
        for step in script.split():
            seat, move = step.split(":")
            assert not self.over and self.hand.seat == int(seat), (step, self.view)
            assert self.allows(moves.get(move) or Action.raise_to(int(move))), (step, self.view)


class Field:
    """A tournament, a round at a time. With no bots, the test plays every seat.

    Lists by seat run through the tables in turn, as the players sat at the start.
    """

    def __init__(self, config, bots=None, seed=0, stacks=None):
        self.driver = Driver(
            load_structure(config),
            load_line_up(bots or "call"),
            seed=seed,
            first=0,
            count=1,
            stop_on_fault=True,
        )
        self.setup, self.block = self.driver.setup, self.driver.slots
        self.tournament, self.entries = self.block["head"][0], self.block["entries"][0]
        self.tables = self.block["tables"][0].view(np.recarray)
        begin(self.setup, self.driver.batch, self.tournament)
        self.places = [
            (table.hand, seat, int(player))
            for table in self.tables
            for seat, player in enumerate(table.hand.players)
            if player >= 0
        ]
        if stacks:
            self._set_stacks(stacks)
        if bots is None:
            self._start_round()

    def _start_round(self):
        start_round(self.setup, self.tournament)
        for table in self.open_tables():
            start_table(self.setup, self.tournament, table)

    def _set_stacks(self, stacks):
        for (hand, seat, _), stack in zip(self.places, stacks, strict=True):
            hand.stacks[seat] = stack

    def play_round(self):
        self.driver.batch["steps_left"] = 10**9
        step_tournament(self.setup, self.driver.batch, self.tournament)
        return self.tournament["state"] != FINISHED

    def open_tables(self):
        return self.tables[: self.tournament["tables_left"]]

    def table_sizes(self):
        return [int(table.occupied).bit_count() for table in self.open_tables()]

    def chips(self):
        hands = [table.hand for table in self.open_tables()]
        return sum(hand.stacks.sum() + hand.pot + hand.carried for hand in hands)

    def by_seat(self, field):
        return [self.entries[field][player] for _, _, player in self.places]

    def forced_bets(self):
        hand = self.tables[0].hand
        return hand.button, {seat: blind for seat, blind in enumerate(hand.blinds) if blind}

    def finish_hand(self, stacks=None):
        """At one table: everybody folds, and then the stacks become these."""
        hand = self.tables[0].hand
        proceed(hand)
        while hand.phase != OVER:
            act(hand, Action.fold()._code)
            proceed(hand)
        if stacks:
            self._set_stacks(stacks)
            hand.pot_winners[:] = 1 << int(np.argmax(stacks))
        self._finish_round()

    def showdown(self, holdings):
        """These hands get all in, and those given as None fold. The board is 2c 7d 8h 3s Jc."""
        playing = set()
        for table in self.open_tables():
            proceed(table.hand)
            table.hand.deck.board[:5] = [mask_of(c).bit_length() - 1 for c in BOARD]
        for (hand, seat, player), cards in zip(self.places, holdings, strict=True):
            if cards:
                hand.hole[seat] = mask_of(cards)
                playing.add(player)
        for hand in (table.hand for table in self.open_tables()):
            while hand.phase != OVER:
                move = Action.all_in() if hand.players[hand.seat] in playing else Action.fold()
                act(hand, move._code)
                proceed(hand)
        self._finish_round()

    def _finish_round(self):
        for table in self.open_tables():
            close_hand(self.setup, self.tournament, table)
        finish_round(self.setup, self.tournament)
        if self.tournament["state"] != FINISHED:
            self._start_round()


def any_legal_action(view, rng: random.Random):
    """Leans to the edges of the rules: smallest raises, all-ins, and big draws."""
    if view.drawing:
        return Action.discard(rng.sample(view.hole, rng.choice([0, 1, view.max_discards])))
    choices = [Action.call()] * 5 + [Action.fold()] * (view.to_call > 0)
    if view.can_raise:
        least, most = view.min_raise_to, view.max_raise_to
        choices += map(Action.raise_to, (least, least, rng.randint(least, min(most, 3 * least))))
        choices += [Action.all_in()] * (rng.random() < 0.3)
    return rng.choice(choices)
