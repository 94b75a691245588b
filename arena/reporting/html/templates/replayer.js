// The replayer. It knows no rules: each step comes with the stack, bet and pots that follow it.

const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const PLAY_MS = 700;
const TOGETHER = new Set([
  "dues",
  "ante",
  "small blind",
  "big blind",
  "straddle",
  "street",
  "deal",
  "board",
]);
const BADGES = new Set([
  "fold",
  "check",
  "call",
  "bet",
  "complete",
  "raise",
  "bring-in",
  "discard",
  "muck",
  "has",
  "win",
]);
const HIGHLIGHTS = { elimination: "Eliminations", pot: "The biggest pots", fault: "Faults" };

const chips = (count) => count.toLocaleString("en-US");
const cardsIn = (text) => text?.match(/../g) ?? [];

function unpack([kind, player, phrase, stack, bet, down, up, pots], words) {
  return {
    kind: words[kind],
    player,
    phrase: words[phrase],
    stack,
    bet: bet ?? 0,
    down: cardsIn(down),
    up: cardsIn(up),
    pots,
  };
}

// The steps that one press of a key shows: a whole deal, say, or both hands at a showdown.
function beatsOf(steps) {
  const beats = [];
  steps.forEach((step, i) => {
    const before = steps[i - 1]?.kind;
    const laterStreet = step.kind === "street" && (before === "deal" || before === "board");
    const dealing = TOGETHER.has(step.kind) && TOGETHER.has(before) && !laterStreet;
    const joins = dealing || before === "collect" || (step.kind === "has" && before === "has");
    if (joins) beats.at(-1).push(step);
    else beats.push([step]);
  });
  return beats;
}

function tableAfter(hand, steps) {
  const seats = hand.stacks.map((stack) => ({ stack, bet: 0, cards: [], out: false, badge: "" }));
  const table = { seats, board: [], pots: [hand.carried], actor: null };
  for (const step of steps) {
    const seat = seats[step.player];
    table.pots = step.pots ?? table.pots;
    table.actor = BADGES.has(step.kind) && step.kind !== "has" ? seat : null;
    if (present(step.stack)) Object.assign(seat, { stack: step.stack, bet: step.bet });
    if (BADGES.has(step.kind)) seat.badge = step.phrase;
    if (step.kind === "win") seat.won = true;
    if (step.kind === "fold" || step.kind === "muck") seat.out = true;
    if (step.kind === "board") table.board.push(...step.up);
    if (step.kind === "collect")
      seats.forEach((each) => {
        each.bet = 0;
      });
    if (step.kind === "street")
      seats.forEach((each) => {
        each.badge = "";
      });
    if (step.kind === "show")
      seat.cards.forEach((card) => {
        card.shown = true;
      });
    if (step.kind === "discard")
      seat.cards = seat.cards.filter((card) => !step.down.includes(card.name));
    if (step.kind === "deal") {
      seat.cards.push(
        ...step.down.map((name) => ({ name })),
        ...step.up.map((name) => ({ name, up: true })),
      );
    }
  }
  return table;
}

function cardElement(name, more = "") {
  if (!name) return html("span", { class: "card back" });
  const [rank, suit] = name;
  const face = rank === "X" ? ["★", "J"] : [rank === "T" ? "10" : rank, `${SUITS[suit]}\ufe0e`];
  return html(
    "span",
    { class: `card ${rank === "X" ? "joker" : suit} ${more}`, "data-card": name },
    face.map((text) => html("b", {}, text)),
  );
}

// In two parts, so that a long name loses its middle and keeps the end that tells it apart.
function nameElement(name) {
  const letters = [...name];
  return html(
    "bdi",
    { class: "name" },
    [letters.slice(0, -4), letters.slice(-4)].map((part) => html("span", {}, part.join(""))),
  );
}

