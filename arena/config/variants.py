"""From settings to the games that are played, refusing any that cannot be."""

from dataclasses import dataclass, replace

from arena.bot.card import EVERY_SUIT, JOKERS, RANKS
from arena.bot.records import new
from arena.bot.view_record import BETTING, GAMES, MAX_BOARD, OPENERS, Rules
from arena.cards.rankings import MAX_CARDS, RANKINGS
from arena.config.games import HORSE, PLANS, GamePlan, StreetPlan, draw_streets
from arena.config.settings import Settings, StreetSettings
from arena.errors import InputError

LIMIT_CAP = 3  # raises (RR Betting 3)
JACKS, QUEENS, KINGS = 11, 12, 13
OPENING_PAIRS = {
    "anyone": (0,),
    "jacks": (JACKS,),
    "progressive": (JACKS, QUEENS, KINGS, KINGS, KINGS, QUEENS),  # and round again
}
DRAW_SETTINGS = (
    "draws",
    "max_discards",
    "openers",
    "nobody_opens",
    "first_raise",
    "first_after_draw",
    "all_check",
)


@dataclass(frozen=True)
class Variant:
    """One game of a config, with the house rules applied."""

    plan: GamePlan
    rules: Rules
    blinds: str
    raise_cap: int
    openers: tuple[int, ...]

    @property
    def number(self) -> int:
        return GAMES.index(self.plan.name)


def refuse(settings: Settings, key: str, reason: str) -> InputError:
    """Return an error that quotes a setting and its value, and gives the reason."""
    value = settings.model_dump(exclude_none=True).get(key)
    shown = str(value).lower() if isinstance(value, bool) else repr(value)
    shown = f" = {shown}" if value is not None and len(shown) <= 60 else ""
    return InputError(f"{key}{shown}: {reason}")


def changed(settings: Settings, key: str) -> bool:
    """Return whether a setting differs from its default."""
    return bool(getattr(settings, key) != Settings.model_fields[key].default)


def variants_of(settings: Settings) -> list[Variant]:
    """Return the games that a config plays: one, or each of a mix."""
    names = HORSE if settings.game == "horse" else settings.game
    variants = [
        variant_of(settings, name) for name in ([names] if isinstance(names, str) else names)
    ]
    _check_settings_apply(settings, variants)
    return variants


def _plan(settings: Settings, name: str) -> GamePlan:
    plan = PLANS[name]
    betting = settings.betting or ("fixed-limit" if settings.game == "horse" else plan.betting)
    plan = replace(plan, betting=betting, deck=settings.deck or plan.deck)
    if name == "custom":
        if not settings.streets:
            raise refuse(settings, "game", "needs streets, such as [{down = 2}, {board = 5}]")
        plan = replace(
            plan,
            streets=_custom_streets(settings, settings.streets),
            ranking=settings.ranking or "high",
            low_ranking=settings.low_ranking or "none",
            use_hole=settings.use_hole or 0,
        )
    elif plan.has_draws and settings.draws:
        plan = replace(plan, streets=draw_streets(plan.hole_cards, settings.draws))
    streets = list(plan.streets)
    for i, street in enumerate(streets):
        if street.draw and settings.first_after_draw == "opener":
            first = "after-blinds" if settings.blinds == "blind-opening" else "opener"
            streets[i] = street = replace(street, first=first)
        if betting == "none":
            streets[i] = replace(street, betting=False)
    return replace(plan, streets=tuple(streets))


def _custom_streets(settings: Settings, streets: list[StreetSettings]) -> tuple[StreetPlan, ...]:
    plans, showing = [], False
    for i, street in enumerate(streets):
        showing |= street.up > 0
        default = ("bring-in", "best-board") if showing else ("after-blinds", "after-button")
        plan = StreetPlan(
            **street.model_dump(exclude={"first", "big_bet"}),
            first=street.first or default[i > 0],
            big_bet=2 * i >= len(streets) if street.big_bet is None else street.big_bet,
        )
        problem = ""
        if i == 0 and (plan.draw or not plan.down + plan.up):
            problem = "must deal cards to the players, and cannot be a draw"
        elif plan.draw and plan.down + plan.up:
            problem = "cannot both draw and deal to the players"
        elif plan.first in ("bring-in", "best-board") and not showing:
            problem = f"cannot start with the {plan.first} before any card is face up"
        elif plan.first == "bring-in" and i > 0:
            problem = "cannot have a bring-in: only the first street can"
        if problem:
            raise refuse(settings, "streets", f"street {i + 1} {problem}")
        plans.append(plan)
    return tuple(plans)


def variant_of(settings: Settings, name: str) -> Variant:
    """Return the named game with the settings' house rules applied."""
    plan = _plan(settings, name)
    no_blinds = plan.has_bring_in or not plan.streets[0].betting
    blinds = "none" if no_blinds else settings.blinds or "standard"
    if settings.blinds is None and plan.has_draws and settings.openers != "anyone":
        blinds = "none"
    needs_openers = plan.has_draws and blinds == "none"
    cap = LIMIT_CAP if plan.betting == "fixed-limit" else 0
    variant = Variant(
        plan=plan,
        rules=rules_of(settings, plan),
        blinds=blinds,
        raise_cap=cap if settings.raise_cap is None else settings.raise_cap,
        openers=OPENING_PAIRS[settings.openers if needs_openers else "anyone"],
    )
    _check_cards(settings, variant)
    return variant


def _cards_of_rank(rank: str) -> int:
    return EVERY_SUIT << RANKS.index(rank)


