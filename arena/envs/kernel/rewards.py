"""What each learner is worth after each round. Rewards are the changes, so they add up.

An entry's all-in luck is 0 unless all-ins are paid at their expectation. It is then in chips for
the chips reward, and in cents for the others.
"""

from arena.encoding.numbers import UNKNOWN
from arena.envs.kernel.state import (
    CHIPS,
    ICM,
    EnvState,
    LearnerAccount,
    Report,
    account_of,
    episodes_of,
)
from arena.jit.decorator import kernel
from arena.tournament.field_equity import value_entries
from arena.tournament.state import Entry, Setup, Tournament, entries_of, equities_of


@kernel
def chips_won(setup: Setup, entry: Entry, account: LearnerAccount) -> float:
    """Return a learner's chips in starting stacks, with what a cash game has booked as money."""
    cashed = (entry.prize - entry.paid) // 100 if setup.cash else 0
    return (entry.stack + cashed - account.bought - entry.all_in_luck) / setup.stack


@kernel
def book_round(
    setup: Setup, env_state: EnvState, tournament: Tournament, env: int, opening: bool
) -> None:
    """Update each learner's worth between hands. A prize reward needs ICM only at the opening."""
    episode = episodes_of(env_state)[env]
    valued = env_state.reward == ICM or (opening and env_state.reward != CHIPS)
    only_icm = valued and setup.bounty == 0
    if valued:
        value_entries(setup, tournament)
    for player in range(episode.first_learner, episode.first_learner + env_state.accounts_each):
        account, entry = account_of(env_state, env, player), entries_of(tournament)[player]
        account.equity = equities_of(tournament)[player] / 100 if only_icm else UNKNOWN
        spent = entry.paid + entry.all_in_luck
        if env_state.reward == CHIPS:
            account.worth = chips_won(setup, entry, account)
        elif valued:  # for one who has finished, that is the prize
            account.worth = (equities_of(tournament)[player] - spent) / env_state.buy_in
        elif entry.place:
            account.worth = (entry.prize - spent) / env_state.buy_in
    # An opening has nothing to report, and the trainer takes any report for the end of a hand.
    episode.reward_pending = episode.round_ended = not opening


@kernel
def open_accounts(setup: Setup, env_state: EnvState, tournament: Tournament, env: int) -> None:
    first = episodes_of(env_state)[env].first_learner
    for player in range(first, first + env_state.accounts_each):
        account_of(env_state, env, player).bought = 0
    book_round(setup, env_state, tournament, env, True)
    for player in range(first, first + env_state.accounts_each):
        account = account_of(env_state, env, player)
        account.reported, account.gone = account.worth, entries_of(tournament)[player].place > 0


@kernel
def report(env_state: EnvState, tournament: Tournament, env: int, step_output: Report) -> None:
    """Give each learner its reward, and its place and prize if it has just finished."""
    episode = episodes_of(env_state)[env]
    rewards, places, prizes = step_output
    for i in range(env_state.accounts_each):
        player, row = episode.first_learner + i, env * env_state.accounts_each + i
        account, entry = account_of(env_state, env, player), entries_of(tournament)[player]
        rewards[row], account.reported = account.worth - account.reported, account.worth
        if entry.place and not account.gone:
            places[row], prizes[row], account.gone = entry.place, entry.prize / 100, True
    episode.reward_pending, episode.reported = False, True
    episode.hand_over, episode.round_ended = episode.round_ended, False
