// The words around the replayer's table: a hand's log and result, and a player's biggest losses.

const LOSSES_LISTED = 5;
const CENTS = { maximumFractionDigits: 2 };

const nameIn = (scene, index) => html("bdi", {}, scene.nameAt(index));
const netElement = (net) =>
  html("span", { class: net > 0 ? "good" : "bad" }, number(net, "+", CENTS));

function logLine(scene, step, marks) {
  const down = scene.sees(step.player) ? step.down.filter((card) => card !== "??") : [];
  const cards = [...down, ...step.up];
  if (!step.phrase || (step.kind === "deal" && !cards.length)) return null;
  return html(
    "li",
    { "data-kind": step.kind, ...marks },
    step.player >= 0 && nameIn(scene, step.player),
    ` ${step.phrase} `,
    cards.map((card) => cardElement(card)),
  );
}

// Writes the beats so far. A fault comes before the house's action, or else after the whole hand.
function drawLog(scene, beats, faults, seek) {
  const lines = beats.flatMap((steps, beat) =>
    steps.flatMap((step) => {
      const marks = { class: beat === beats.length - 1 ? "now" : null, click: () => seek(beat) };
      const notes = faults
        .filter((fault) => fault.step === step.index)
        .map((fault) => html("li", { "data-kind": "fault", ...marks }, fault.text));
      const line = logLine(scene, step, marks);
      return step.index === scene.hand.steps.length - 1 ? [line, ...notes] : [...notes, line];
    }),
  );
  const log = find("#log");
  log.replaceChildren(...lines.filter(Boolean));
  log.scrollTop = log.scrollHeight;
}

// Writes the chips that each player won or lost over the whole hand, and the bounties paid in it.
function drawResult(scene) {
  const { net, players, knockouts = [] } = scene.hand;
  const nets = players
    .map((_, index) => index)
    .filter((index) => net[index] || players[index] === scene.viewer)
    .sort((a, b) => net[b] - net[a])
    .map((index) =>
      html(
        "li",
        { "data-player": players[index], class: players[index] === scene.viewer ? "chosen" : null },
        nameIn(scene, index),
        " ",
        net[index] ? netElement(net[index]) : html("span", { class: "quiet" }, "even"),
      ),
    );
  const bounties = knockouts.map(([victim, winner, paid, added]) =>
    html(
      "li",
      { class: "knockout" },
      nameIn(scene, winner),
      ` wins a bounty of ${money(paid)} for `,
      nameIn(scene, victim),
      added > 0 && `, and adds ${money(added)} to its own`,
    ),
  );
  const heading = html("li", { class: "quiet" }, nets.length ? "Net result:" : "Net result: even");
  find("#result").replaceChildren(heading, ...nets, ...bounties);
}

// Lists the hands of a tournament in which a player lost most chips, each with its link.
function drawLosses(tournament, viewer, words, linkTo) {
  const say = (text) => find("#losses").replaceChildren(html("p", { class: "note" }, text));
  if (viewer === null) return say("Choose a player to list its biggest losses.");
  if (!tournament.players[viewer]) return say("The chosen player is in none of these hands.");
  const { name } = tournament.players[viewer];
  const losses = tournament.hands
    .map((hand) => ({ hand, index: hand.players.indexOf(viewer) }))
    .filter(({ hand, index }) => hand.net[index] < 0)
    .sort((a, b) => a.hand.net[a.index] - b.hand.net[b.index])
    .slice(0, LOSSES_LISTED);
  const among = tournament.cut ? ", among the hands in this page" : "";
  if (!losses.length) return say(`${name} lost no chips${among}.`);
  const items = losses.map(({ hand, index }) => {
    const dealt = stepsOf(hand, words).find((s) => s.kind === "deal" && s.player === index);
    const cards = [...(dealt?.down ?? []), ...(dealt?.up ?? [])].filter((card) => card !== "??");
    const link = { href: linkTo(hand) };
    const shown = cards.map((card) => cardElement(card));
    const net = netElement(hand.net[index]);
    return html("li", {}, html("a", link, `Hand ${hand.number} `, shown, " ", net));
  });
  find("#losses").replaceChildren(
    html("h3", {}, "The biggest losses of ", html("bdi", {}, name), among),
    html("ol", {}, items),
  );
}