def rules_of(settings: Settings, plan: GamePlan) -> Rules:
    """Build the kernel's Rules record for a game."""
    rules = new(Rules)
    jokers = sum(JOKERS[: settings.jokers])
    rules.deck = plan.cards | jokers
    rules.wild = jokers | plan.cards & sum(map(_cards_of_rank, settings.wild))
    rules.pot_cap = settings.pot_cap
    rules.betting = BETTING.index(plan.betting) if plan.betting in BETTING else 0
    ranking = plan.ranking
    if ranking == "high" and plan.deck == 36:
        ranking = "short-deck-trips" if settings.trips_beat_straight else "short-deck"
    rules.ranking, rules.low_ranking = RANKINGS.index(ranking), RANKINGS.index(plan.low_ranking)
    rules.use_hole = plan.use_hole
    rules.hole_cards, rules.board_cards = plan.hole_cards, plan.board_cards
    rules.street_count = len(plan.streets)
    rules.small_raises = settings.small_raises and plan.betting == "spread-limit"
    rules.antes_in_pot_limit = settings.antes_in_pot_limit
    rules.odd_chip_by_card = plan.has_bring_in and not plan.use_hole
    down = 0
    for i, planned in enumerate(plan.streets):
        street = rules.streets[i]
        street.down, street.up, street.board = planned.down, planned.up, planned.board
        street.draw, street.betting = planned.draw, planned.betting
        street.big_bet = planned.big_bet and plan.betting == "fixed-limit"
        street.first = OPENERS.index(planned.first)
        down += planned.down
        if planned.draw:
            rules.last_draw = i
            rules.max_discards = min(down, settings.max_discards or down)
    if plan.has_draws:
        default = "redeal" if settings.openers == "progressive" else "draw"
        rules.redeal = (settings.nobody_opens or default) == "redeal"
        rules.carry_checked = settings.all_check == "carry"
        rules.blind_raises_first = settings.first_raise == "last-blind"
    return rules


def _check_cards(settings: Settings, variant: Variant) -> None:
    """Refuse a game whose deck could run out or whose hands cannot be ranked.

    The kernel checks neither.
    """
    plan, rules = variant.plan, variant.rules
    if settings.seats > plan.max_seats:
        raise refuse(settings, "seats", f"the deck serves at most {plan.max_seats} in {plan.name}")
    if rules.wild and (plan.ranking != "high" or plan.low_ranking != "none"):
        key = "wild" if settings.wild else "jokers"
        raise refuse(settings, key, f"wild cards need a high-only game, and {plan.name} is not")
    for rank in settings.wild:
        if not plan.cards & _cards_of_rank(rank):
            short = "a 36-card deck has nothing below a six"
            raise refuse(settings, "wild", short if plan.deck == 36 else f"the deck has no {rank}")
    last = plan.streets[-1]
    # The last street's cards can be shared, if too few are left to go round.
    shared = last.down + last.up if len(plan.streets) > 1 else 0
    max_hole_cards = MAX_BOARD if plan.use_hole else MAX_CARDS - plan.board_cards
    if plan.hole_cards > max_hole_cards or plan.board_cards + shared > MAX_BOARD:
        reason = f"at most {MAX_CARDS} cards can play, or with use_hole {MAX_BOARD} of each kind"
        raise refuse(settings, "streets", reason)
    if plan.use_hole and (
        plan.use_hole > plan.hole_cards - shared or 5 - plan.use_hole > plan.board_cards
    ):
        raise refuse(settings, "use_hole", "the hand and the board cannot make five cards that way")
    if plan.has_draws and any(s.down + s.up for s in plan.streets[1:]):
        raise refuse(settings, "streets", "in a draw game, deal the players' cards on street 1")
    deck = int(rules.deck).bit_count()
    fixed = plan.board_cards + shared + int(rules.max_discards)
    max_seats = max(deck - fixed, 0) // (plan.hole_cards - shared)
    if settings.seats > max_seats:
        draw = " and leave enough for a draw" if plan.has_draws else ""
        reason = f"{deck} cards can serve at most {max_seats} in {plan.name}{draw}"
        raise refuse(settings, "seats", reason)


def _check_settings_apply(settings: Settings, variants: list[Variant]) -> None:
    """Refuse any setting that none of the games would use."""
    plans = [variant.plan for variant in variants]
    blinds = {variant.blinds for variant in variants}
    custom = any(plan.name == "custom" for plan in plans)
    needs = {
        **dict.fromkeys(DRAW_SETTINGS, (any(p.has_draws for p in plans), "a draw game")),
        **dict.fromkeys(
            ("streets", "ranking", "low_ranking", "use_hole"), (custom, 'game = "custom"')
        ),
        **dict.fromkeys(("straddle", "big_blind_ante"), ("standard" in blinds, "standard blinds")),
        "blinds": (settings.blinds in blinds, "a game with blinds: this one has antes"),
        "trips_beat_straight": (any(p.deck == 36 for p in plans), "a 36-card deck"),
        "small_raises": (any(p.betting == "spread-limit" for p in plans), "spread-limit betting"),
    }
    for key, (applies, what) in needs.items():
        if changed(settings, key) and not applies:
            raise refuse(settings, key, f"needs {what}")
    if changed(settings, "first_raise") and "blind-opening" not in blinds:
        raise refuse(settings, "first_raise", 'needs blinds = "blind-opening"')
    if settings.nobody_opens == "redeal" and "none" not in blinds:
        raise refuse(settings, "nobody_opens", 'needs blinds = "none": a blind opens the pot')
    if changed(settings, "openers"):
        if any(plan.has_draws and plan.ranking != "high" for plan in plans):
            raise refuse(settings, "openers", "needs a game that is played for high")
        if not blinds & {"none", "blind-opening"}:
            raise refuse(settings, "openers", 'needs blinds = "none": a blind opens the pot')
