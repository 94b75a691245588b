"""The records of an environment. An `EnvState` is one block without pointers, like a `Tournament`.

An episode is one tournament, seen by its learners. They take any number of its seats.
"""

from typing import Annotated

from arena.bot.records import Array, Int8, Int16, Record, Span
from arena.bot.view_record import MAX_BOARD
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

NO_CARD = -1
BY_DEPTH = -1  # in the place of a level: the one at which the tournament's chips are that deep


# What a step led to, by episode and then by account: rewards, and the places and prizes of those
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
    reward_pending: bool  # the accounts have been booked since the last report
    round_ended: bool  # and not just opened
    hand_over: bool  # the last step gave the rewards of a round
    replaced: bool  # the last step ended the episode before this one
    reported: bool  # the last step gave rewards or places
    has_results: bool  # the last step ended a round, and what the tables saw of it is kept
    card_key: Key
    bot_key: Key
    number: int  # of the next tournament. It tells apart the events of different episodes.
    deal: int  # likewise: which of its seed's tournaments it is


class StartRecord(Record):
    """How one environment's episodes start. See `arena.envs.starts.Start`."""

    deal_step: int  # from one of its tournaments to the next
    stacks_given: bool
    in_order: bool  # the learners have the first ids, and at one table an id is a seat
    button: int  # the player who starts with it, or NOBODY
    first_level: int
    last_level: int
    fewest_players: int
    most_players: int  # 0: the stacks are not drawn
    shallowest: float  # the average stack, in big blinds
    deepest: float  # 0: the tournament's own chips are shared out
    cards_given: bool
    board_count: int
    board: Annotated[Array[Int8], MAX_BOARD]


class LearnerAccount(Record):
    """One player's standing. A reward is the change in worth."""

    worth: float
    reported: float
    equity: float  # ICM equity in money, if the rewards have needed just that; or else UNKNOWN
    bought: int  # chips from rebuys and add-ons
    gone: bool  # its finish has been reported


class EnvState(Record):
    """The options that a group of episodes share, and the state of each."""

    learners: int  # in each episode
    accounts_each: int  # a lone learner has the only account; otherwise every player has one
    reward: int
    buy_in: int  # cents
    house_decides: bool  # whether a learner takes a rebuy or an add-on
    buys: bool  # the answer, if the house does not
    strict: bool
    plays_out: bool  # go on after the learner busts, for opponents that want to hear the end
    one_hand: bool
    restart: int  # when the kernel puts a new episode in the place of one that has ended
    slot_size: int  # bytes from one episode's tournament to the next one's
    result_rows: int  # for each episode; 0 unless the results of hands are kept
    most_shown: int  # cards in a row
    plan: Plan
    starts: Span
    stacks: Span  # at the start: by episode, then by player
    holes: Span  # likewise, the hole cards that are given
    opponents: Span  # numbers of bots
    pool: Span
    pool_odds: Span  # of drawing each bot or an earlier one; empty if all are as likely
    episodes: Span
    accounts: Span  # by episode, then by player
    codes: Span  # these two are by episode, then by action
    masks: Span
    seating: Span  # these four are for `hand_results`
    won: Span
    shown: Span
    boards: Span
    skipped: Span  # episodes without a decision, and their rewards by account, yet to be reported
    skipped_rewards: Span


starts_of = span_reader(EnvState, "starts", StartRecord)
stacks_of = span_reader(EnvState, "stacks", int)
holes_of = span_reader(EnvState, "holes", int)
opponents_of = span_reader(EnvState, "opponents", int)
pool_of = span_reader(EnvState, "pool", int)
pool_odds_of = span_reader(EnvState, "pool_odds", float)
episodes_of = span_reader(EnvState, "episodes", Episode)
accounts_of = span_reader(EnvState, "accounts", LearnerAccount)
codes_of = span_reader(EnvState, "codes", int)
masks_of = span_reader(EnvState, "masks", bool)
seating_of = span_reader(EnvState, "seating", int)
won_of = span_reader(EnvState, "won", int)
shown_of = span_reader(EnvState, "shown", Int8)
boards_of = span_reader(EnvState, "boards", Int8)


@kernel(inline=True)
def account_of(env_state: EnvState, env: int, player: int) -> LearnerAccount:
    return accounts_of(env_state)[
        env * env_state.accounts_each + player - episodes_of(env_state)[env].first_learner
    ]
