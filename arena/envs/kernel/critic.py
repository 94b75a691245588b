"""The state that a centralised critic sees: an observation, and the cards that it hides."""

from arena.bot.records import Array, Float32
from arena.encoding.numbers import put_cards
from arena.encoding.plan import CARDS
from arena.engine.state import next_seat
from arena.envs.kernel.state import TURN, EnvState, episodes_of
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, count_bits, part
from arena.tournament.loop import Slots
from arena.tournament.state import tables_of


@kernel
def write_states(
    env_states: Array[EnvState], slots: Slots, observations: Array[Float32], states: Array[Float32]
) -> None:
    """Fill rows of zeros with each episode's observation, its board, and the hole cards of each
    player from the one to act to the left."""
    size, width = env_states[0].plan.size, len(states) // len(slots)
    for env in range(len(slots)):
        episode, state = episodes_of(env_states[0])[env], part(states, env * width, width)
        if episode.state != TURN:
            continue
        table = tables_of(slots[env])[episode.table]
        copy_bytes(state, part(observations, env * size, size), 4 * size)
        put_cards(state, size, table.hand.board)
        seat = table.hand.seat
        for player in range(count_bits(table.occupied)):
            put_cards(state, size + (1 + player) * CARDS, table.hand.hole[seat])
            seat = next_seat(table.occupied, seat)
