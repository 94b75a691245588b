"""One of our PHH hands as the steps that a spectator sees. The kernel plays it through, and says
what each action costs and who wins which pot."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.bot.card import split_cards
from arena.config.levels import LevelStakes
from arena.config.structure import Structure
from arena.config.variants import Variant
from arena.engine.showdown import award_pot
from arena.engine.state import BETTING, OVER, SHOWDOWN
from arena.history.hand_names import hand_name
from arena.history.phh.fields import Fields
from arena.history.phh.read import player_ids
from arena.history.phh.referee import Illegal, Replay
from arena.history.phh.variant_codes import CODES

NOBODY = -1
FORCED = ("ante", "dues", "small blind", "big blind", "straddle")
WAGERS = (*FORCED[2:], "bring-in", "call", "bet", "complete", "raise")  # in front of a player


class HandStep(NamedTuple):
    """`kind` is one of `FORCED` or `WAGERS`; or street, deal, board, fold, check, discard, show,
    muck, return (of a bet that was not called), collect (bets into pots), has, win or carry."""

    kind: str
    player: int = NOBODY  # counted from the left of the button
    chips: int = 0  # that leave its stack; or for a return or a win, that join it
    total: int = 0  # its bet on this street
    stack: int | None = None  # after the step, if that changes it
    cards: tuple[str, ...] = ()  # face down, in a deal or a discard
    up: tuple[str, ...] = ()  # for all to see
    note: str = ""  # the name of a street, a hand or a pot
    pots: tuple[int, ...] | None = None  # if they change: the main pot, and then the side pots


@dataclass(frozen=True)
class HandSteps:
    number: int
    table: int
    level: int
    _variant: Variant
    stakes: LevelStakes
    players: list[int]  # ids, from the left of the button
    seats: list[int]  # from 1
    button: int | None  # its seat, which may be empty; None in stud
    stacks: list[int]
    carried: int
    steps: list[HandStep]
    finishing_stacks: list[int]

    @property
    def pot(self) -> int:
        return sum(step.chips for step in self.steps if step.kind in ("win", "carry"))

    @property
    def winnings(self) -> list[int]:
        """What each player takes from the pots."""
        won = [0] * len(self.players)
        for step in self.steps:
            won[step.player] += step.chips * (step.kind == "win")
        return won

    def to_dict(self) -> dict[str, Any]:
        fields = {key: value for key, value in vars(self).items() if key != "_variant"}
        steps = [step._asdict() for step in self.steps]
        game = self._variant.plan.name
        return fields | {"game": game, "stakes": self.stakes._asdict(), "steps": steps}


def street_name(variant: Variant, street: int) -> str:
    plan = variant.plan
    draws = sum(each.draw for each in plan.streets)
    if plan.name == "custom":
        return f"Street {street + 1}"
    if plan.has_bring_in:
        return f"{('3rd', '4th', '5th', '6th', '7th')[street]} street"
    if not draws:
        return ("Pre-flop", "Flop", "Turn", "River")[street]
    return "The deal" if not street else f"Draw {street}" if draws > 1 else "The draw"


class _StepBuilder:
    def __init__(self, document: dict[str, Any], variant: Variant, straddled: bool) -> None:
        self.replay, self.variant = Replay(Fields(document)), variant
        self.hand: Any = self.replay.hand  # NumPy's record, whose arrays are read whole
        self.steps: list[HandStep] = []
        self.stacks = list(document["starting_stacks"])
        self.count, self.street = len(self.stacks), 0
        self.bets, self.mucked = [0] * self.count, set[int]()
        self.opened = False  # by a full bet or a blind, on this street
        self.pots: list[tuple[int, int]] = []
        self.middle = int(document.get("_carried", 0))  # before the first bets are collected
        self.round = self._round()
        self._post(straddled and self.count > 2)
        self.steps.append(HandStep("street", note=street_name(variant, 0)))

    def _pay(self, kind: str, player: int, chips: int) -> None:
        self.stacks[player] -= chips
        pots = None
        if kind in WAGERS:
            self.bets[player] += chips
            self.opened |= kind not in ("bring-in", "call")
        else:
            self.middle += chips
            pots = (self.middle,)
        stack = self.stacks[player]
        self.steps.append(HandStep(kind, player, chips, self.bets[player], stack, pots=pots))

    def _post(self, straddled: bool) -> None:
        hand = self.hand
        antes, bets, left = hand.antes.tolist(), hand.bets.tolist(), hand.stacks.tolist()
        blinds = sorted((due, seat) for seat, due in enumerate(hand.blinds.tolist()) if due)
        if self.count == 2 and len(blinds) == 2:  # the button's is the small one, even if equal
            blinds.sort(key=lambda blind: (blind[0], -blind[1]))
        kinds = FORCED[2 : 4 + straddled][::-1][: len(blinds)][::-1]
        for player in range(self.count):
            if dues := self.stacks[player] - left[player] - antes[player] - bets[player]:
                self._pay("dues", player, dues)
        for player in range(self.count):
            if antes[player]:
                self._pay("ante", player, antes[player])
        for kind, (_, player) in zip(kinds, blinds, strict=True):
            if bets[player]:
                self._pay(kind, player, bets[player])

    def tell(self, action: str) -> None:
        first, verb, *rest = action.split()
        player = NOBODY if first == "d" else int(first[1:]) - 1
        if verb == "dh":
            cards, player = tuple(split_cards(rest[1])), int(rest[0][1:]) - 1
            self._open_street()
            down = len(cards) - self.variant.plan.streets[self.street].up
            self.steps.append(HandStep("deal", player, cards=cards[:down], up=cards[down:]))
        elif verb == "db":
            self._open_street()
            self.steps.append(HandStep("board", up=tuple(split_cards(rest[0]))))
        elif verb == "sd":
            self._open_street()
            self.steps.append(HandStep("discard", player, cards=tuple(split_cards("".join(rest)))))
        elif verb == "sm" and rest:
            self.steps.append(HandStep("show", player, up=tuple(split_cards(rest[0]))))
        elif verb == "sm":  # it is left in the hand, so that the winner's is still ranked
            self.steps.append(HandStep("muck", player))
            self.mucked.add(player)
            self.replay.position += 1
            return
        elif self.hand.phase == BETTING and self.hand.seat == player:  # or it was unopposed
            self._bet(player, verb, rest)
        self.replay.step()
        before, self.round = self.round, self._round()
        if self.round != before:
            self._collect()

    def _round(self) -> tuple[int, bool]:
        return int(self.hand.street), self.hand.phase in (SHOWDOWN, OVER)

    def _open_street(self) -> None:
        if self.round[0] != self.street:
            self.street = self.round[0]
            self.steps.append(HandStep("street", note=street_name(self.variant, self.street)))

    def _bet(self, player: int, verb: str, rest: list[str]) -> None:
        if verb == "cbr":
            kind = "raise" if self.opened else "complete" if any(self.bets) else "bet"
            self._pay(kind, player, int(rest[0]) - self.bets[player])
        elif verb != "f" and (chips := int(self.hand.to_call)):
            self._pay("bring-in" if verb == "pb" else "call", player, chips)
        else:
            self.steps.append(HandStep("fold" if verb == "f" else "check", player))

    def _collect(self) -> None:
        for player, chips in enumerate(self.hand.stacks.tolist()[: self.count]):
            if back := chips - self.stacks[player]:
                self.steps.append(HandStep("return", player, back, self.bets[player] - back, chips))
                self.stacks[player] = chips
        before, self.pots = self.pots, self._pots()
        if any(self.bets) or [pot[0] for pot in before] != [pot[0] for pot in self.pots]:
            self.steps.append(HandStep("collect", pots=tuple(chips for chips, _ in self.pots)))
        self.bets, self.opened = [0] * self.count, False

    def _pots(self) -> list[tuple[int, int]]:
        """Each pot's chips, and the seats that can win it."""
        hand, pots, below = self.hand, [], 0
        staked, live = hand.committed.tolist(), int(hand.live)
        seats = [seat for seat in range(self.count) if live >> seat & 1]
        caps = sorted({staked[seat] for seat in seats})
        for cap in caps:
            total = int(hand.dead) + sum(min(chips, cap) for chips in staked)
            total = int(hand.pot + hand.carried) if cap == caps[-1] else total
            if total > below:
                pots.append((total - below, sum(1 << s for s in seats if staked[s] >= cap)))
            below = total
        return pots

    def finish(self) -> list[int]:
        hand, carried = self.hand, self.hand.phase == OVER
        stacks = self.replay.finish()
        if stacks is None:
            raise ValueError("it stops before its end")
        if carried:
            self.steps.append(HandStep("carry", chips=int(hand.carried)))
            return stacks
        if (live := int(hand.live)).bit_count() > 1:
            self._name_hands([seat for seat in range(self.count) if live >> seat & 1])
        left = [chips for chips, _ in self.pots]
        for index, (chips, contenders) in reversed(list(enumerate(self.pots))):
            name = "pot"
            if len(self.pots) > 1:
                side = "side pot" if len(self.pots) == 2 else f"side pot {index}"
                name = side if index else "main pot"
                hand.won[:] = 0
                award_pot(hand, chips, contenders)
            for player, won in enumerate(hand.won.tolist()):
                if won:
                    left[index] -= won
                    self.stacks[player] += won
                    stack = self.stacks[player]
                    self.steps.append(
                        HandStep("win", player, won, 0, stack, note=name, pots=(*left,))
                    )
        if self.stacks != stacks:
            raise ValueError("its pots do not add up")
        return stacks

    def _name_hands(self, seats: list[int]) -> None:
        hand, rules = self.hand, self.variant.rules
        for seat in seats:
            if seat not in self.mucked:
                names = [hand_name(rules.ranking, int(hand.high[seat]))]
                if rules.low_ranking:
                    names.append(hand_name(rules.low_ranking, int(hand.low[seat])))
                self.steps.append(HandStep("has", seat, note="; ".join(filter(None, names))))


