"""The parts of Numba that `arena.jit` overrides. Numba would ignore one that it had renamed."""

import ast
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from numba.core.compiler import Flags

import arena
from arena.bot.records import Array, new
from arena.bot.view_record import GAMES, ViewRecord
from arena.jit import bot_compiler, cache, compiled_action, compiled_view, compiler
from arena.jit.bots import compile_bot
from arena.jit.decorator import dispatcher_for, kernel
from arena.jit.dependencies import compiled_forms


def run_a_kernel():
    @kernel
    def double(numbers: Array[int]) -> None:
        numbers[1] = 2 * numbers[0]

    @kernel
    def caller(numbers: Array[int]) -> int:
        double(numbers)
        return numbers[1]

    assert caller(np.array([3, 0])) == 6
    return compiled_forms[caller]


def run_a_bot():
    def bot(view, params, memory):
        return arena.Action.raise_to(len(view.stacks) if view.game == "razz" else 0)

    view, params = new(ViewRecord), np.zeros(1, [("_", "i8")])
    view.game, view.seats = GAMES.index("razz"), 3
    act = dispatcher_for(bot, compile_bot(bot, params.dtype))
    assert arena.Action(act(view, params[0], np.zeros(1))) == arena.Action.raise_to(3)


@pytest.fixture(autouse=True)
def _with_an_empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "folders", lambda: ([tmp_path], tmp_path))
    monkeypatch.setattr("arena.jit.bots._compiled", {})


@pytest.mark.parametrize(
    ("ours", "hook", "work"),
    [
        (compiler.InlinedLibrary, "_optimize_final_module", run_a_kernel),
        (compiler.InlinedLibrary, "_finalize_final_module", run_a_kernel),
        (compiler.LinkedLibrary, "_optimize_final_module", run_a_kernel),
        (compiler.KernelCompiler, "define_pipelines", run_a_kernel),
        (compiler._Lower, "lower_getitem", run_a_kernel),
        (compiler._Lower, "lower_setitem", run_a_kernel),
        (bot_compiler.BotLower, "lower_binop", run_a_bot),
        (bot_compiler.RefuseDifferences, "match", run_a_bot),
        (compiled_view.ReadAsPythonDoes, "apply", run_a_bot),
        (compiled_action.ActionAttributes, "generic_resolve", run_a_bot),
    ],
)
def test_an_overridden_hook_exists_and_is_called(ours, hook, work):
    assert hasattr(ours.__base__, hook)
    with mock.patch.object(ours, hook, autospec=True, side_effect=vars(ours)[hook]) as spy:
        work()
    assert spy.called


def test_the_flags_that_we_set_exist():
    others = {"no_cfunc_wrapper", "no_cpython_wrapper", "no_compile", "error_model", "release_gil"}
    assert {*run_a_kernel().flags, *others, "boundscheck"} <= set(Flags.options)


def test_compiled_code_comes_back_from_its_file():
    compiled = run_a_kernel()
    assert cache.load(compiled.name, compiled.key).entry_point(np.array([4, 0])) == 8


def test_no_other_package_uses_a_private_name_of_jit():
    package = Path(arena.__file__).parent
    for path in set(package.rglob("*.py")) - set(package.glob("jit/*.py")):
        if "arena.jit" in (source := path.read_text(encoding="utf-8")):
            nodes = list(ast.walk(ast.parse(source)))
            imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
            names = [name for node in imports if "arena.jit" in node.module for name in node.names]
            local = {name.asname or name.name for name in names}
            used = [name.name for name in names] + [
                node.attr
                for node in nodes
                if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in local
            ]
            assert not [name for name in used if name.startswith("_")], path
