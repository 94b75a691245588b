"""The records of an environment. An `EnvState` is one block without pointers, like a `Tournament`.

An episode is one tournament, seen by its learners: either one player, or all of them.
"""

from arena.bot.records import Array, Int8, Int16, Record, Span
from arena.cards.streams import Key
from arena.encoding.plan import Plan
from arena.jit.decorator import kernel
from arena.jit.intrinsics import span_reader

LEARNER = 0  # its number among the bots

REWARDS = ("prize", "icm", "chips")
PRIZE, ICM, CHIPS = range(3)

# RUNNING: the kernel has more to play. TURN: a learner must act. ENDED: play is over, but that is
# reported only by a step, even if no learner has had a decision. OVER: it has been reported.
OVER, RUNNING, TURN, ENDED = range(4)

NEVER, SAME_STEP, NEXT_STEP = range(3)


# What a step led to, by episode and then by learner: rewards, and the places and prizes of those
# who have just finished. They start as zeros.
Report = tuple[Array[float], Array[int], Array[float]]


class Episode(Record):
    """One environment's progress through its episode. It is kept within one cache line."""

    state: Int8
    player: Int16  # the learner to act
    table: Int16
    first_learner: Int16  # their ids follow on from this one
    stepped: bool
    illegal: bool  # the last action was not allowed
    reward_pending: bool  # a round has ended since the last report
    replaced: bool  # the last step ended the episode before this one
    reported: bool  # the last step gave rewards or places
    card_key: Key
    bot_key: Key
    number: int  # of the next tournament. It tells apart the events of different episodes.
    deal: int  # likewise: which of its seed's tournaments it is


class LearnerAccount(Record):
    """One learner's standing. A reward is the change in worth."""

    worth: float
    reported: float
    equity: float  # ICM equity in money, if the rewards have needed just that; or else UNKNOWN
    bought: int  # chips from rebuys and add-ons
    discarded: int  # cards thrown away in this hand
    gone: bool  # its finish has been reported


class EnvState(Record):
    """The options that a group of episodes share, and the state of each."""

    learners: int  # in each episode
    reward: int
    buy_in: int  # cents
    house_decides: bool  # whether a learner takes a rebuy or an add-on
    buys: bool  # the answer, if the house does not
    strict: bool
    plays_out: bool  # go on after the learner busts, for opponents that want to hear the end
    one_hand: bool
    restart: int  # when the kernel puts a new episode in the place of one that has ended
    slot_size: int  # bytes from one episode's tournament to the next one's
    deal_step: int  # from one of an episode's tournaments to its next
    level: int  # at the start
    stacks_given: bool
    button: int  # the player who starts with it, or NOBODY
    plan: Plan
    stacks: Span
    opponents: Span  # numbers of bots
    pool: Span
    episodes: Span
    accounts: Span  # by episode, then by learner
    codes: Span  # these two are by episode, then by action
    masks: Span


stacks_of = span_reader(EnvState, "stacks", int)
opponents_of = span_reader(EnvState, "opponents", int)
pool_of = span_reader(EnvState, "pool", int)
episodes_of = span_reader(EnvState, "episodes", Episode)
accounts_of = span_reader(EnvState, "accounts", LearnerAccount)
codes_of = span_reader(EnvState, "codes", int)
masks_of = span_reader(EnvState, "masks", bool)


@kernel(inline=True)
def account_of(env_state: EnvState, env: int, player: int) -> LearnerAccount:
    return accounts_of(env_state)[
        env * env_state.learners + player - episodes_of(env_state)[env].first_learner
    ]