// Where a seat is, in percent of the room, on a wide screen and on a tall one. Seat 0 is at the
// bottom. A tall room has a column of seats down each side.
function placeOf(seat, count) {
  const angle = (2 * Math.PI * seat) / count;
  const squared = (value) => Math.sign(value) * Math.abs(value) ** 0.8;
  const [x, y] = [-squared(Math.sin(angle)), squared(Math.cos(angle))];
  const perSide = Math.floor((count - 1) / 2);
  const row = Math.min(seat, count - seat);
  const atEnd = row === 0 || row > perSide;
  const reach = [0, 0.5, 0.42, 0.56, 0.66][perSide] + (count % 2) * 0.12;
  const tallY = atEnd
    ? Math.sign(y)
    : perSide === 1
      ? count % 2
        ? -reach
        : -0.36
      : reach * (1 - (2 * (row - 1)) / (perSide - 1));
  const tallX = atEnd ? 0 : Math.sign(x);
  return `--x:${x.toFixed(3)};--y:${y.toFixed(3)};--tall-x:${tallX};--tall-y:${tallY.toFixed(3)}`;
}

class Replayer {
  constructor(element, data) {
    Object.assign(this, data, { element, timer: null, course: new Figure(find("#course")) });
    const numbers = this.tournaments.map((each, index) =>
      html("option", { value: index }, `${each.number}`),
    );
    find("#tournament").append(...numbers);
    this.listen();
    this.open(0);
  }

  get hand() {
    return this.tournament.hands[this.index];
  }
  nameOf(player) {
    return this.tournament.players[player].name;
  }

  listen() {
    const moves = {
      back: () => this.step(-1),
      forward: () => this.step(1),
      "previous-hand": () => this.turn(-1),
      "next-hand": () => this.turn(1),
      start: () => this.seek(0),
      end: () => this.seek(this.beats.length - 1),
    };
    const move = (name) => () => {
      this.pause();
      moves[name]();
    };
    const keys = {
      ArrowLeft: move("back"),
      ArrowRight: move("forward"),
      ArrowUp: move("previous-hand"),
      ArrowDown: move("next-hand"),
      Home: move("start"),
      End: move("end"),
      " ": () => this.toggle(),
    };
    for (const button of findAll(".controls button")) {
      button.onclick = button.id === "play" ? () => this.toggle() : move(button.id);
    }
    addEventListener("keydown", (event) => {
      if (keys[event.key] && this.takes(event)) {
        event.preventDefault();
        keys[event.key]();
      }
    });
    const choices = {
      tournament: (value) => this.open(+value),
      table: (value) => this.goTo(+value),
      jump: (value) => this.goTo(+value),
      viewer: (value) => this.watch(value === "" ? null : +value),
    };
    for (const [id, choose] of Object.entries(choices)) {
      const select = find(`#${id}`);
      select.onchange = () => {
        choose(select.value);
        if (id === "jump") select.value = "";
        if (id === "jump" || select.clicked) this.element.focus({ preventScroll: true });
      };
      select.onpointerdown = () => {
        select.clicked = true;
      };
      select.onblur = () => {
        select.clicked = false;
      };
    }
    find("#slider").oninput = (event) => this.goToRound(+event.target.value);
    for (const button of findAll("[data-hand]")) {
      button.onclick = () => {
        this.open(this.tournaments.findIndex((each) => each.number === +button.dataset.tournament));
        this.goTo(+button.dataset.hand);
        this.element.scrollIntoView();
        this.element.focus({ preventScroll: true });
      };
    }
  }

  // The keys that would scroll the page are ours only once the replayer has the focus.
  takes(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, input"))
      return false;
    if (event.key === " " && event.target.matches("button, summary")) return false;
    if (this.element.contains(event.target) || !find("nav")) return true;
    const { top, bottom } = find("#felt").getBoundingClientRect();
    return top < innerHeight && bottom > 0 && /Left|Right/.test(event.key);
  }

