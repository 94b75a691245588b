"""The replayer, in a real browser: its links, its keys, and what it shows of one player."""

import json
import re
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import pytest
from entrants import bot
from witness import SHORT, Witness

import arena
from arena.jobs.results.reader import ResultFolder

pytestmark = pytest.mark.slow

QUICK = {"settings": SHORT, "seed": 2, "workers": 1}
FIELD = QUICK | {"settings": SHORT | {"entrants": 30}}
# What the replayer shows, at each of some links.
AT_LINKS = """(links) => links.map((link) => {
    link.closest("details")?.setAttribute("open", "");
    history.replaceState(null, "", link.hash);
    link.click();
    const all = (selector) => [...document.querySelectorAll(selector)];
    const chips = (element) => +(element?.textContent.replace(/,/g, "") ?? 0);
    const sum = (elements) => elements.reduce((total, each) => total + chips(each), 0);
    const { tournament, round } = document.querySelector("#replayer").dataset;
    const viewer = document.querySelector("#viewer").value;
    const seats = all(".seat[data-player]");
    return {
        tournament: +tournament,
        hand: +round,
        player: +viewer,
        stacks: Object.fromEntries(
            seats.map((seat) => [seat.dataset.player, chips(seat.querySelector(".stack"))])
        ),
        pot: sum(all(".pot b, .bet")),
        board: all(".board [data-card]").map((card) => card.dataset.card),
        acting: all(".seat.acting").map((seat) => +seat.dataset.player),
        marked: all("#log .now[data-kind=fault]").length,
    };
})"""


def place(page):
    """The tournament and hand on the table, and how much of the hand has been told."""
    replayer = page.locator("#replayer")
    numbers = [int(replayer.get_attribute(f"data-{key}")) for key in ("tournament", "round")]
    return *numbers, page.locator("#log li").count()


def number_in(text):
    return float(text.replace("\N{MINUS SIGN}", "-").replace(",", ""))


def choose(page, name):
    options = page.locator("#viewer option").filter(has_text=re.compile(rf"^{name} \("))
    page.select_option("#viewer", options.get_attribute("value"))


class Unsteady(Witness):
    """Fails now and then, and notes what it saw. It never has to bring it in when it does."""

    failed = []  # noqa: RUF012

    def act(self, view):
        action = super().act(view)
        if self.rng.random() < 0.012 and (view.street or view.history):
            self.failed.append(view)
            raise ValueError(f"failure {len(self.failed) - 1}")
        return action


@pytest.mark.parametrize(
    ("config", "entrants", "tournaments"),
    [("sng6", 6, 60), ("pko", 20, 20), ("horse", 6, 90), ("triple-draw", 6, 48)],
)
def test_every_fault_opens_at_its_own_decision(config, entrants, tournaments, visit):
    Unsteady.failed.clear()
    options = QUICK | {"settings": SHORT | {"entrants": entrants}, "tournaments": tournaments}
    result = arena.league([Unsteady, "tag"], config, trusted=True, keep=2, **options)
    faults, page = ResultFolder(result).faults, visit(arena.report(result, hands=5))
    assert len(faults) > 15 and faults[-1].tournament > tournaments * 0.7
    shown = page.locator("#faults table a").evaluate_all(AT_LINKS)
    for fault, seen in zip(faults, shown, strict=True):
        view = Unsteady.failed[int(fault.detail.split()[-1])]
        player, stacks = view.players[view.seat], zip(view.players, view.stacks, strict=True)
        assert seen == {
            "tournament": fault.tournament,
            "hand": view.hand_number,
            "player": player,
            "stacks": {str(each): chips for each, chips in stacks if each >= 0},
            "pot": view.pot,
            "board": list(map(str, view.board)),
            "acting": [player],
            "marked": 1,
        }


def test_a_fault_logged_by_the_first_release_opens_at_its_decision_too(visit):
    Unsteady.failed.clear()
    options = FIELD | {"tournaments": 2, "on_fault": "continue"}
    result = arena.run([Unsteady, "tag"], "pko", **options)
    faults, log = ResultFolder(result).faults, Path(result.out, "faults.jsonl")
    exact = visit(arena.report(result)).locator("#faults table a").evaluate_all(AT_LINKS)
    lines = [json.loads(line) | {"player": None, "move": None} for line in log.open()]
    log.write_text("\n".join(map(json.dumps, lines)))
    shown = visit(arena.report(result, "old.html")).locator("#faults td a").evaluate_all(AT_LINKS)
    assert len(shown) == len(faults) > 5 and shown == exact


