// The replayer: which tournament, hand and step are on the table, and whose view of them.

const PLAY_MS = 700;
const HIGHLIGHTS = { fault: "Faults", elimination: "Eliminations", pot: "The biggest pots" };
const ABSENT = -1; // the viewer, when the chosen bot has no seat in a tournament's hands

const nameAndPlace = ({ name, place }) => (place ? `${name} (${place})` : name);
const option = (value, text) => html("option", { value }, text);
const botsIn = (tournament) => Object.values(tournament.players).map((player) => player.bot);

class Replayer {
  constructor(element, data) {
    Object.assign(this, data, { element, timer: null });
    this.chart = new CourseChart((round) => this.goToRound(round));
    this.bots = [...new Set(this.tournaments.flatMap(botsIn))].sort();
    find("#table").parentNode.hidden = this.tables === 1;
    this.listen();
    const first = this.tournaments.find((each) => !each.cut) ?? this.tournaments[0];
    this.chosen = first.players[first.viewer] ?? null; // a name and a bot, kept between tournaments
    this.open(first);
    this.address = new AddressBar((place) => this.follow(place));
  }

  get hand() {
    return this.tournament.hands[this.index];
  }

  // What the table and the log are drawn from. An index counts the hand's players.
  get scene() {
    const { hand, viewer, seats, tournament } = this;
    const nameAt = (index) => tournament.players[hand.players[index]].name;
    const sees = (index) => viewer === null || viewer === hand.players[index];
    return { hand, viewer, seats, nameAt, sees };
  }

  listen() {
    const move = (action) => () => {
      this.pause();
      action();
    };
    const keys = {
      ArrowLeft: move(() => this.step(-1)),
      ArrowRight: move(() => this.step(1)),
      ArrowUp: move(() => this.turn(-1)),
      ArrowDown: move(() => this.turn(1)),
      Home: move(() => this.seek(0)),
      End: move(() => this.seek(this.beats.length - 1)),
      " ": () => this.toggle(),
    };
    listenForKeys(this.element, keys);
    find("#back").onclick = keys.ArrowLeft;
    find("#forward").onclick = keys.ArrowRight;
    find("#previous-hand").onclick = keys.ArrowUp;
    find("#next-hand").onclick = keys.ArrowDown;
    find("#play").onclick = keys[" "];
    find("#slider").oninput = ({ target }) => this.goToRound(+target.value);
    find("#tournament").onchange = ({ target }) => this.open(this.tournaments[target.value]);
    find("#table").onchange = ({ target }) => this.goTo(+target.value);
    find("#viewer").onchange = ({ target }) => this.watch(target.value);
    find("#jump").onchange = ({ target }) => {
      const { hand, step } = this.tournament.highlights[target.value];
      target.value = "";
      this.goTo(hand, step);
      this.element.focus({ preventScroll: true });
    };
  }

  linkTo(hand, step = null) {
    const who = this.viewer === ABSENT ? { bot: this.chosen.bot } : { player: this.viewer };
    const { number } = this.tournament;
    return linkOf({ tournament: number, hand: hand.number, table: hand.table, ...who, step });
  }

  // Goes to the place that a link names, or says that the page does not have it.
  follow({ tournament: number, hand, table, player, bot, step }) {
    const tournament = this.tournaments.find((each) => each.number === number);
    const fits = (each) =>
      each.number === (hand ?? each.number) &&
      (present(table) ? each.table === table : !present(player) || each.players.includes(player));
    const index = tournament?.hands.findIndex(fits) ?? -1;
    this.pause();
    if (index >= 0) {
      this.tournament = tournament;
      this.choose(player, bot);
      this.open(tournament, index, step);
    }
    find("#missing").hidden = index >= 0;
    this.element.scrollIntoView();
    this.element.focus({ preventScroll: true });
  }

  // The chosen player's seat in a tournament: the one of that name, or else its bot's best.
  viewerIn({ order, players }) {
    if (!this.chosen) return null;
    const withSame = (key) => order.find((player) => players[player][key] === this.chosen[key]);
    return withSame("name") ?? withSame("bot") ?? ABSENT;
  }

