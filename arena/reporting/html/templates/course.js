// The replayer's chart of chips and equity, hand by hand.

const MOST_LINES = 10;

// Reverses `_line` in replayer.py, for a line of `length` values.
const unpackLine = ([start, values], length) =>
  Array.from({ length }, (_, i) =>
    i < start ? null : values[Math.min(i - start, values.length - 1)],
  );

class CourseChart {
  constructor(onPick) {
    Object.assign(this, { onPick, figure: new Figure(find("#course")), round: 0 });
  }

  // In a large field the winners' stacks would flatten a chosen player's line, so that line is
  // drawn alone, for as long as the player lasted.
  show(tournament, viewer) {
    const { course, order, players, entrants } = tournament;
    this.cash = tournament.table.cash;
    this.figure.element.hidden = !course;
    if (!course) return;
    const alone = entrants > MOST_LINES && viewer in course.lines;
    const drawn = alone ? [viewer] : order.slice(0, MOST_LINES);
    const lasted = alone && !this.cash ? course.lines[viewer].chips[1].length : Infinity;
    const x = course.rounds.slice(0, Math.max(lasted, 2));
    const keepColours =
      !alone &&
      bots.length <= LIGHT.series.length &&
      drawn.every((player) => bots.includes(players[player].name));
    const linesOf = (key) =>
      drawn.map((player) => ({
        name: players[player].name,
        bot: keepColours ? bots.indexOf(players[player].name) : null,
        chosen: player === viewer,
        y: unpackLine(course.lines[player][key], x.length),
      }));
    const average = alone ? [{ name: "Average stack", y: course.average.slice(0, x.length) }] : [];
    const views = this.cash
      ? [this.view("Chips won", x, linesOf("chips"))]
      : [
          this.view("Stack", x, [...linesOf("chips"), ...average]),
          this.view("ICM equity", x, linesOf("equity")),
        ];
    const hasEquity = linesOf("equity").some((each) => each.y.some(present));
    this.figure.show(hasEquity ? views : views.slice(0, 1));
    find("figcaption", this.figure.element).textContent = [
      "Click to go to a hand.",
      !alone &&
        drawn.length < entrants &&
        `These are the ${drawn.length} who finish best, of those in this page's hands. ` +
          "Choose a player to chart that one.",
      hasEquity &&
        "Equity is of the final prize pool, without bounties, once 100 or fewer are left.",
      tournament.cut && "This page holds only some of these hands.",
    ]
      .filter(Boolean)
      .join(" ");
  }

  view(yLabel, x, series) {
    const look = { xLabel: "Hand", yLabel, baseline: 0, legend: true, height: 230 };
    const onDrawn = (chart, frame) => {
      const marker = line(0, frame.top, 0, frame.bottom, themeNow().ink);
      chart.append(fill(marker, { "pointer-events": "none" }, []));
      this.place = (round) =>
        marker.setAttribute("transform", `translate(${frame.x(Math.min(round, x.at(-1)))})`);
      this.mark(this.round);
    };
    return [yLabel, { type: "lines", x, series, ...look, onPick: this.onPick, onDrawn }];
  }

  // Moves the marker to the hand that is on the table.
  mark(round) {
    this.round = round;
    this.place?.(round);
  }
}