def test_a_late_timeout_opens_and_the_league_page_has_all_that_the_terminal_has(visit, capsys):
    from arena.reporting.terminal.league import print_league

    slow = bot("slow.py", "if view.hand_number == 3 and view.street == 1: time.sleep(60)")
    limits = {"move_time": 1, "time_bank": 0, "max_faults": 2}
    options = {"settings": {"hand_limit": 4}, "tournaments": 18, "seed": 1, "workers": 1}
    result = arena.league([slow, "call", "rock"], "heads-up", keep=0, **options, **limits)
    page = visit(arena.report(result))
    marked = page.locator("[data-name=Standings] td:has(.mark) bdi")
    assert marked.all_inner_texts() == ["slow"] and "slow" in page.inner_text("header .notice")
    with ZipFile(arena.export(result, "teams", player="slow") / "slow.zip") as archive:
        own_page = archive.read("replay.html").decode()
    assert f"sit out from tournament {result['slow'].sat_out_from}." in own_page

    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    text = page.inner_text("body").replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    text = " ".join(text.replace("sat out\t", "").split())
    capsys.readouterr()
    print_league(result)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    # The totals and the seed are set out differently, and the page has no use for its own path.
    elsewhere = ("18 tournaments", "Seed", "Fingerprint", "Saved", "For charts", "The hands", "─")
    elsewhere += ("That page", "arena export")
    told = [line for line in lines if line and not line.startswith(elsewhere)]
    assert any("Nash" in line for line in told)
    assert [line for line in told if line not in text] == []
    assert all(fact in text for fact in (result.salt, result.seed_hash, result.fingerprint))

    page.locator("#faults table a").last.click()
    page.wait_for_selector("#log [data-kind=fault]")
    assert place(page)[:2] == (ResultFolder(result).faults[-1].tournament, 3)
    assert page.inner_text("#log [data-kind=fault]") == "slow is at fault (timeout)"
    assert page.locator(".board .card").count() == 3 and page.inner_text(".acting .name")


def test_a_fault_after_a_hand_opens_at_its_end_and_a_team_can_open_its_own(visit):
    class Sore(arena.Agent):
        def act(self, view):
            return arena.Action.call()

        def on_hand_end(self, end):
            assert end.hand_number != 2

    options = QUICK | {"settings": {"hand_limit": 3}, "tournaments": 6, "trusted": True}
    result = arena.league([Sore, "call"], "heads-up", keep=2, **options)
    faults = ResultFolder(result).faults
    with ZipFile(arena.export(result, "teams") / f"{faults[0].bot}.zip") as archive:
        own_page = Path(archive.extract("replay.html"))
    for path in arena.report(result), own_page:
        shown = visit(path).locator("#faults table a").evaluate_all(AT_LINKS)
        assert [(x["tournament"], x["hand"], x["player"], x["marked"]) for x in shown] == [
            (number, 2, fault.player, 1) for number, fault in zip(range(6), faults, strict=True)
        ]
        assert all(len(each["board"]) == 5 and not each["pot"] for each in shown)


@pytest.mark.parametrize("is_imported", [False, True])
def test_each_hand_that_leaks_names_is_a_link_even_if_it_was_not_kept(is_imported, visit):
    result = arena.run(["station", *["tag"] * 5], tournaments=12, keep=2, **QUICK)
    if is_imported:
        text = arena.export(result, "pokerstars", player="station", tournaments="0-11")
        result = arena.import_hands(text, "imported")
    # An imported folder has a hero, so its report finds the leaks unasked.
    at_first = "Beside champion's play" if is_imported else "arena leaks FOLDER"
    assert at_first in visit(arena.report(result, "first.html")).inner_text("#leaks")
    options = {"yardstick": "tag", "tournaments": "all", "effort": 0.05, "workers": 1}
    leaks = arena.leaks(result, "station", **options)
    page = visit(arena.report(result, hands=5))

    def own_cards(link):
        link.evaluate("(each) => { location.hash = each.hash; each.click(); }")
        seat = page.locator(f".seat[data-player='{page.input_value('#viewer')}'] [data-card]")
        return sorted(seat.evaluate_all("(all) => all.map((card) => card.dataset.card)"))

    examples = [example for leak in leaks.leaks for example in leak.examples]
    for where, rows in [
        (".findings", examples),
        ("[data-name^=Worst]", leaks.worst_hands),
        ("[data-name^=Costliest]", leaks.mistakes),
    ]:
        links = page.locator(f"#leaks {where} a")
        shown = links.evaluate_all(AT_LINKS)
        places = [(each["tournament"], each["hand"], each["player"]) for each in shown]
        assert places == [(row.tournament, row.hand, row.player) for row in rows]
        assert any(row.tournament >= 2 for row in rows)
        assert own_cards(links.last) == sorted(re.findall("[2-9TJQKA][cdhs]", rows[-1].cards))
    for mistake, seen in zip(leaks.mistakes, shown, strict=True):
        assert seen["acting"] == [mistake.player]
        assert "".join(seen["board"]) == mistake.board.replace(" ", "")
    text = page.inner_text("#leaks").lower()
    assert all(leak.text.lower() in text for leak in leaks.leaks)
    for name, rows in [("position", leaks.by_position), ("effective", leaks.by_depth)]:
        cells = page.locator(f"#leaks [data-name^='By {name}'] tbody td:nth-child(2)")
        assert list(map(number_in, cells.all_inner_texts())) == [row.hands for row in rows]
    assert visit(arena.report(result), 360).evaluate("document.body.scrollWidth <= innerWidth")
    if not is_imported:
        assert not visit(arena.report(result, public=True)).locator("#leaks").count()


