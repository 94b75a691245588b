"""Builds a report's section on faults, in which each one links to its decision in the replayer."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.jobs.results.reader import ResultFolder
from arena.reporting.html.page import Block, Code, counted
from arena.reporting.html.replayer import hand_link
from arena.reporting.result_tables import Bots, fault_tables
from arena.reporting.table import Cell, Column, Table, number_column, prose_column, text_column
from arena.review.highlights import fault_highlight
from arena.review.replay import TournamentReplay
from arena.seats.fault_log import Fault

IN_FULL = 3  # of each bot's faults
MAX_LENGTH = 4000  # characters, of each part of a fault that is given in full
MAX_SUMMARY = 160  # characters


class _Located(NamedTuple):
    """A fault, and its place in the replayer if its hand is there."""

    fault: Fault
    table: int | None = None
    seat: int | None = None
    link: str = ""


def _locate(fault: Fault, told: TournamentReplay | None) -> _Located:
    found = told and fault_highlight(fault, told.hands, [player.bot for player in told.players])
    if not told or not found:
        return _Located(fault)
    hand = told.hands[found.hand]
    link = hand_link(told.tournament, hand, found.player, found.step or 0)
    return _Located(fault, hand.table, hand.seats[hand.players.index(found.player)], link)


def _in_full(located: _Located) -> Code:
    fault = located.fault
    hand = f", hand {fault.hand}" if fault.hand else ""
    title = f"{fault.bot}: {fault.kind} in tournament {fault.tournament}{hand}"
    parts = [fault.detail, fault.view and f"It saw {fault.view}"]
    parts += [f"Its standard error ends:\n{fault.stderr}"] * bool(fault.stderr)
    text = "\n\n".join(part[-MAX_LENGTH:] for part in parts if part)
    return Code(title, text, folded=True, link=located.link)


def _list(bot: str, faults: list[_Located], folder: ResultFolder) -> Table:
    several_tables, in_detail = folder.structure.tables > 1, folder.shows_secrets_of(bot)
    hands = [
        Cell(f"Hand {each.fault.hand}" if each.fault.hand else "", each.fault.hand, link=each.link)
        for each in faults
    ]
    last_lines = [each.fault.detail.strip().rpartition("\n")[2][:MAX_SUMMARY] for each in faults]
    columns = [
        number_column("Tournament", [each.fault.tournament for each in faults], "d"),
        Column("Hand", hands),
        *[number_column("Table", [each.table for each in faults], "d")] * several_tables,
        number_column("Seat", [each.seat for each in faults], "d"),
        text_column("Kind", [each.fault.kind for each in faults]),
        *[prose_column("What happened", last_lines)] * in_detail,
    ]
    note = "A hand opens at the decision. A fault with no hand came before or after the play."
    if any(each.fault.hand and not each.link for each in faults):
        note += " A hand with no link is not in this page."
    return Table(f"{bot}: {counted(len(faults), 'logged fault')}", columns, note, folded=True)


def fault_blocks(
    folder: ResultFolder, bots: Bots, replays: Sequence[TournamentReplay]
) -> list[Block]:
    """Return the counts of faults, then each bot's first few in full and a list of all its own."""
    blocks: list[Block] = [*fault_tables(bots)]
    if not blocks:
        return ["No bot crashed, ran out of time or acted illegally."]
    if out := [bot.name for bot in bots if bot.name in folder.cannot_play]:
        reasons = prose_column("Why", [folder.cannot_play[name] for name in out])
        blocks.append(Table("Could not play", [text_column("Bot", out), reasons]))
    by_number, by_bot = {told.tournament: told for told in replays}, defaultdict(list)
    for fault in folder.faults:
        by_bot[fault.bot].append(_locate(fault, by_number.get(fault.tournament)))
    for bot, faults in by_bot.items():
        blocks += map(_in_full, faults[:IN_FULL] if folder.shows_secrets_of(bot) else ())
        blocks.append(_list(bot, faults, folder))
    return blocks
