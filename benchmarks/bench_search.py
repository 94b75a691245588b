"""`HandState`, CFR+ and exact exploitability on Leduc hold'em, beside OpenSpiel's own Leduc."""

import random
from collections.abc import Iterator

import pyspiel
from harness import Figure, rates_in_turns, ratio

import arena
from arena.search.equilibrium import cfr_plus
from arena.search.game_tree import game_tree

HANDS, ITERATIONS = 200, 200


def figures() -> Iterator[Figure]:
    game, choice = pyspiel.load_game("leduc_poker"), random.Random(0).choice

    def our_walks() -> int:
        for _ in range(HANDS):
            state = arena.HandState("leduc")
            while state.to_act is not None:
                state.apply(choice(state.actions()))
            state.payoffs()
        return HANDS

    def their_walks() -> int:
        for _ in range(HANDS):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(choice(state.legal_actions()))
            state.returns()
        return HANDS

    ours, theirs = rates_in_turns(our_walks, their_walks)
    yield ratio("Random hands of Leduc from Python", ours, "OpenSpiel", theirs, 1 / 3)

    tree, solver = game_tree("leduc"), pyspiel.CFRPlusSolver(game)

    def our_iterations() -> int:
        cfr_plus(tree, ITERATIONS)
        return ITERATIONS

    def their_iteration() -> int:
        solver.evaluate_and_update_policy()
        return 1

    ours, theirs = rates_in_turns(our_iterations, their_iteration)
    yield ratio("Iterations of CFR+ on Leduc", ours, "OpenSpiel's C++", theirs, 50)
