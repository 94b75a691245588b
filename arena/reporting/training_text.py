"""The sentences on a training run that the terminal and the page share."""

from arena.training.result import TrainResult, break_even

ONE_SEED = "This is one seed's result. Its interval covers the cards, but not another training run."
TRENDS = {
    "rising": "Its curve was still rising, so more --steps would win more.",
    "level": "Its curve had levelled off.",
    "unclear": "Its curve is too short or too noisy to say whether it had levelled off.",
}


def attack_verdict(result: TrainResult) -> str:
    """Say whether the best of the simple attacks made a profit."""
    best = result.attacks[0]
    if best.low > break_even(result):
        return f"A simple attack beats {result.target}: {best.name}."
    return f"No simple attack was shown to beat {result.target}."


def response_verdict(result: TrainResult) -> str:
    """Say what the trained response's result shows, and how far it can be trusted."""
    assert result.result is not None
    shown = "The bot is at least that exploitable: a better response may exist."
    if result.result.low <= break_even(result):
        shown = "No weakness was shown, but more training may find one."
    return f"{shown} {TRENDS.get(result.trend or '', '')}".rstrip()