  open(tournament, index = null, step = null) {
    const { hands, highlights } = (this.tournament = tournament);
    Object.assign(this, tournament.table);
    const optionsOf = (kind) =>
      highlights.flatMap((each, at) =>
        each.kind === kind ? [option(at, `Hand ${hands[each.hand].number}: ${each.text}`)] : [],
      );
    const groups = Object.entries(HIGHLIGHTS)
      .map(([kind, label]) => html("optgroup", { label }, optionsOf(kind)))
      .filter((group) => group.firstChild);
    find("#jump").replaceChildren(option("", "Choose a hand…"), ...groups);
    Object.assign(find("#slider"), { max: hands.at(-1).number, min: hands[0].number });
    this.showViewer();
    const own = hands.findIndex((hand) => hand.players.includes(this.viewer));
    this.goTo(index ?? Math.max(own, 0), step);
  }

  showViewer() {
    const { tournament } = this;
    const { order, players } = tournament;
    this.viewer = this.viewerIn(tournament);
    const here = botsIn(tournament);
    const absent = this.bots
      .filter((bot) => !here.includes(bot))
      .map((bot) => option(`bot:${bot}`, `${bot} (not here)`));
    const seated = order.map((id) => option(id, nameAndPlace(players[id])));
    find("#viewer").replaceChildren(option("", "Everybody"), ...seated, ...absent);
    find("#viewer").value = this.viewer === ABSENT ? `bot:${this.chosen.bot}` : (this.viewer ?? "");
    this.listTournaments();
    this.chart.show(tournament, this.viewer);
    drawLosses(tournament, this.viewer, this.words, (hand) => this.linkTo(hand));
  }

  listTournaments() {
    const numbers = this.tournaments.map((each, at) => {
      const some = each.cut ? ` (${each.hands.length} of its hands)` : "";
      const without = this.viewerIn(each) === ABSENT ? `, without ${this.chosen.bot}` : "";
      return option(at, `${each.number}${some}${without}`);
    });
    find("#tournament").replaceChildren(...numbers);
    find("#tournament").value = this.tournaments.indexOf(this.tournament);
  }

  // Chooses a player by its id in this tournament, or else a bot that has no seat here, or nobody.
  choose(player, bot) {
    const elsewhere = this.bots.includes(bot) ? { name: bot, bot } : null;
    this.chosen = this.tournament.players[player] ?? elsewhere;
  }

  watch(choice) {
    this.choose(choice, choice.replace(/^bot:/, ""));
    this.showViewer();
    const index = this.bestOf(this.hand.number);
    this.goTo(index, index === this.index ? this.beats[this.beat][0].index : null);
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

  // Goes to the next hand, or the one before. Returns whether there was one.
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

  toggle() {
    if (this.timer) return this.pause();
    this.timer = setInterval(() => this.step(1), PLAY_MS);
    find("#play").textContent = "Pause";
  }

  pause() {
    this.timer = clearInterval(this.timer);
    find("#play").textContent = "Play";
  }

  // Puts a hand on the table, at its start or at one of its steps.
  goTo(index, step = null) {
    this.index = index;
    const { hand, tournament } = this;
    this.beats = beatsOf(stepsOf(hand, this.words));
    const tables = tournament.hands.flatMap((each, at) =>
      each.number === hand.number ? [option(at, `${each.table}`)] : [],
    );
    find("#table").replaceChildren(...tables);
    find("#table").value = index;
    find("#slider").value = hand.number;
    const last = tournament.course?.rounds.at(-2);
    find("#hand-title").textContent = `Hand ${hand.number}${last ? ` of ${last}` : ""}`;
    find("#hand-stakes").textContent =
      `${this.cash ? "" : `Level ${hand.level}: `}${this.words[hand.stakes]}`;
    find("#missing").hidden = true;
    Object.assign(this.element.dataset, {
      tournament: tournament.number,
      round: hand.number,
      table: hand.table,
    });
    this.chart.mark(hand.number);
    drawResult(this.scene);
    const beat = this.beats.findIndex((steps) => steps.some((each) => each.index === step));
    this.seek(Math.max(beat, 0));
  }

  seek(beat) {
    this.beat = beat;
    const { scene, hand } = this;
    const beats = this.beats.slice(0, beat + 1);
    const faults = this.tournament.highlights.filter(
      (each) => each.kind === "fault" && each.hand === this.index,
    );
    drawFelt(scene, tableAfter(hand, beats.flat()));
    drawLog(scene, beats, faults, (at) => this.seek(at));
    const link = this.linkTo(hand, beat ? beats.at(-1).at(-1).index : null);
    find("#hand-link").href = link;
    this.address?.show(link);
  }
}

if (find("#replayer")) new Replayer(find("#replayer"), dataOf(find("#replays")));
