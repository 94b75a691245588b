"""The report, in a real browser."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from witness import SHORT, witnessed

import arena
from arena.reporting.html.page import write_page
from arena.reporting.html.replayer import replay_page

pytestmark = pytest.mark.slow

QUICK = {"settings": SHORT, "seed": 2, "workers": 1}
NAMES = [
    "<script>",
    '"><img src=x onerror=alert(1)>',
    "</script><!--",
    "{{ 7*7 }} ${x} \\ 50% &lt;",
]
STACKS = """() => Object.fromEntries([...document.querySelectorAll(".seat[data-player]")].map(
    (seat) => [seat.dataset.player, +seat.querySelector(".stack").textContent.replace(/,/g, "")]
))"""
# The hand's number and the stacks after each press of the right arrow, until nothing changes.
EVERY_STEP = f"""() => {{
    const replayer = document.querySelector("#replayer"), seen = [];
    for (let before; before !== replayer.querySelector(".story").textContent; ) {{
        before = replayer.querySelector(".story").textContent;
        seen.push([+replayer.dataset.round, ({STACKS})()]);
        replayer.dispatchEvent(new KeyboardEvent("keydown", {{key: "ArrowRight", bubbles: true}}));
    }}
    return seen;
}}"""


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, Path(download.value.path()).read_text()


def show_every_view(page):
    page.evaluate("document.querySelectorAll('.switch button').forEach((each) => each.click())")
    assert page.locator(".canvas svg").count() == page.locator(".canvas").count()
    assert not page.evaluate(
        "/NaN|undefined|Infinity/.test(document.querySelector('main').innerText)"
    )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_public_page_keeps_cards_face_down_through_draws_until_they_are_shown(visit):
    result = arena.run(["random", "call"], "triple-draw", tournaments=1, **QUICK)
    hands = arena.replay(result).hands
    hand = next(each for each in hands if any(s.kind == "show" for s in each.steps))
    assert any(step.cards for step in hand.steps if step.kind == "discard")
    page = visit(arena.report(result, public=True))

    def open_at(step):
        page.goto(f"{page.url.partition('#')[0]}#tournament=0&hand={hand.number}&step={step}")
        page.reload()
        return page.locator(".seat:not(.out) .card")

    shows = [index for index, step in enumerate(hand.steps) if step.kind == "show"]
    live = len(hand.players) - sum(step.kind == "fold" for step in hand.steps)
    assert open_at(shows[0] - 3).count() == 5 * live
    assert not page.locator(".seat [data-card]").count()
    faces = open_at(len(hand.steps) - 1).evaluate_all("all => all.map((c) => c.dataset.card)")
    assert sorted(faces) == sorted(card for index in shows for card in hand.steps[index].up)


def test_sorting_picking_and_saving(visit):
    result = arena.run(tournaments=200, keep=1, **QUICK)
    page = visit(arena.report(result))
    table = page.locator("#standings table")

    def names_after(heading):
        table.get_by_role("button", name=heading).first.click()
        return table.locator("tbody td:nth-child(2)").all_inner_texts()

    by_wins = [bot.name for bot in sorted(result.agents, key=lambda bot: -bot.wins)]
    assert names_after("Wins") == by_wins and names_after("Wins") == by_wins[::-1]
    assert names_after("ROI") == [bot.name for bot in sorted(result.agents, key=lambda b: -b.roi)]
    assert names_after("Bot") == sorted(by_wins)

    ranges = page.locator("[data-name='Opening ranges'] svg")
    assert ranges.locator("rect").count() == 6 * 169
    table.locator(".dot").first.click()
    assert ranges.locator("rect").count() == 5 * 169

    page.emulate_media(color_scheme="dark")
    for button in page.locator("[data-save=svg]").all():
        name, text = saved(page, button)
        drawing = ElementTree.fromstring(text)
        assert name.endswith(".svg") and drawing.tag == "{http://www.w3.org/2000/svg}svg"
        assert drawing[0].get("fill") == "#ffffff" and "tag" in drawing.itertext()


@pytest.mark.parametrize("config", ["sng6", "stud", "draw"])
def test_the_replayers_stacks_are_the_engines(config, visit):
    result, views = witnessed(config, "run", **SHORT, hand_limit=3)
    page = visit(arena.report(result))
    shown = [tuple(step) for step in page.evaluate(EVERY_STEP)]
    at = 0
    for view in views:
        stacks = {
            str(p): chips for p, chips in zip(view.players, view.stacks, strict=True) if p >= 0
        }
        at = shown.index((view.hand_number, stacks), at)
    last = dict(shown)
    for hand_steps in arena.replay(result).hands:
        assert last[hand_steps.number] == dict(
            zip(map(str, hand_steps.players), hand_steps.finishing_stacks, strict=True)
        )


def test_keys_jumps_and_one_seats_view(visit):
    result = arena.run(tournaments=2, **QUICK)
    told, page = arena.replay(result, 1), visit(arena.report(result))
    replayer, cards = page.locator("#replayer"), page.locator(".seat [data-card]")
    page.select_option("#tournament", label="1")
    replayer.focus()
    for key, hand in [("ArrowDown", 2), ("ArrowLeft", 1), ("ArrowRight", 2), ("ArrowUp", 1)]:
        page.keyboard.press(key)
        assert replayer.get_attribute("data-round") == str(hand)
    assert cards.count() == 12
    page.select_option("#viewer", "0")
    first = told.hands[0]
    own = [s.cards for s in first.steps if s.kind == "deal" and first.players[s.player] == 0]
    for where in (cards, page.locator("#log [data-card]")):
        assert [tuple(card.get_attribute("data-card") for card in where.all())] == own

    out = next(each for each in told.highlights if each.kind == "elimination")
    page.select_option("#jump", index=1)
    page.keyboard.press("End")
    assert replayer.get_attribute("data-round") == str(told.hands[out.hand].number)
    assert page.evaluate(STACKS)[str(out.player)] == 0


class Rude(arena.Agent):
    def act(self, view):
        if view.hand_number == 2:
            raise ValueError("</pre><script>alert(1)</script>\x1b[2J\udc80")
        return arena.Action.call() if not view.to_call else arena.Action.fold()


def test_users_text_stays_text(visit):
    bots = [
        {"bot": bot, "name": name} for bot, name in zip([Rude, *["rock"] * 3], NAMES, strict=True)
    ]
    options = QUICK | {"settings": SHORT | {"seats": 4, "description": "</script><b>"}}
    result = arena.run(bots, tournaments=3, on_fault="continue", **options)
    page = visit(arena.report(result))
    assert sorted(page.locator("#standings td:nth-child(2)").all_inner_texts()) == sorted(NAMES)
    assert sorted(page.locator(".seat .name").all_text_contents()) == sorted(NAMES)
    assert "<script>" in page.locator("[data-name='Finishing places'] text").all_text_contents()
    assert not page.locator("img").count()
    fault = page.locator("#faults details").first
    fault.locator("summary").click()
    assert r"</pre><script>alert(1)</script>\x1b[2J\udc80" in fault.inner_text()
    fault.get_by_text("Watch this hand").click()
    assert page.locator("#replayer").get_attribute("data-round") == "2"
    _, latex = saved(page, page.locator("[data-save=latex]").first)
    assert r"\textless{}script\textgreater{}" in latex and r"\textbackslash{} 50\% \&lt;" in latex


def test_every_kind_of_page_fits_a_phone(visit):
    forty = [f"tag,open={0.1 + bot / 100:.2f}" for bot in range(40)]
    field = arena.run(config="pko", tournaments=1, **QUICK | {"settings": SHORT | {"entrants": 30}})
    results = [
        arena.league(forty, tournaments=120, keep=1, **QUICK),
        arena.run("tag", "cash6", tournaments=1, **QUICK | {"settings": {"hands": 3}}),
        arena.compare("tag", "call", "tag", tournaments=800, adjust=False, **QUICK),
        arena.sweep("tag", {"open": [0.1, 0.3], "cbet": [0.5]}, tournaments=1300, **QUICK),
        field,
    ]
    pages = [arena.report(result, hands=20) for result in results]
    pages.append(write_page(replay_page(arena.replay(field, player=3)), Path("one.html")))
    for path in pages:
        show_every_view(visit(path, width=360))
