"""Every argument of every public function refuses a value of the wrong type with an InputError."""

import inspect
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import arena
from arena import envs, helpers

# A right value for each argument that has no default, and for those that make a function do work.
NEEDED = {
    "a": "tag",
    "b": "rock",
    "bot": "tag",
    "grid": {"open": [0, 1]},
    "hands": ["AsKs", "QQ"],
    "stacks": [10, 20],
    "payouts": [1],
    "result": "folder",
    "path": "policy.npz",
    "out": "imported",
    "hole": "AsKs",
    "paths": "hands.phh",
    "view": object.__new__(arena.View),  # never read, since another argument is refused first
}
WRONG = [object(), b"bytes", 2j, [object()], {3: 4}]
NUMBERS = {"total": 50, "fraction": 0.5, "seat": 0, "width": 0.2, "rank": 1, "suit": 1}
NUMBERS |= {"hands": "22+", "samples": 10}


def functions_of(module):
    values = [getattr(module, name) for name in module.__all__]
    return [value for value in values if inspect.isfunction(value)]


def name_of(function):
    return function.__qualname__


def calls_with_one_wrong(function, wrong):
    """Yield each argument's name, and a call in which only that argument is wrong."""
    parameters = inspect.signature(function).parameters
    right = {key: NEEDED.get(key) for key, p in parameters.items() if p.default is p.empty}
    right = {key: value for key, value in right.items() if key in NEEDED}
    for key, parameter in parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            yield key, lambda: function(*right.values(), wrong)
        elif parameter.kind is parameter.POSITIONAL_ONLY:
            yield key, lambda: function(wrong)
        elif parameter.kind is not parameter.VAR_KEYWORD:
            yield key, lambda key=key: function(**right | {key: wrong})


ENVIRONMENTS = [envs.SelfPlay, envs.TournamentEnv, envs.TournamentVectorEnv, envs.Layout.of]


@pytest.mark.parametrize(
    "function", [*functions_of(arena), *functions_of(envs), *ENVIRONMENTS], ids=name_of
)
def test_each_argument_refuses_each_wrong_type(function):
    for wrong in WRONG:
        for key, call in calls_with_one_wrong(function, wrong):
            with pytest.raises(arena.InputError) as caught:
                call()
            assert str(caught.value).startswith(f"{key} = "), (key, wrong)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("function", "keys"),
    [
        (lambda **more: arena.run(**more), ["move_time", "memory", "max_faults", "output"]),
        (lambda **more: arena.compiled(**more), ["nerve"]),
        (lambda **more: envs.env(**more), ["settings", "reward", "bet_sizes", "layout", "isolate"]),
    ],
)
def test_further_keywords_refuse_wrong_types(function, keys):
    for key in keys:
        for wrong in WRONG:
            with pytest.raises(arena.InputError):
                function(**{key: wrong})


@pytest.mark.slow
def test_helpers_refuse_wrong_types():
    views = []

    class Watcher(arena.Agent):
        def act(self, view):
            views.append(view)
            return arena.Action.all_in()

    arena.run(Watcher, "hyper6", tournaments=1, workers=1, out=False, progress=False)
    for function in functions_of(helpers):
        names = list(inspect.signature(function).parameters)
        right = [views[0], *(NUMBERS[name] for name in names[1:])]
        for place, name in enumerate(names):
            for wrong in (*WRONG, None):
                with pytest.raises(arena.InputError, match=f"^{name} = "):
                    function(*right[:place], wrong, *right[place + 1 :])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: arena.run(resume="no"), "resume = 'no': must be True or False$"),
        (lambda: arena.run(out=True), "out = True: must be text, a path, False or None$"),
        (lambda: arena.run(tournaments=[5]), "must be a whole number, text or None$"),
        (lambda: arena.equity(["AA", 5]), "must be a list in which each item is text$"),
        (lambda: arena.equity(["AA", "KK"], seed=1.5), "seed = 1.5: must be a whole number,"),
        (lambda: arena.verify(5), "must be text, a path or a list of those$"),
    ],
)
def test_the_message_says_what_is_allowed(call, message):
    with pytest.raises(arena.InputError, match=message):
        call()


def test_what_programs_pass_for_numbers_lists_and_flags_is_still_taken():
    expected = arena.icm([30, 10], [1.0])
    assert arena.icm(np.array([30, 10]), (prize for prize in [1])) == expected
    assert arena.icm([np.int32(30), Fraction(10)], range(1, 2)) == expected
    options = {"tournaments": 2.0, "seed": np.int64(1), "stats": np.False_, "progress": 0}
    assert arena.run("call", "hyper6", out=False, workers="1", **options).tournaments == 2
    flop = [arena.Card.parse("2c"), "7d", "Jh"]
    assert arena.equity(("AA", "KK"), flop) == arena.equity(["AA", "KK"], "2c7dJh")
    assert callable(arena.compiled(bluffs=True, nerve=1, hands="TT+"))
    assert pickle.loads(pickle.dumps(arena.icm)) is arena.icm


def test_none_digits_and_arrays_of_one_number_are_still_taken():
    def sampled(seed):
        return arena.equity(["AA", "KK"], samples=50, seed=seed)

    assert sampled(None) == sampled(0) != sampled(7) == sampled("7") == sampled(np.array(7))
    options = {"tournaments": 40, "workers": 1, "progress": False}
    result = arena.run("call", "hyper6", seed=np.array(3), first=None, **options)
    assert result.seed == 3 and arena.bankroll(result, None).buy_ins == 100


def test_a_helper_takes_any_number_as_it_does_in_a_compiled_bot():
    view = arena.HandState("sng6")
    while view.to_act == arena.CHANCE:
        view.apply(view.actions()[0])
    view = view.view(view.to_act)
    assert helpers.bet_pot(view, np.array(0.5)) == helpers.bet_pot(view, 0.5)
    assert helpers.bet_pot(view, True) == helpers.bet_pot(view, 1.0)
    assert helpers.sampled_equity(view, 100 / 3) == helpers.sampled_equity(view, 33)


@pytest.mark.parametrize(
    "call",
    [
        lambda none: arena.run(none),
        lambda none: arena.league(none, settings={"agents": ["tag", "rock"]}),
        lambda none: arena.compare("tag", "rock", field=none),
        lambda none: arena.sweep("tag", {"open": [0, 1]}, field=none),
        lambda none: arena.play(none),
        lambda none: envs.TournamentEnv(opponents=none),
        lambda none: pytest.importorskip("torch") and arena.train(none),
        lambda none: pytest.importorskip("torch") and arena.train("tag", evaluate=none),
    ],
)
def test_an_empty_list_of_bots_is_refused(call):
    for none in ([], (), Path().glob("*.py")):
        with pytest.raises(arena.InputError, match="there are 0 bots"):
            call(none)
    assert not Path("results").exists()


def test_the_command_without_bots_plays_the_house_line_up(command):
    assert "pushfold" in command("run", "--config", "hyper6", "--tournaments", 6).stdout
