"""What `train` and `exploit` share."""

from typing import Annotated, Any

import typer

from arena.cli.options import LIMITS, text_option


def _option(metavar: str, what: str) -> Any:
    return typer.Option(metavar=metavar, help=what)


Config = Annotated[str | None, _option("NAME|FILE", "A preset or a TOML file (sng6).")]
Workers = Annotated[str | None, _option("N", "Threads. By default, one for each core, up to 8.")]
Device = Annotated[
    str | None, _option("NAME", "cpu, cuda or mps. By default, a GPU if there is one.")
]
Resume = Annotated[bool, typer.Option("--resume", help="Go on from the last checkpoint in --out.")]
TensorBoard = Annotated[
    bool, typer.Option("--tensorboard", help="Also write the learning curve as TensorBoard logs.")
]
_HYPERPARAMETERS = {
    "steps": ("N", "The decisions to learn from."),
    "start": ("POLICY", "Go on from this policy, such as champion."),
    "hidden": ("N,N", "The widths of the hidden layers."),
    "layout": ("1|2|JSON", "The observation's version, or all of a layout's fields."),
    "bet_sizes": ("X,X", "The raises on offer, as fractions of the pot."),
    "reward": ("icm|prize|chips", "What the policy is paid."),
    "all_ins": ("expected|dealt", "Pay an all-in at its expectation, or as the cards fell."),
    "win_bonus": ("X", "The share that is added to a positive reward."),
    "credit": ("hand|tournament", "How far ahead a decision's rewards count."),
    "trace": ("X", "The share of the next decision's advantage that counts (GAE's lambda)."),
    "trace_across_hands": ("X", "Likewise, when that decision is in a later hand."),
    "envs": ("N", "Tournaments at once."),
    "horizon": ("N", "Steps of each tournament in a batch."),
    "epochs": ("N", "Passes over each batch."),
    "minibatch": ("N", "The most decisions in one step of the optimiser."),
    "optimiser": ("adam|muon", "What steps the hidden layers."),
    "weight_decay": ("X", "How fast weights shrink, as a multiple of the learning rate."),
    "learning_rate": ("X", "At the start; it falls to nothing."),
    "warm_up": ("X", "The share of training over which the learning rate first rises."),
    "clip": ("X", "PPO's limit on the change in an action's probability."),
    "street_weight": ("X", "How much more a decision counts with each street."),
    "value_weight": ("X", "The weight of the critic's loss."),
    "max_gradient": ("X", "The length to which a longer gradient is cut."),
    "entropy": ("X", "The reward for exploring, at the start."),
    "entropy_decay": ("X", "The share of that which is left at the end."),
    "average": ("X", "The share of training over which the saved weights are averaged."),
    "magnet": ("X", "The pull towards an average of the policy."),
    "magnet_average": ("X", "The share of training that the magnet averages, if not --average."),
    "odd_bets": ("X", "The share of raises that are given a random size."),
    "scripted_hands": ("X", "The share of hands in which some seats limp, call or raise blindly."),
    "bluffed_hands": ("X", "The share of hands in which one seat calls and then bluffs."),
}
KEYWORDS = {**{key: text_option(*words) for key, words in _HYPERPARAMETERS.items()}, **LIMITS}
