"""Finding the spot in which two bots first act differently on the same deal.

Until then their tournaments are the same, so any difference in their results starts there.
"""

import numpy as np
from numpy.typing import NDArray

from arena.tournament.buckets import DEPTHS, POSITIONS, STAGES
from arena.tournament.stats.decisions import OFFER

# Every way of splitting ends with two more buckets: for an answer to an offer of chips, and for a
# deal on which the bots never differed. Results differ on such a deal only if a bot in the field
# does not repeat its play.
BUYING, NO_DIVERGENCE = -2, -1
BUCKETS = {
    key: (*labels, "buying chips", "same play")
    for key, labels in (("stage", STAGES), ("depth", DEPTHS), ("position", POSITIONS))
}


def first_divergences(
    decisions: NDArray[np.void], numbers: range, set_size: int
) -> NDArray[np.int8]:
    """Return where each tournament's bot first acted differently from the first bot on that deal.

    `decisions` are `Decision` records, in the order of play within each tournament. Each `set_size`
    of the tournaments in `numbers` share a deal. The result has a row for each tournament, and an
    index into each of `BUCKETS`.
    """
    decisions = decisions.take(np.argsort(decisions["tournament"], kind="stable"))
    tournaments = decisions["tournament"] - numbers.start
    counts = np.bincount(tournaments, minlength=len(numbers))
    starts = np.cumsum(counts) - counts
    # Pair each decision with the one that the first bot made after as many earlier decisions.
    turns = np.arange(len(decisions)) - starts[tournaments]
    baselines = tournaments - tournaments % set_size
    paired = np.flatnonzero((tournaments != baselines) & (turns < counts[baselines]))
    theirs, ours = decisions.take(paired), decisions.take(starts[baselines[paired]] + turns[paired])
    same_moment = (theirs["hand"] == ours["hand"]) & (theirs["moves"] == ours["moves"])
    same_action = (theirs["kind"] == ours["kind"]) & (theirs["amount"] == ours["amount"])
    unlike = np.flatnonzero(~(same_moment & same_action))
    first = unlike[np.unique(theirs["tournament"][unlike], return_index=True)[1]]
    found = theirs[first[same_moment[first]]]  # at different moments, the field had diverged

    spots = np.full((len(numbers), len(BUCKETS)), NO_DIVERGENCE, np.int8)
    for column, key in enumerate(BUCKETS):
        buckets = np.where(found["kind"] == OFFER, BUYING, found[key])
        spots[found["tournament"] - numbers.start, column] = buckets
    return spots