def test_net_results_bounties_and_biggest_losses(visit):
    result = arena.run(config="pko", tournaments=1, **FIELD)
    told, page = arena.replay(result), visit(arena.report(result))
    entries = ResultFolder(result).entries([0])[0]
    nets, bounties = Counter(), Counter()
    for hand in told.hands:
        page.evaluate(f"location.hash = 'tournament=0&hand={hand.number}&table={hand.table}'")
        page.wait_for_selector(f"[data-round='{hand.number}'][data-table='{hand.table}']")
        lines = page.locator("#result li").all_inner_texts()[1:]
        for line in lines:
            if paid := re.match(r"(.*) wins a bounty of ([\d.]+) for", line):
                bounties[paid[1]] += number_in(paid[2])
            else:
                nets[line.rpartition(" ")[0]] += number_in(line.rpartition(" ")[2])
        if hand.number == 1:
            assert set(page.locator(".bounty").all_inner_texts()) == {"5.00"}
    kept = number_in(page.inner_text(f"[data-player='{entries['place'].argmin()}'] .bounty"))
    assert kept > 5
    for player, entry in zip(told.players, entries, strict=True):
        assert nets[player.name] == (29 * 600 if player.place == 1 else -600)
        if player.place > 1:  # the winner is also paid its own
            assert bounties[player.name] == pytest.approx(entry["bounties"] / 100)

    second = next(number for number, each in enumerate(told.players) if each.place == 2)
    page.select_option("#viewer", str(second))
    losses = sorted(
        (hand.finishing_stacks[at] - hand.stacks[at], hand.number)
        for hand in told.hands
        for at, player in enumerate(hand.players)
        if player == second
    )[:5]
    listed = [text.split() for text in page.locator("#losses a").all_inner_texts()]
    assert [(number_in(words[-1]), int(words[1])) for words in listed] == losses
    page.locator("#losses a").nth(1).click()
    page.wait_for_selector(f"[data-round='{losses[1][1]}']")
    assert number_in(page.inner_text("#result .chosen span")) == losses[1][0]


def test_the_chosen_player_is_charted_in_a_large_field(visit):
    result = arena.run(config="pko", tournaments=1, **FIELD)
    told, page = arena.replay(result), visit(arena.report(result))
    number, player = next(each for each in enumerate(told.players) if each[1].place == 15)
    assert player.name not in page.locator("#course text").all_text_contents()
    page.select_option("#viewer", str(number))
    assert player.name in page.locator("#course text").all_text_contents()
    for view, values in (("Stack", told.course.chips), ("ICM equity", told.course.equity)):
        page.locator("#course .switch").get_by_text(view).click()
        sheet = page.locator("#course .readout")
        sheet.hover(position={"x": sheet.bounding_box()["width"] / 2, "y": 20})
        tip = page.inner_text("#tip")
        row = told.course.hands.index(int(re.match(r"Hand (\d+)", tip)[1]))
        drawn = number_in(re.search(rf"{player.name}: (.*)", tip)[1])
        assert row > 0 and drawn == pytest.approx(values[row, number], abs=0.011)


def test_one_players_view_lasts_from_tournament_to_tournament(visit):
    bots = ["tag", "rock", "call"]
    result = arena.league(bots, "heads-up", tournaments=6, keep="all", **QUICK)
    page, cards_seen = visit(arena.report(result)), set()
    choose(page, "rock")
    for number in range(6):
        page.select_option("#tournament", index=number)
        names = [player.name for player in arena.replay(result, number).players]
        showing = page.locator(".seat:has([data-card]) .name").all_text_contents()
        assert showing == ["rock"] * ("rock" in names)
        cards_seen.add(len(showing))
        page.reload()
        assert page.locator("#viewer :checked").inner_text().startswith("rock")
    assert cards_seen == {0, 1}


