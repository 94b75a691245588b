// A hand's steps, and the table that they lead to. Nothing here knows the rules: each step comes
// with the stack, bet and pots that follow it.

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

const stepsOf = (hand, words) =>
  hand.steps.map((step, index) => ({ ...unpack(step, words), index }));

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
    if (step.kind === "runout") table.board = step.up;
    if (step.kind === "collect")
      seats.forEach((each) => {
        each.bet = 0;
      });
    if (step.kind === "street")
      seats.forEach((each) => {
        each.badge = "";
      });
    if (step.kind === "show") {
      // In a page for a team or the public, these cards were dealt as "??".
      const unseen = step.up.filter((name) => !seat.cards.some((card) => card.name === name));
      seat.cards.forEach((card) => {
        if (card.name === "??") card.name = unseen.shift();
        card.shown = true;
      });
    }
    for (const name of step.kind === "discard" ? step.down : []) {
      const index = seat.cards.findIndex((card) => card.name === name);
      seat.cards.splice(index, 1);
    }
    if (step.kind === "deal") {
      seat.cards.push(
        ...step.down.map((name) => ({ name })),
        ...step.up.map((name) => ({ name, up: true })),
      );
    }
  }
  return table;
}
