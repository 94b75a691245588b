// A poker bot that speaks poker-arena's JSON-lines protocol: `cmd:node bot.js`.
// Standard output is for answers alone. Print anything else with console.error.

function decide(view) {
  if (view.drawing) return { action: "discard", cards: [] };
  const seen = [...view.hole, ...view.board];
  const paired = view.hole.some((own) => seen.some((card) => card !== own && card[0] === own[0]));
  if (paired && view.can_raise) return { action: "raise", to: view.min_raise_to };
  return { action: paired || view.to_call <= view.big_blind ? "call" : "fold" };
}

function hear(message) {
  if (message.type === "hello") console.log(JSON.stringify({ protocol: 1 }));
  if (message.type === "act") console.log(JSON.stringify({ id: message.id, ...decide(message.view) }));
}

let unfinished = "";
process.stdin.setEncoding("utf8").on("data", (text) => {
  const lines = (unfinished + text).split("\n");
  unfinished = lines.pop();
  for (const line of lines) hear(JSON.parse(line));
});
