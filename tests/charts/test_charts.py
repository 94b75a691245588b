"""Charts as bots: what they play, and that they go wherever a bot goes."""

import json
import pickle
from collections import Counter

import pytest

import arena
import arena.envs
from arena import Action, InputError
from arena.charts.situation import seat_positions, seats_named, situation_of
from arena.seats.isolation.load import load_entrants, packed, unpacked
from arena.seats.lineup.player import load_player

HEAD = "position,facing,min_bb,max_bb,hands,action\n"
EXAMPLE = (
    HEAD + 'BTN,nothing,15,25,"22+,A2s+,A8o+",raise 2bb\nBTN,nothing,15,25,,fold\n'
    'BB,all-in,,10,"22+,Ax",call\n'
)
QUIET = {"seed": 5, "workers": 1, "out": False, "progress": False}
CALLER = """
import arena

class Caller(arena.Agent):
    def act(self, view):
        return arena.Action.call()
"""


@pytest.fixture
def chart(tmp_path):
    def write(text, name="chart.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return write


def view_after(moves="", hole="AsJd", stacks=(400, 400, 400), config="sng6", **options):
    """Deal a hand at blinds of 10/20 with the button on seat 0, and play some moves."""

    def play(cards):
        state = arena.HandState(config, stacks=list(stacks), button=0, **options)
        for move in [*filter(None, moves.split(", ")), None]:
            while state.to_act == arena.CHANCE:
                free = [card for card in state.actions() if card not in wanted]
                state.apply(next(cards, None) or free[0])
            if move:
                state.apply(Action.parse(move, state.view(state.to_act)))
        return state.view(state.to_act)

    wanted = [arena.Card.parse(hole[:2]), arena.Card.parse(hole[2:])]
    for first in range(2 * len(stacks)):
        for second in range(first + 1, 2 * len(stacks)):
            order = {first: wanted[0], second: wanted[1]}
            view = play(map(order.get, range(2 * len(stacks))))
            if set(view.hole) == set(wanted):
                return view
    raise AssertionError


@pytest.mark.parametrize(
    ("moves", "stacks", "expected"),
    [
        ("", (400, 400, 400), ("BTN", "nothing", 20, 3)),
        ("call", (400, 300, 900), ("SB", "limp", 15, 3)),
        ("raise 40, fold", (400, 900, 900), ("BB", "raise", 20, 3)),
        ("raise 40, raise 120", (400, 400, 400), ("BB", "3-bet", 20, 3)),
        ("fold, all-in", (900, 160, 900), ("BB", "all-in", 8, 3)),
        ("raise 200", (900, 160, 900), ("SB", "all-in", 8, 3)),
        ("raise 40, fold, call", (400, 400, 400), ("BB", "nothing", 20, 3)),
        ("raise 40, fold, call, bet 40", (400, 400, 400), ("BTN", "raise", 20, 3)),
        ("", (400, 400), ("SB", "nothing", 20, 2)),
        ("", (400,) * 6, ("LJ", "nothing", 20, 6)),
    ],
)
def test_a_decision_is_described_in_a_players_words(moves, stacks, expected):
    assert situation_of(view_after(moves, stacks=stacks)) == expected


def test_positions_have_the_solvers_names_and_the_usual_others():
    nine = view_after(stacks=(400,) * 9, config="sng9")
    assert " ".join(seat_positions(nine).values()) == "BTN SB BB UTG UTG1 UTG2 LJ HJ CO"
    six = view_after(stacks=(400,) * 6)
    assert [seats_named(six, name) for name in ("UTG", "lojack", "MP", "UTG+1", "blinds")] == [
        *([3], [3], [4], [4]),
        [1, 2],
    ]
    assert seats_named(view_after(stacks=(400, 400)), "button") == [0]


def test_the_first_rule_that_fits_decides(chart):
    bot = arena.load_agent(chart(EXAMPLE) + ",base=allin")
    assert bot.strategy(view_after()) == {Action.raise_to(40): 1}
    assert bot.act(view_after(hole="Kd2c")) == Action.fold()
    assert bot.act(view_after(stacks=(520, 520, 520))) == Action.all_in()  # the base's
    assert bot.act(view_after("fold, all-in", "Ad2c", (900, 200, 900))) == Action.call()


@pytest.mark.parametrize("moves", ["", "raise 50", "raise 40, fold, call", "call, call"])
@pytest.mark.parametrize("size", ["raise 6bb", "3x", "pot", "bet 75%", "min-raise", "raise by 55"])
def test_sizes_are_those_that_people_type(chart, moves, size):
    view, bot = view_after(moves), arena.load_agent(chart(f"street,action\nany,{size}"))
    assert bot.act(view) == Action.parse(size, view)


def test_a_rule_never_makes_an_illegal_or_wasteful_move(chart):
    def act(action, moves):
        return arena.load_agent(chart(f"action\n{action}") + ",base=allin").act(view_after(moves))

    assert act("raise 2bb", "raise 100") == Action.raise_to(180)
    assert act("raise 50bb", "") == Action.raise_to(400)
    assert act("raise 3x", "all-in") == act("fold", "call, call") == Action.call()
    assert act("check", "raise 40") == act("base", "") == Action.all_in()


def test_weights_add_up_and_the_base_plays_what_is_left(chart):
    spec = chart("hands,action\nAJo:0.5,raise 3bb\nAJo:0.3,call\n") + ",base=allin"
    expected = {Action.raise_to(60): 0.5, Action.call(): 0.3, Action.all_in(): 0.2}
    assert arena.load_agent(spec).strategy(view_after()) == pytest.approx(expected)
    spec = chart("hands,action\nrandom:0.5,call\nrandom:0.3,fold\n") + ",base=allin"
    rules = arena.run([spec, "tag"], tournaments=300, **QUIET).agents[0].rules
    assert [rule.fired / rules[0].reached for rule in rules] == pytest.approx([0.5, 0.3], abs=0.02)


def test_a_chart_may_be_the_base_of_another(chart):
    lower = chart("hands,action\nAJo:0.5,call\n,fold\n", "lower.csv")
    bot = arena.load_agent(chart("hands,action\nAJo:0.5,all-in\n") + f",base={lower}")
    expected = {Action.all_in(): 0.5, Action.call(): 0.25, Action.fold(): 0.25}
    assert bot.strategy(view_after()) == pytest.approx(expected)


def test_a_rule_can_name_the_street_the_table_and_the_opponents(chart):
    text = (
        "street,players,against,action\n,,BTN+SB,all-in\n,3,BTN,call\nflop,,,bet 50%\n,4+,,fold\n"
    )
    bot = arena.load_agent(chart(text + "any,,,min-raise\n"))
    assert bot.act(view_after("raise 40, call")) == Action.all_in()
    assert bot.act(view_after("raise 40, fold")) == Action.call()
    assert bot.act(view_after("fold, raise 40")) == Action.raise_to(60)
    assert bot.act(view_after("raise 40, fold, call")) == Action.raise_to(45)
    assert bot.act(view_after(stacks=(400,) * 4)) == Action.fold()


@pytest.mark.parametrize("base", ["tag,open=0.3", "random", "champion", "caller.py"])
def test_an_empty_chart_has_its_bases_fingerprint(chart, base):
    base = chart(CALLER, base) if base.endswith(".py") else base
    plain, charted = (
        arena.run([bot, "tag", "maniac"], tournaments=12, **QUIET)
        for bot in (base, f"{chart(HEAD)},base={base}")
    )
    assert charted.fingerprint == plain.fingerprint


def test_a_chart_plays_and_counts_alike_over_compiled_and_python_bots(chart):
    path = chart(EXAMPLE + "CO,,,,30%:0.5,3x\nUTG,3-bet,900,,,fold\n")
    compiled, python = (
        arena.run([f"{path},base={base}", "tag"], tournaments=30, **QUIET)
        for base in ("call", chart(CALLER, "caller.py"))
    )
    assert compiled.fingerprint == python.fingerprint
    assert compiled.agents[0].rules == python.agents[0].rules
    assert [rule.fired > 0 for rule in python.agents[0].rules[3:]] == [True, False]
    assert (
        python.agents[0].rules[0].rule == "BTN, facing nothing, 15-25 bb, 22+,A2s+,A8o+: raise 2bb"
    )


@pytest.mark.slow
def test_a_base_in_its_own_process_plays_the_same(chart):
    bots = [f"{chart(EXAMPLE)},base={chart(CALLER, 'caller.py')}", "tag"]
    inside, isolated = (arena.run(bots, tournaments=6, isolate=i, **QUIET) for i in (False, True))
    assert inside.fingerprint == isolated.fingerprint


def test_a_users_compiled_base_keeps_its_own_parameters_and_memory(chart):
    @arena.compiled(memory=1, patience=3)
    def counter(view, params, memory):
        params.patience -= 1
        memory[0] += 1
        view.stack = 0
        return Action.all_in() if params.patience < 0 and memory[0] % 2 else Action.call()

    plain, charted = (
        arena.run([bot, "tag"], tournaments=20, **QUIET).fingerprint
        for bot in (counter, {"bot": chart(HEAD), "base": counter})
    )
    assert plain == charted


def test_a_stored_run_keeps_its_chart_and_its_counts(chart, tmp_path):
    path, out = chart(EXAMPLE), tmp_path / "run"
    options = QUIET | {"out": out, "tournaments": 20, "keep": 0}
    result = arena.run([path, "tag"], **options)
    assert arena.run([path, "tag"], resume=True, **options).agents == result.agents
    chart(HEAD + ",,,,,all-in\n")
    with pytest.raises(InputError, match=r"the chart .*chart\.csv changed"):
        arena.run([path, "tag"], resume=True, **options)
    assert json.loads((out / "run.json").read_text())["charts"] == {path: EXAMPLE}
    (tmp_path / "chart.csv").unlink()
    assert arena.replay(out, tournament=7).matches


def test_a_chart_can_be_sent_to_another_process(chart, tmp_path):
    bases = ["tag", "champion", chart(CALLER, "caller.py")]
    line_up = load_entrants([f"{chart(EXAMPLE)},base={b}" for b in bases], False, False, tmp_path)
    for player in line_up.players:
        for copy in (player, unpacked(pickle.loads(pickle.dumps(packed(player))), str(tmp_path))):
            copy = pickle.loads(pickle.dumps(copy))
            assert (copy.name, copy.chart) == (player.name, player.chart)
            assert copy.is_compiled == player.is_compiled


def test_a_charts_numbers_can_be_set_and_swept(chart):
    path = chart("facing,hands,action\nnothing,{width=10}%,raise {size=2}bb\nnothing,,fold\n")
    assert arena.load_agent(f"{path},size=3.5,cbet=0.1").act(view_after()) == Action.raise_to(70)
    swept = arena.sweep(path, {"width": [15, 100]}, field=["tag"], tournaments=3000, **QUIET)
    assert Counter(point.params["width"] for point in swept.points) == {15: 1, 100: 1}
    assert swept.points[0].gap != swept.points[1].gap


def test_a_parameter_that_nobody_has_is_refused_with_the_charts_own(chart):
    with pytest.raises(InputError, match=r"'sise' \(did you mean 'size'.*from size, base, open"):
        arena.load_agent(chart("action\nraise {size=2}bb") + ",sise=3")


def test_a_comparison_notes_the_rules_that_never_fired(chart, caplog):
    path = chart("min_bb,hands,action\n900,,all-in\n,AA,call\n,AA,fold\n")
    arena.compare(path, "tag", tournaments=64, adjust=False, **QUIET)
    assert "chart.csv: the rules on lines 2, 4 never fired" in caplog.text


def test_a_league_counts_a_charts_rules_but_does_not_publish_them(chart, tmp_path):
    options = QUIET | {"out": tmp_path / "league", "tournaments": 12}
    result = arena.league([chart("hands,action\n22+,raise 3x"), "tag", "rock"], **options)
    saved = json.loads((tmp_path / "league" / "run.json").read_text())
    [rule] = next(bot["rules"] for bot in saved["agents"] if bot["name"] == "chart")
    assert rule["fired"] == result["chart"].rules[0].fired > 0
    assert "raise 3x" not in (tmp_path / "league" / "standings.json").read_text()


def test_rollouts_read_a_charts_range_from_its_moves(chart):
    view, pushes = view_after("fold, all-in", "KdKc"), chart("hands,action\nAA,all-in\n,fold\n")
    read, told = (
        arena.action_values(view, pushes, ranges=ranges, samples=400, seed=1, unit="chips")
        for ranges in (None, {1: "AA"})
    )
    assert read[Action.call()].value == pytest.approx(told[Action.call()].value, abs=8)
    assert read[Action.call()].value == pytest.approx((2 * 0.18 - 1) * 400, abs=12)


@pytest.mark.parametrize("base", ["call", "caller.py"])
def test_a_chart_is_an_opponent_in_an_environment(chart, base):
    base = chart(CALLER, base) if base.endswith(".py") else base

    def rewards(opponent):
        env = arena.envs.TournamentVectorEnv(4, "sng6", opponents=[opponent])
        env.reset(seed=3)
        return [env.step([1] * 4)[1].tolist() for _ in range(12)]

    pushes = chart("action\nall-in")
    assert rewards(f"{pushes},base={base}") == rewards("allin") != rewards("call")


def test_a_saved_solution_plays_its_ranges(tmp_path):
    solution = arena.solve([12, 8, 15], [65, 35])
    bot = arena.load_agent(solution.save_chart(tmp_path / "bubble.csv"))
    moves = {"BTN push": "", "BB call SB": "fold, all-in", "BB call BTN+SB": "all-in, all-in"}
    for name, before in moves.items():
        chances = solution[name].range
        mixed = [hand for hand, chance in chances.items() if 0 < chance < 1]
        for hand in [*mixed, *list(chances)[::9]]:
            hole = f"{hand[0]}s{hand[1]}{'s' if hand.endswith('s') else 'd'}"
            strategy = bot.strategy(view_after(before, hole, (240, 160, 300)))
            assert 1 - strategy.get(Action.fold(), 0) == pytest.approx(chances[hand], abs=1e-4)
    with pytest.raises(InputError, match=r"cannot save a chart as .*exists"):
        solution.save_chart(tmp_path / "bubble.csv")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("BNT,,,,,fold", "line 2, column position: 'BNT' is not a position .did you mean 'BTN'"),
        (",4bet,,,,fold", "column facing: '4bet': choose from nothing, limp, raise, 3-bet, all-in"),
        ("#REF!,,,,,fold", "line 2, column position: '#REF!' is not a position"),
        ("# Steals\n#N/A,,,,,fold", "line 3, column position: '#N/A'"),
        (",,x,,,fold", "column min_bb: 'x': must be a number of big blinds"),
        (",,20,10,,fold", "column min_bb: must be at most max_bb, 10"),
        (",,,,AZ,fold", "column hands: 'AZ' is not a hand or a range; write hands like"),
        (",,,,AAKKx,fold", "line 2, column hands: 'AAKKx' has too many cards"),
        (",,,,AA,KK,fold", "line 2: has more cells than headings; put quotes"),
        (",,,,AA,", "column action: '': write fold, check, call"),
        (",,,,AA,raise 2.5", "column action: 'raise 2.5': give the size a unit"),
        (",,,,AA,raise {size}bb", "column action: .*size has no value"),
    ],
)
def test_a_wrong_cell_is_named_by_line_and_column(chart, row, message):
    with pytest.raises(InputError, match=message):
        arena.load_agent(chart(HEAD + row), "sng6")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_chart_may_be_saved_as_any_spreadsheet_does(chart, tmp_path, encoding):
    clean = 'players,position,max_bb,hands,action\n3,BTN,12.5,"22+,Ax",raise 2.5bb\n'
    saved = (
        "My steals;;;;;\r\n\r\nAction;Players;Position;Max BB;Hands;Notes\r\n"
        "Raise 2,5 BB;3,0E+00; button ;12,5;22+,Ax;caf\u00e9\r\n;;;;;\r\n"
    )
    (tmp_path / "saved.csv").write_bytes(saved.encode(encoding))
    assert load_player("saved.csv").digest() == load_player(chart(clean)).digest()


def test_a_file_without_rules_is_noted(chart, caplog):
    assert arena.load_agent(chart("") + ",base=allin").act(view_after()) == Action.all_in()
    assert "has no rules" in caplog.text


def test_an_unknown_heading_is_refused(chart):
    with pytest.raises(InputError, match=r"line 1, column 1: 'positon'.*did you mean 'position'"):
        arena.load_agent(chart("positon,action\nBTN,fold"))
