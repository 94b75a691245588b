"""Turning one player's hands and decisions, from any source, into a `LeakReport`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter

from arena.charts.situation import POSITIONS
from arena.jobs.lifecycle import progress_bar
from arena.review.leaks.habits import Frequencies, find_leaks
from arena.review.leaks.mistakes import find_mistakes
from arena.review.leaks.own_play import Decision, OwnHand, OwnPlay, Spot
from arena.review.leaks.pricing import Deviation, Pricer, deviation_of, thinned
from arena.review.leaks.result import LeakReport
from arena.review.leaks.winnings import Totals, winnings_by, worst_hands
from arena.review.leaks.yardstick import Choices, Yardsticks
from arena.statistics.units import BB_PER_100, ROI
from arena.tournament.buckets import DEPTHS

# At an effort of 1: the decisions that are priced to find the leaks, and then to measure them.
FIRST_DECISIONS, FRESH_DECISIONS = 1000, 700
MISTAKE_DEALS = 2000
HELD = 20  # times as many decisions as are priced; past that, a random part is held in memory


class Analysis:
    """Takes in a player's hands one at a time, and then prices its decisions."""

    def __init__(self, yardsticks: Yardsticks, pricer: Pricer, effort: float) -> None:
        self.yardsticks, self.pricer, self.effort = yardsticks, pricer, effort
        self.hands: list[OwnHand] = []
        self.deviations: list[Deviation] = []
        self.frequencies: dict[Spot, Frequencies] = defaultdict(Frequencies)
        self.decisions = Counter[str | None]()  # by the name of their yardstick

    def read(self, plays: Iterable[OwnPlay]) -> None:
        """Take in some hands."""
        held = HELD * self._scaled(FIRST_DECISIONS)
        with progress_bar(self.pricer.progress, "hands") as bar:
            for hand, decisions in plays:
                self.hands.append(hand)
                for decision in decisions:
                    self._add(decision)
                if len(self.deviations) > 2 * held:
                    self.deviations = thinned(self.deviations, held, self.pricer.random)
                bar.update()

    def _scaled(self, count: int) -> int:
        return max(round(count * self.effort), 2)

    def _add(self, decision: Decision) -> None:
        yardstick = self.yardsticks.for_view(decision.view)
        self.decisions[yardstick.player.name if yardstick else None] += 1
        if yardstick:
            choices = Choices(decision.view)
            taken, strategy = choices.play_of(decision.action), yardstick.strategy(choices)
            self.frequencies[decision.spot].add(taken, strategy)
            if (deviation := deviation_of(decision, yardstick, taken, strategy)).alternatives:
                self.deviations.append(deviation)

    def report(self, player: str, notes: Sequence[str], limits: Sequence[str]) -> LeakReport:
        """Price the decisions. The source's `limits` are added to the yardstick's assumptions."""
        hands, pricer, totals = self.hands, self.pricer, Totals(self.hands)
        prices = pricer.prices(self.deviations, self._scaled(FIRST_DECISIONS))
        fresh = self._scaled(FRESH_DECISIONS)
        leaks = find_leaks(self.deviations, prices, self.frequencies, totals, pricer, fresh)
        total = totals.of((price.deviation.decision.hand, price.cost) for price in prices)
        yardstick = " and ".join(name for name in self.decisions if name) or None
        in_chips = hands[0].equity is None
        by_position = sorted(hands, key=lambda hand: POSITIONS.index(hand.position))
        by_depth = sorted(hands, key=lambda hand: DEPTHS.index(hand.depth))
        by_street = sorted(hands, key=attrgetter("street_number"))
        by_hand = winnings_by(hands, attrgetter("starting_hand"), totals)
        return LeakReport(
            player=player,
            yardstick=yardstick,
            unit=(BB_PER_100 if in_chips else ROI).key,
            tournaments=len({hand.tournament for hand in hands}),
            hands=len(hands),
            decisions=self.decisions.total(),
            cost=total.value if yardstick else None,
            low=total.low if yardstick else None,
            high=total.high if yardstick else None,
            leaks=leaks,
            mistakes=find_mistakes(prices, pricer, self._scaled(MISTAKE_DEALS)),
            worst_hands=worst_hands(hands),
            by_position=winnings_by(by_position, attrgetter("position"), totals),
            by_depth=winnings_by(by_depth, attrgetter("depth"), totals),
            by_street=winnings_by(by_street, attrgetter("street"), totals),
            by_hand=sorted(by_hand, key=attrgetter("result")),
            assumptions=[*self._assumptions(yardstick, in_chips), *limits] if yardstick else [],
            notes=[*notes, *self._unpriced()],
        )

    def _assumptions(self, yardstick: str, in_chips: bool) -> list[str]:
        opponents = self.yardsticks.opponents_name or yardstick
        worth = "the chips that it leaves" if in_chips else "its change in prize money, by ICM"
        if self.yardsticks.bounties and not in_chips:
            worth += ", with the bounties"
        return [
            f"A cost is what {yardstick} would have gained with the same view. No hidden card and "
            "no later card is used.",
            f"The opponents are taken to hold and play their hands as {opponents} would. A play "
            "that exploits other opponents may be called a leak; --opponents names another bot.",
            f"After each decision, {yardstick} plays the rest of the hand, which is worth {worth}.",
        ]

    def _unpriced(self) -> list[str]:
        if not (count := self.decisions[None]):
            return []
        return [
            f"No champion plays the game of {count:,} of the decisions, so they were not priced. "
            "Name a bot to price them against, as in --yardstick tag."
        ]
