"""Write agents/nash.npy: a small network, fitted to the solver's ranges at random tables.

It needs PyTorch, and takes about seven minutes. `python benchmarks/run.py solve` measures the fit.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from arena.bot.records import new
from arena.bot.view_record import FOLDED, RAISED, ViewRecord
from arena.calculators.push_fold.all_ins import DEALT, HANDS
from arena.calculators.push_fold.game import Node, PushFoldGame
from arena.calculators.push_fold.table import PushFoldTable
from arena_agents.spots import FEATURES, describe  # type: ignore[import-not-found]

NETWORK = Path(__file__).parents[1] / "agents" / "nash.npy"
TABLES, SEED = 2000, 1
UNITS, PATTERNS = 48, 24
STEPS, BATCH = 24_000, 256
DEEPEST = 20  # big blinds: the effective stacks that are learnt
CLOSE = 0.1  # big blinds: a gain of this size is a clear choice
BIG_BLIND = 10_000  # chips

SEATS = {2: 0.24, 3: 0.27, 4: 0.22, 5: 0.12, 6: 0.08, 7: 0.03, 8: 0.02, 9: 0.02}
PAYOUTS = ([1], [65, 35], [65, 35], [50, 30, 20], [50, 30, 20], [40, 30, 20, 10], [1, 1], [1, 1, 1])


def random_table(rng: np.random.Generator) -> PushFoldTable:
    seats = rng.choice(list(SEATS), p=list(SEATS.values()))
    shares = rng.dirichlet(np.full(seats, rng.choice([1.5, 3, 6, 50])))
    stacks = np.maximum(shares * seats * np.exp(rng.uniform(np.log(3), np.log(25))), 0.3)
    payouts = PAYOUTS[rng.integers(len(PAYOUTS))][:seats]
    if rng.random() < 0.2:
        payouts = sorted(rng.integers(1, 100, rng.integers(1, seats + 1)).tolist(), reverse=True)
    kind = rng.choice(["none", "ante", "big blind ante"], p=[0.5, 0.35, 0.15])
    return PushFoldTable(
        stacks.round(2).tolist(),
        payouts if seats > 2 and payouts != [payouts[0]] * seats else None,
        small_blind=0.5 if rng.random() < 0.9 else round(rng.uniform(0, 0.7), 2),
        ante=round(rng.uniform(0.03, 0.25), 2) * (kind == "ante"),
        big_blind_ante=float(rng.choice([0.125, 0.25, 1, 1]) * (kind == "big blind ante")),
    )


def view_at(table: PushFoldTable, node: Node) -> Any:
    """As much of the view as `nash` reads there, but for its cards."""
    view: Any = new(ViewRecord)
    view.seat, view.big_blind, view.tables_left = node.seat, BIG_BLIND, 1
    view.seats = view.players_left = table.seats
    view.paid_places = len(table.payouts or ())
    view.payouts[: view.paid_places] = table.payouts or ()
    view.average_stack = BIG_BLIND * np.mean(table.stacks)
    for seat, stack in enumerate(table.stacks):
        paid = table.stakes[seat] if seat in node.all_in else table.posted[seat]
        view.starting_stacks[seat] = round(BIG_BLIND * stack)
        view.stacks[seat] = round(BIG_BLIND * (table.stakes[seat] - paid))
        view.bets[seat] = round(BIG_BLIND * max(paid - table.ante, 0))
        view.folded[seat] = seat < node.seat and seat not in node.all_in
        view.live |= (not view.folded[seat]) << seat
        if seat < node.seat and seat not in table.blinded_in:
            move = view.history[view.history_length]
            move["seat"], move["kind"] = seat, FOLDED if view.folded[seat] else RAISED
            view.history_length += 1
    view.pot = view.starting_stacks.sum() - view.stacks.sum()
    view.stack = view.stacks[node.seat]
    view.to_call = min(max(*view.bets, BIG_BLIND) - view.bets[node.seat], view.stack)
    return view


def short_spots(table: PushFoldTable) -> Iterator[tuple[Node, Any, float]]:
    """Each short spot, each hand's gain there in big blinds, and how often it comes up."""
    game, chips = PushFoldGame(table), sum(table.stacks)
    review = game.equilibrium(tolerance=0.002 / chips)[1]
    for number in game.choices:
        node, chance = game.nodes[number], review.chances[number].sum()
        rivals = [table.stakes[s] for s in (*node.all_in, *range(node.seat + 1, table.seats))]
        if chance > 1e-4 and min(table.stakes[node.seat], max(rivals)) <= DEEPEST:
            yield node, review.gains[number] * chips, chance


def lesson(table: PushFoldTable, node: Node, gains: Any, chance: float) -> Any:
    features = np.zeros(FEATURES)
    describe(view_at(table, node), features)
    weight = chance**0.5 / table.seats  # rare spots must be learnt too, and short tables best
    return np.array([*features, *gains, weight], np.float32)


def fit(rows: Any) -> Any:
    import torch

    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    features, gains = torch.tensor(rows[:, :FEATURES]), torch.tensor(rows[:, FEATURES:-1])
    targets, often = torch.sigmoid(gains / CLOSE), torch.tensor(rows[:, -1])
    sizes = (FEATURES, UNITS), (UNITS, PATTERNS), (PATTERNS, len(HANDS))
    first, second, by_hand = (torch.nn.Linear(*size) for size in sizes)
    network = torch.nn.Sequential(first, torch.nn.ReLU(), second, torch.nn.ReLU(), by_hand)
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=STEPS)
    loss = torch.nn.BCEWithLogitsLoss(torch.tensor(DEALT * len(HANDS)))
    for batch in torch.multinomial(often, STEPS * BATCH, replacement=True).view(STEPS, BATCH):
        optimiser.zero_grad()
        loss(network(features[batch]), targets[batch]).backward()
        optimiser.step()
        schedule.step()
    layers = {
        name: torch.column_stack([layer.weight, layer.bias]).detach().numpy()
        for name, layer in {"first": first, "second": second, "by_hand": by_hand}.items()
    }
    fields = [(name, "<f4", weights.shape) for name, weights in layers.items()]
    return np.array(tuple(layers.values()), fields)


def main() -> None:
    rng = np.random.default_rng(SEED)
    tables = [random_table(rng) for _ in range(TABLES)]
    rows = np.array([lesson(table, *spot) for table in tables for spot in short_spots(table)])
    np.save(NETWORK, fit(rows))


if __name__ == "__main__":
    main()