  open(index) {
    const tournament = (this.tournament = this.tournaments[index]);
    const { hands, order, players, highlights } = tournament;
    this.viewer = tournament.viewer;
    find("#tournament").value = index;
    find("#viewer").replaceChildren(html("option", { value: "" }, "All cards"));
    fill(
      find("#viewer"),
      {},
      order.map((player) =>
        html("option", { value: player }, `As ${players[player].name} (${players[player].place})`),
      ),
    );
    find("#viewer").value = this.viewer ?? "";
    const groups = Object.entries(HIGHLIGHTS).map(([kind, label]) =>
      html(
        "optgroup",
        { label },
        highlights
          .filter(([each]) => each === kind)
          .map(([, at, text]) =>
            html("option", { value: at }, `Hand ${hands[at].number}: ${text}`),
          ),
      ),
    );
    find("#jump").replaceChildren(
      html("option", { value: "" }, "Choose a hand…"),
      ...groups.filter((group) => group.firstChild),
    );
    Object.assign(find("#slider"), { max: hands.at(-1).number, min: hands[0].number });
    this.index = 0;
    this.showCourse();
    this.goTo(0);
  }

  showCourse() {
    const { lines, rounds, cut, order, hands } = this.tournament;
    const names = lines.map((each) => this.nameOf(each.player));
    const keepColours =
      bots.length <= LIGHT.series.length && names.every((name) => bots.includes(name));
    const view = (key, yLabel) => [
      yLabel,
      {
        type: "lines",
        x: rounds,
        xLabel: "Hand",
        yLabel,
        baseline: 0,
        legend: true,
        height: 230,
        series: names.map((name, i) => ({
          name,
          bot: keepColours ? bots.indexOf(name) : null,
          y: lines[i][key],
        })),
        onPick: (round) => this.goToRound(round),
        onDrawn: (chart, frame) => this.markCourse(chart, frame),
      },
    ];
    this.course.show(
      this.cash
        ? [view("chips", "Chips won")]
        : [view("chips", "Stack"), view("equity", "ICM equity")],
    );
    find("figcaption", this.course.element).textContent = [
      "Click to go to a hand.",
      lines.length < order.length && `These are the ${lines.length} who finish best.`,
      !this.cash &&
        "Equity is of the final prize pool, without bounties, once 100 or fewer are left.",
      cut &&
        `There were too many hands for this page, so its replay starts at hand ${hands[0].number}.`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  markCourse(chart, frame) {
    const marker = line(0, frame.top, 0, frame.bottom, themeNow().ink, {
      "pointer-events": "none",
    });
    chart.append(marker);
    this.moveMarker = () =>
      marker.setAttribute("transform", `translate(${frame.x(this.hand.number)})`);
    this.moveMarker();
  }

  // Of the hands of one round: the viewer's, or else the one at this table.
  bestOf(round) {
    const { hands } = this.tournament;
    const indices = hands.map((_, index) => index).filter((index) => hands[index].number === round);
    return (
      indices.find((index) => hands[index].players.includes(this.viewer)) ??
      indices.find((index) => hands[index].table === this.hand.table) ??
      indices[0]
    );
  }

  goToRound(round) {
    const { hands } = this.tournament;
    this.goTo(this.bestOf((hands.find((hand) => hand.number >= round) ?? hands.at(-1)).number));
  }

  // To the next hand, or the one before. Gives whether there was one.
  turn(by) {
    const { hands } = this.tournament;
    const beyond = (hand) => Math.sign(hand.number - this.hand.number) === by;
    const next = by > 0 ? hands.find(beyond) : hands.findLast(beyond);
    if (next) this.goTo(this.bestOf(next.number));
    return Boolean(next);
  }

  step(by) {
    if (this.beats[this.beat + by]) this.seek(this.beat + by);
    else if (!this.turn(by)) this.pause();
    else if (by < 0) this.seek(this.beats.length - 1);
  }

  watch(viewer) {
    this.viewer = viewer;
    const index = this.bestOf(this.hand.number);
    if (index === this.index) this.seek(this.beat);
    else this.goTo(index);
  }

  toggle() {
    if (this.timer) return this.pause();
    this.timer = setInterval(() => this.step(1), PLAY_MS);
    find("#play").textContent = "Pause";
  }

  pause() {
    this.timer = clearInterval(this.timer);
    find("#play").textContent = "Play";
  }

  goTo(index) {
    this.index = index;
    const { hand, tournament } = this;
    this.beats = beatsOf(hand.steps.map((step) => unpack(step, this.words)));
    const tables = tournament.hands.flatMap((each, at) =>
      each.number === hand.number ? [html("option", { value: at }, `${each.table}`)] : [],
    );
    find("#table").replaceChildren(...tables);
    find("#table").value = index;
    find("#table").parentNode.hidden = tournament.hands.every((each) => each.table === 1);
    find("#slider").value = hand.number;
    find("#hand-title").textContent = `Hand ${hand.number} of ${tournament.rounds.at(-2)}`;
    find("#hand-stakes").textContent =
      `${this.cash ? "" : `Level ${hand.level}: `}${this.words[hand.stakes]}`;
    Object.assign(this.element.dataset, {
      tournament: tournament.number,
      round: hand.number,
      table: hand.table,
    });
    this.moveMarker();
    this.seek(0);
  }

  seek(beat) {
    this.beat = beat;
    this.drawTable(tableAfter(this.hand, this.beats.slice(0, beat + 1).flat()));
    const log = find("#log");
    log.replaceChildren(
      ...this.beats
        .slice(0, beat + 1)
        .flatMap((steps, at) => steps.map((step) => this.logLine(step, at)).filter(Boolean)),
    );
    log.scrollTop = log.scrollHeight;
  }

  sees(index) {
    return this.viewer === null || this.viewer === this.hand.players[index];
  }

  logLine(step, beat) {
    const cards = [...(this.sees(step.player) ? step.down : []), ...step.up];
    if (!step.phrase || (step.kind === "deal" && !cards.length)) return null;
    const name = step.player >= 0 && html("bdi", {}, this.nameOf(this.hand.players[step.player]));
    const marks = {
      "data-kind": step.kind,
      class: beat === this.beat ? "now" : null,
      click: () => this.seek(beat),
    };
    return html(
      "li",
      marks,
      name,
      ` ${step.phrase} `,
      cards.map((card) => cardElement(card)),
    );
  }

  seatElement(number, table) {
    const { hand } = this;
    const index = hand.seats.indexOf(number);
    const seat = table.seats[index];
    const bottom = hand.seats[hand.players.indexOf(this.viewer)] ?? 1;
    const style = placeOf((number - bottom + this.seats) % this.seats, this.seats);
    const button =
      hand.button === number && html("span", { class: "button", title: "The button" }, "D");
    if (!seat)
      return html(
        "div",
        { class: "seat empty", style },
        html("div", { class: "cards" }),
        html("div", { class: "plate" }, button),
      );
    const hasUp = seat.cards.some((card) => card.up);
    const cards = seat.cards
      .filter((card) => !seat.out || card.up || this.sees(index))
      .map((card) =>
        cardElement(
          (card.up || card.shown || this.sees(index)) && card.name,
          hasUp && !card.up ? "down" : "",
        ),
      );
    const name = this.nameOf(hand.players[index]);
    const state = [seat.out && "out", seat === table.actor && "acting", seat.won && "won"].filter(
      Boolean,
    );
    return html(
      "div",
      { class: `seat ${state.join(" ")}`, style, "data-player": hand.players[index] },
      html("div", { class: `cards${cards.length > 4 ? " many" : ""}` }, cards),
      html(
        "div",
        { class: "plate", title: name },
        nameElement(name),
        html("span", { class: "stack" }, chips(seat.stack)),
        button,
      ),
      html("div", { class: "badge" }, seat.badge),
      seat.bet > 0 && html("div", { class: "bet" }, chips(seat.bet)),
    );
  }

  drawTable(table) {
    const potName = (i) => (table.pots.length === 1 ? "Pot" : i ? "Side pot" : "Main pot");
    const pots = table.pots.map(
      (pot, i) =>
        pot > 0 && html("span", { class: "pot" }, `${potName(i)} `, html("b", {}, chips(pot))),
    );
    find("#felt").dataset.seats = this.seats;
    find("#felt").replaceChildren(
      html(
        "div",
        { class: "middle" },
        html(
          "div",
          { class: "board" },
          table.board.map((card) => cardElement(card)),
        ),
        html("div", { class: "pots" }, pots),
      ),
      ...Array.from({ length: this.seats }, (_, seat) => this.seatElement(seat + 1, table)),
    );
  }
}

if (find("#replayer")) new Replayer(find("#replayer"), dataOf(find("#replays")));
