"""Working out from a site's posts which antes and blinds were due."""

from typing import NamedTuple

from arena.history.record import HandRecord
from arena.history.sites.header import POKERSTARS
from arena.history.sites.tokens import BadHand

ANTE, SMALL, BIG, BOTH, MISSED, BUTTON, STRADDLE = (
    "posts the ante",
    "posts small blind",
    "posts big blind",
    "posts small & big blinds",
    "posts missed blind",
    "posts button blind",
    "posts straddle",
)
POSTS = {verb: verb for verb in (ANTE, SMALL, BIG, BOTH, MISSED, BUTTON, STRADDLE)} | {
    "posts ante": ANTE,
    "straddle": STRADDLE,
}


class Post(NamedTuple):
    kind: str
    player: int
    chips: int  # for a straddle, the player's whole bet
    all_in: bool
    line: int


class ForcedBets:
    """Fills in a record's antes and blinds. `paid` and `bets` are what the site's lines say.

    A line gives what was posted, but a record holds what was due. A dead blind is kept as an ante,
    which is how PHH writes money that is in the pot but no part of a bet.
    """

    def __init__(self, record: HandRecord, stacks: list[int], posts: list[Post]) -> None:
        assert record.site
        self.record, self.site, self.stacks = record, record.site, stacks
        self.paid, self.bets = [0] * len(stacks), [0] * len(stacks)
        self.small: int | None = None  # the players in the blinds
        self.big: int | None = None
        blinds = [0] * len(stacks)  # which count toward a straddle by the same player
        for post in posts:
            before = blinds[post.player] if post.kind == STRADDLE else 0
            if post.kind in (BIG, BUTTON, STRADDLE) or (post.kind == SMALL and not any(blinds)):
                blinds[post.player] = post.chips
            self.paid[post.player] += post.chips - before
            left = stacks[post.player] - self.paid[post.player]
            if left < 0 or post.chips <= before or (post.all_in and left):
                raise BadHand("this does not fit the player's stack", post.line)
        if antes := [post for post in posts if post.kind == ANTE]:
            self._antes(antes)
        for post in posts:
            if post.kind != ANTE:
                self._blind(post)
        if None in (self.small, self.big) and not record.game.variant.plan.has_bring_in:
            self._unposted_blinds()

    def _is_all_in(self, player: int) -> bool:
        return self.paid[player] == self.stacks[player]

    def _antes(self, posts: list[Post]) -> None:
        antes, full = self.record.antes, max([post.chips for post in posts])
        for post in posts:
            if antes[post.player]:
                raise BadHand("this player has already posted an ante", post.line)
            antes[post.player] = full if post.chips == self.stacks[post.player] else post.chips
        self.record.dead_antes = len(posts) == 1

    def _due(self, post: Post, size: int) -> int:
        """Make a post a live bet, and return the blind of this `size` that it pays."""
        short = post.chips < size and self._is_all_in(post.player)
        if self.bets[post.player] or (post.chips != size and not short):
            raise BadHand("this blind does not fit the stakes in the header", post.line)
        self.bets[post.player] = post.chips
        return size

    def _blind(self, post: Post) -> None:
        record, site, player = self.record, self.site, post.player
        if record.game.variant.plan.has_bring_in:
            raise BadHand("this game has no blinds", post.line)
        if post.kind == STRADDLE:
            # At PokerStars a straddle is twice the blind, even for a player who has less.
            least = 2 * site.big_blind * (site.name == POKERSTARS and self._is_all_in(player))
            self.bets[player], record.blinds[player] = post.chips, max(post.chips, least)
            if record.posts:
                record.posts[player] = 0
        elif post.kind == SMALL and self.small is None and self.big is None:
            # The header of a fixed-limit game gives the bets, and the small blind may not be half.
            if record.big_bet and (post.chips > site.small_blind or not self._is_all_in(player)):
                site.small_blind = min(post.chips, site.big_blind)
            self.small, record.blinds[player] = player, self._due(post, site.small_blind)
        elif post.kind in (BIG, BUTTON) and self.big is None:
            if post.kind == BUTTON and not self._is_all_in(player):  # a header may give the ante
                site.big_blind = record.small_bet = post.chips
            self.big, record.blinds[player] = player, self._due(post, site.big_blind)
        else:
            self._out_of_turn(post)

    def _out_of_turn(self, post: Post) -> None:
        """Take a newcomer's or a returning player's post. Only a big blind's worth is live."""
        record, size = self.record, self.site.big_blind
        live = 0 if post.kind in (SMALL, MISSED) else min(post.chips, size)
        if live:
            record.posts = record.posts or [0] * len(self.stacks)
            record.posts[post.player] = self._due(post._replace(chips=live), size)
        if dead := post.chips - live:
            record.antes[post.player] += dead
            record.dead_antes = True

    def _unposted_blinds(self) -> None:
        """Place the blinds of players whom the ante put all in, for whom a site writes no line."""
        record, site, count = self.record, self.site, len(self.stacks)

        def went_in_on_the_ante(player: int) -> bool:
            return self._is_all_in(player) and not self.bets[player]

        if self.big is None:
            if not site.small_blind:  # only the button posts, if anybody does
                choices = [count - 1] * (record.game.variant.plan.name == "short-deck")
            elif self.small is not None:
                choices = [(self.small + 1) % count]
            else:
                choices = [0] if count == 2 or not went_in_on_the_ante(0) else [1, 0]
            self.big = next(filter(went_in_on_the_ante, choices), None)
            if self.big is None:
                if site.small_blind:
                    raise BadHand("nobody posts the big blind")
                return
            record.blinds[self.big] = site.big_blind
        if self.small is None and site.small_blind:
            before = (self.big - 1) % count
            if (self.big or count == 2) and went_in_on_the_ante(before):
                record.blinds[before] = site.small_blind
            elif record.game.variant.plan.betting == "pot-limit":
                record.dead_small_blind = site.small_blind
