// Draws the replayer's table. A `scene` is a hand, with the names and the view of it to draw.

const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };

const chips = (count) => count.toLocaleString("en-US");
const money = (cents) => (cents / 100).toLocaleString("en-US", { minimumFractionDigits: 2 });

function cardElement(name, more = "") {
  if (!name || name === "??") return html("span", { class: "card back" });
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

function seatElement(scene, number, table) {
  const { hand, seats } = scene;
  const index = hand.seats.indexOf(number);
  const seat = table.seats[index];
  const bottom = hand.seats[hand.players.indexOf(scene.viewer)] ?? 1;
  const style = placeOf((number - bottom + seats) % seats, seats);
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
    .filter((card) => !seat.out || card.up || (scene.sees(index) && card.name !== "??"))
    .map((card) =>
      cardElement(
        (card.up || card.shown || scene.sees(index)) && card.name,
        hasUp && !card.up ? "down" : "",
      ),
    );
  const name = scene.nameAt(index);
  const state = [seat.out && "out", seat === table.actor && "acting", seat.won && "won"];
  const bounty = hand.bounties?.[index];
  return html(
    "div",
    {
      class: `seat ${state.filter(Boolean).join(" ")}`,
      style,
      "data-player": hand.players[index],
    },
    html("div", { class: `cards${cards.length > 4 ? " many" : ""}` }, cards),
    html(
      "div",
      { class: "plate", title: name },
      nameElement(name),
      html("span", { class: "stack" }, chips(seat.stack)),
      bounty && html("span", { class: "bounty", title: "Its bounty" }, money(bounty)),
      button,
    ),
    html("div", { class: "badge" }, seat.badge),
    seat.bet > 0 && html("div", { class: "bet" }, chips(seat.bet)),
  );
}

function drawFelt(scene, table) {
  const potName = (i) => (table.pots.length === 1 ? "Pot" : i ? "Side pot" : "Main pot");
  const pots = table.pots.map(
    (pot, i) =>
      pot > 0 && html("span", { class: "pot" }, `${potName(i)} `, html("b", {}, chips(pot))),
  );
  const board = table.board.map((card) => cardElement(card));
  find("#felt").dataset.seats = scene.seats;
  find("#felt").replaceChildren(
    html(
      "div",
      { class: "middle" },
      html("div", { class: "board" }, board),
      html("div", { class: "pots" }, pots),
    ),
    ...Array.from({ length: scene.seats }, (_, seat) => seatElement(scene, seat + 1, table)),
  );
}