def game_of(document: dict[str, Any]) -> str:
    code = document["variant"]
    return str(CODES[code][0] if code in CODES else document["_settings"]["game"])


def steps_of(document: dict[str, Any], structure: Structure, finished: bool = True) -> HandSteps:
    """Raises ValueError if the hand is not one that was played. It need not be `finished`."""
    game = [variant.plan.name for variant in structure.variants].index(game_of(document))
    variant, level = structure.variants[game], int(document["level"])
    straddled = structure.settings.straddle and variant.blinds == "standard"
    teller = _StepBuilder(document, variant, straddled)
    try:
        for action in document["actions"]:
            teller.tell(action)
        if finished and teller.finish() != document["finishing_stacks"]:
            raise ValueError("its finishing stacks are wrong")
    except (Illegal, ValueError) as error:
        raise ValueError(f"hand {document['hand']}: {error}") from None
    seats = [int(seat) for seat in document["seats"]]
    return HandSteps(
        number=int(document["hand"]),
        table=int(document["table"]),
        level=level,
        _variant=variant,
        stakes=structure.schedule.stakes[level - 1][game],
        players=player_ids(document),
        seats=seats,
        button=None if variant.plan.has_bring_in else int(document.get("_dead_button", seats[-1])),
        stacks=document["starting_stacks"],
        carried=document.get("_carried", 0),
        steps=teller.steps,
        finishing_stacks=document["finishing_stacks"],
    )
