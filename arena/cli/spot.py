from typing import Annotated

import typer

from arena.cli import options
from arena.errors import InputError, brief


def _by_position(flag: str, assignments: list[str] | None) -> dict[str, str]:
    ranges: dict[str, str] = {}
    for assignment in assignments or ():
        position, equals, hands = map(str.strip, assignment.partition("="))
        if not equals or position in ranges:
            raise InputError(
                f"{flag} {brief(assignment)}: must be POSITION=RANGE, such as BTN=40%, "
                "and once for each position"
            )
        ranges[position] = hands
    return ranges


def spot(
    stacks: Annotated[
        str,
        typer.Option(
            metavar="LIST",
            help="In order of play, big blind last: 3000,1500,4500 or 20bb,10bb,30bb.",
        ),
    ],
    hole: Annotated[str, typer.Option(metavar="CARDS", help="Your cards: AsJd, or AJo.")],
    actions: Annotated[
        str, typer.Option(metavar="LIST", help="All that came before your turn: 'all-in, fold'.")
    ] = "",
    board: Annotated[str, typer.Option(metavar="CARDS", help="After the flop: Kh7d2c.")] = "",
    up_cards: Annotated[
        str, typer.Option(metavar="LIST", help="In stud, each player's: 'Kh7d, 2c, 9sTs'.")
    ] = "",
    ranges: Annotated[
        list[str] | None,
        typer.Option("--range", metavar="POSITION=RANGE", help="What it holds. May be repeated."),
    ] = None,
    calls: Annotated[
        list[str] | None,
        typer.Option(metavar="POSITION=RANGE", help="What it calls an all-in with. Likewise."),
    ] = None,
    opponents: Annotated[
        str | None, typer.Option(metavar="BOT", help="How the others play (champion).")
    ] = None,
    hero: Annotated[
        str | None, typer.Option(metavar="BOT", help="How you play later in the hand (champion).")
    ] = None,
    sizes: Annotated[
        str | None, typer.Option(metavar="LIST", help="The raises to try: '2bb, 3x, pot'.")
    ] = None,
    level: Annotated[
        str | None, typer.Option(metavar="N", help="The config's blind level, from 1.")
    ] = None,
    blinds: Annotated[
        str | None, typer.Option(metavar="SB/BB[/ANTE]", help="Instead of a level: 100/200/25.")
    ] = None,
    payouts: Annotated[
        str | None, typer.Option(metavar="LIST", help="The prizes, if not the config's: 50,30,20.")
    ] = None,
    chips: Annotated[bool, typer.Option("--chips", help="Count chips, not prize money.")] = False,
    config: options.Config = "sng6",
    changes: options.Changes = None,
    samples: Annotated[
        str | None, typer.Option(metavar="N", help="More deals give narrower intervals.")
    ] = None,
    seed: Annotated[str, typer.Option(metavar="N", help="Decides the deals.")] = "0",
    as_json: options.Json = False,
) -> None:
    """Say what each action is worth in one spot, and which to take."""
    from arena.config.load import parse_changes
    from arena.reporting.terminal.spot import print_spot
    from arena.search.spot import spot

    with options.bots_print_to_stderr():
        result = spot(
            stacks,
            hole,
            actions,
            board=board,
            up_cards=up_cards,
            ranges=_by_position("--range", ranges),
            calls=_by_position("--calls", calls),
            opponents=opponents,
            hero=hero,
            sizes=sizes,
            config=config,
            settings=parse_changes(changes or ()),
            level=level,
            blinds=blinds,
            payouts=payouts,
            unit="chips" if chips else "icm",
            samples=samples,
            seed=seed,
        )
    options.print_json(result.to_dict()) if as_json else print_spot(result)
