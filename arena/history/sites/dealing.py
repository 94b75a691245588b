"""Gathering the cards that a site's hand deals and shows, and making them a record's actions."""

from collections.abc import Iterable
from functools import lru_cache

from arena.history.record import NOBODY, UNKNOWN_CARD, HandAction, HandRecord
from arena.history.sites.tokens import BadHand

Cards = tuple[int, ...]


@lru_cache(maxsize=128)
def _unknown_deal(player: int, count: int) -> HandAction:
    return HandAction("deal", player, 0, (UNKNOWN_CARD,) * count)


class Dealing:
    """Adds deals to a record as each street starts, and names their cards as the text gives them.

    A site writes only the cards that its player could see, so every deal starts as unknown.
    """

    def __init__(self, record: HandRecord) -> None:
        self.actions, self.plan = record.actions, record.game.variant.plan
        self.deals: list[list[int]] = [[] for _ in record.players]  # indexes of `actions`
        self.held: dict[int, set[int]] = {}  # as far as they were dealt in view
        self.seen: list[int] = []  # the players whose first cards were
        self.board: Cards = ()
        self.boards: list[Cards] = []  # of the later runs
        self.drawers: list[tuple[int, int]] = []  # in this draw: each player, and its count
        self.drawn: dict[int, Cards] = {}  # replacements that were named before their turn
        self.shown: dict[int, Cards] = {}
        self.mucked: list[int] = []

    def deal(self, players: Iterable[int], count: int) -> None:
        for player in players:
            self.deals[player].append(len(self.actions))
            self.actions.append(_unknown_deal(player, count))

    def deal_board(self, run: int, before: Cards, new: Cards) -> None:
        """Add cards to a run's board, which the line says held `before`."""
        if not run:
            if before != self.board:
                raise BadHand("this is not the board that was dealt")
            self.board += new
            self.actions.append(HandAction("board", NOBODY, 0, new))
            return
        if run == len(self.boards) + 1:
            self.boards.append(self.board[: len(before)])
        if run > len(self.boards) or before != self.boards[run - 1]:
            raise BadHand("this is not the board that was dealt")
        self.boards[run - 1] += new

    def name_cards(self, player: int, street: int, before: Cards, new: Cards) -> None:
        """Take a `Dealt to` line, which may repeat the cards held `before` the new ones."""
        held = self.held.setdefault(player, set())
        if before and set(before) != held:
            raise BadHand("these are not the cards that the player held")
        held.update(new)
        if any(player == drawer for drawer, _ in self.drawers):
            self.drawn[player] = new
            return
        plan, deals = self.plan.streets[street], self.deals[player]
        dealt = self.actions[deals[-1]].cards if deals else ()
        if any(dealt) or not new or len(new) not in (len(dealt), plan.up):
            raise BadHand("the player is not due these cards")
        if not street and len(new) == len(dealt):
            self.seen.append(player)
        cards = dealt[len(new) :] + new
        self.actions[deals[-1]] = HandAction("deal", player, 0, cards)

    def discard(self, player: int, count: int, cards: Cards, players_left: int) -> None:
        """Take a discard. The engine deals the replacements once everybody has discarded."""
        if cards and len(cards) != count:
            raise BadHand("this names another number of cards")
        self.actions.append(HandAction("discard", player, 0, cards or (UNKNOWN_CARD,) * count))
        self.held.get(player, set()).difference_update(cards)
        self.drawers.append((player, count))
        if len(self.drawers) < players_left:
            return
        for drawer, owed in self.drawers:
            if owed:
                self.deal([drawer], owed)
                if new := self.drawn.pop(drawer, ()):
                    self.actions[-1] = HandAction("deal", drawer, 0, new)
        if self.drawn:
            raise BadHand("a player who stood pat is dealt cards")
        self.drawers.clear()

    def reveal(self, player: int, cards: Cards) -> None:
        """Fill in a player's deals from cards that came to light later.

        In a draw game nothing says when each of them came, so there they stay unknown until shown.
        """
        if len(set(cards)) < len(cards):
            raise BadHand("this names a card twice")
        if self.plan.has_draws:
            return
        deals = self.deals[player]
        if len(deals) == 1 and self.actions[deals[0]].cards == cards:
            return
        known = {card for index in deals for card in self.actions[index].cards}
        new = [card for card in cards if card not in known]
        for index in deals if new else ():
            deal = self.actions[index]
            filled = [card or (new.pop(0) if new else card) for card in deal.cards]
            self.actions[index] = HandAction("deal", player, 0, tuple(filled))
        if new:
            raise BadHand("these are not the cards that the player was dealt")

    def show(self, player: int, cards: Cards) -> None:
        self.reveal(player, cards)
        earlier = self.shown.get(player, ())
        self.shown[player] = earlier + tuple([card for card in cards if card not in earlier])

    def add_showdown(self, live: list[bool], all_in: bool, betting_is_over: bool) -> int:
        """Add the showing and mucking, and return where in the actions it starts.

        Sites write it at different points. Hands that are all in are turned over before the rest of
        the board, and with anybody all in no hand may be mucked: one that is not shown cannot win.
        """
        actions, start = self.actions, len(self.actions)
        while betting_is_over and actions[start - 1].kind == "board":
            start -= 1
        ending = [HandAction("show", p, 0, cards) for p, cards in self.shown.items() if live[p]]
        if not all_in and sum(live) > 1:
            ending += [HandAction("muck", p) for p in self.mucked if p not in self.shown]
        actions[start:start] = ending
        return start