def test_a_link_survives_a_reload(visit):
    path = arena.report(arena.run(config="pko", tournaments=2, **FIELD))
    page = visit(path)
    assert "#" not in page.url
    page.select_option("#tournament", label="1")
    page.click("#next-hand")
    page.select_option("#table", label="3")
    seat = page.locator(".seat[data-player]").first
    page.select_option("#viewer", seat.get_attribute("data-player"))
    page.click("#forward")
    before, link = page.inner_text(".stage"), page.get_attribute("#hand-link", "href")
    assert "tournament=1&hand=2&table=3" in link
    page.reload()
    assert page.inner_text(".stage") == before
    page.goto("about:blank")
    assert visit(path, link=link).inner_text(".stage") == before
    assert 0 <= page.locator("#felt").bounding_box()["y"] < 300

    for _ in range(60):  # more changes of address than the browser is given at once
        page.keyboard.press("ArrowRight")
    page.wait_for_function("location.hash === document.querySelector('#hand-link').hash")
    visit(path, link="#tournament=7&hand=x").wait_for_selector("#missing")


def test_keys_work_after_a_click_on_any_control(visit):
    page = visit(arena.report(arena.run(config="pko", tournaments=2, **FIELD)))
    page.select_option("#viewer", index=1)
    controls = page.locator(
        "nav a[href='#replay'], #replayer :is(button, select, input, a, .readout, label)"
    )
    assert controls.count() > 18
    for index in [*range(controls.count()), None]:
        control = page.locator("#log li").first if index is None else controls.nth(index)
        is_menu = control.evaluate("(each) => each.matches('select')")
        control.click(position={"x": 3, "y": 8})
        if is_menu:
            page.keyboard.press("Escape")  # an open menu has the keys
        if page.inner_text("#play") == "Pause":
            page.keyboard.press("Space")
        page.evaluate("new Promise((done) => setTimeout(done))")  # for a link to be followed
        page.keyboard.press("Home")
        tournament, hand, lines = place(page)
        page.keyboard.press("ArrowRight")
        assert place(page)[:2] == (tournament, hand) and place(page)[2] > lines
        page.keyboard.press("ArrowDown" if hand == 1 else "ArrowUp")
        assert place(page)[:2] == (tournament, hand - 1 or 2)
        for label in ("Pause", "Play"):
            page.keyboard.press("Space")
            assert page.inner_text("#play") == label

    # A menu that is reached from the keyboard keeps its own keys.
    page.locator("#replayer").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    assert place(page)[:2] == (1, 1)


# The buttons that anything overlaps, or that are off the screen, at any step of the first hands.
COVERED = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)], covered = new Set();
    const boxes = (selector) => all(selector).map((each) => [each, each.getBoundingClientRect()]);
    const overlap = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    for (let step = 0; step < 100; step++) {
        const others = boxes("#felt *, .story, .controls > *");
        for (const [control, own] of boxes(".controls > *, .choices select")) {
            if (own.right > innerWidth) covered.add(control.id);
            for (const [other, box] of others)
                if (other !== control && overlap(own, box)) covered.add(other.textContent);
        }
        document.querySelector("#forward").click();
    }
    return [...covered];
}"""


@pytest.mark.parametrize(
    ("config", "seats"), [("sng6", 2), ("sng6", 6), ("pko", 10), ("omaha8", 3), ("stud", 8)]
)
def test_nothing_covers_the_buttons_on_a_phone(config, seats, visit):
    settings = SHORT | {"seats": seats, "entrants": seats, "payouts": [100]}
    result = arena.run(["call", "maniac"], config, tournaments=1, **QUICK | {"settings": settings})
    page = visit(arena.report(result))
    for width in (320, 600):
        page.set_viewport_size({"width": width, "height": 800})
        page.locator("#slider").fill("1")
        assert page.evaluate(COVERED) == []


def test_tables_read_one_way(visit):
    result = arena.run(tournaments=12, adjust=True, keep=0, **QUICK)
    table = visit(arena.report(result)).locator("[data-name^='Without the luck'] tbody")
    by_raw, by_adjusted = (
        [bot.name for bot in sorted(result.agents, key=lambda bot: -getattr(bot, key))]
        for key in ("roi", "adjusted_roi")
    )
    assert table.locator("td:nth-child(2)").all_inner_texts() == by_adjusted != by_raw

    result = arena.compare("maniac", "call", "tag", tournaments=3000, adjust=False, **QUICK)
    rows = visit(arena.report(result)).locator("#verdicts tbody tr")
    cells = [row.locator("td").all_inner_texts()[:2] for row in rows.all()]
    assert [(words, number_in(lead[:-1]) > 0) for words, lead in cells] == [
        ("maniac is better than call", True),
        ("maniac is worse than tag", False),
    ]
