// Each kind of chart, as a function from its data to an SVG element. `look` has the width, the
// theme, the bots' names, and `colourOf`, which gives nothing for a bot that is not picked out.

const NARROW = 480;
const RANKS = "AKQJT98765432";

function pathThrough(xs, ys, x, y) {
  let pen = "M";
  const moves = ys.map((value, i) => {
    const move = present(value) ? `${pen}${x(xs[i]).toFixed(1)} ${y(value).toFixed(1)}` : "";
    pen = present(value) ? "L" : "M";
    return move;
  });
  return moves.join("");
}

function drawSeries(spec, series, frame, theme) {
  const { x, y } = frame;
  const colour = series.colour ?? theme.faint;
  const points = spec.x.map((_, i) => i).filter((i) => present(series.y[i]));
  const marks = spec.dots && series.colour && points.length <= 60 ? points : [];
  const edge = (key, indices) => indices.map((i) => `${x(spec.x[i])},${y(series[key][i])}`);
  const band = series.low && [...edge("low", points), ...edge("high", [...points].reverse())];
  const stroke = {
    stroke: colour,
    "stroke-width": series.chosen ? 3.2 : series.colour ? 1.8 : 1,
    "stroke-linejoin": "round",
  };
  return [
    band && svg("polygon", { points: band.join(" "), fill: colour, opacity: 0.14 }),
    svg("path", { d: pathThrough(spec.x, series.y, x, y), fill: "none", ...stroke }),
    marks.map((i) => svg("circle", { cx: x(spec.x[i]), cy: y(series.y[i]), r: 2.5, fill: colour })),
  ];
}

// A sheet over the lines, which tells their values at the pointer, and reports clicks.
function readout(spec, picked, frame) {
  const nearest = (event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const at = frame.left + ((event.clientX - left) / width) * (frame.right - frame.left);
    const distances = spec.x.map((value) => Math.abs(frame.x(value) - at));
    return distances.indexOf(extent([...distances, Infinity])[0]);
  };
  const tip = withTip((event) => {
    const i = nearest(event);
    const rows = picked.filter((series) => present(series.y[i])).sort((a, b) => b.y[i] - a.y[i]);
    const values = rows.map(
      (series) => `${series.name || spec.yLabel}: ${number(series.y[i], spec.style)}`,
    );
    return [`${spec.xLabel} ${spec.xNames?.[i] ?? number(spec.x[i])}`, ...values].join("\n");
  });
  const click = spec.onPick && ((event) => spec.onPick(spec.x[nearest(event)]));
  const size = [frame.right - frame.left, frame.bottom - frame.top];
  return box(frame.left, frame.top, ...size, "none", {
    "pointer-events": "all",
    class: "readout",
    ...tip,
    click,
  });
}

function drawLines(spec, { width, theme, bots, colourOf }) {
  const all = spec.series.map((series, i) =>
    present(series.bot)
      ? { ...series, name: bots[series.bot], colour: colourOf(series.bot) }
      : { ...series, colour: theme.series[i % theme.series.length] },
  );
  const picked = all.filter((series) => series.colour);
  const named = picked.filter((series) => series.name);
  // Names go at the ends of the lines, if there is room and the lines do not end together.
  const atEnds = width >= NARROW && !spec.legend && named.length <= 12;
  const room = atEnds ? Math.min(widest(named.map((series) => series.name)), width / 4) : 0;
  const keys = legend(
    atEnds ? [] : named.map((series) => [series.name, series.colour]),
    0,
    width,
    theme,
  );
  const height = keys.height + (spec.height ?? (width < NARROW ? 260 : 330));
  const values = [
    spec.baseline,
    ...all.flatMap((series) => [series.y, series.low, series.high].flat()),
  ];
  const size = { width, height, top: keys.height + 8, rightMargin: room + (room ? 10 : 20) };
  const xs = padded(extent(spec.x), spec.xNames ? 0.5 / (spec.x.length - 1) : spec.dots ? 0.02 : 0);
  const frame = axes(spec, theme, xs, padded(extent(values), 0.04), size);
  const ends = named.map((series) => frame.y(series.y.findLast(present) ?? 0));
  const rows = spread(ends, 14, frame.top, frame.bottom);
  const base = present(spec.baseline) && frame.y(spec.baseline);
  const chart = picture(
    width,
    height,
    keys.parts,
    frame.parts,
    base && line(frame.left, base, frame.right, base, theme.quiet),
    [...all.filter((series) => !series.colour), ...[...picked].reverse()].map((s) =>
      drawSeries(spec, s, frame, theme),
    ),
    atEnds &&
      named.map((series, i) =>
        label(frame.right + 6, rows[i], shortened(series.name, room), series.colour),
      ),
    readout(spec, picked, frame),
  );
  spec.onDrawn?.(chart, frame);
  return chart;
}

function drawScatter(spec, { width, theme, bots, colourOf }) {
  const height = width < NARROW ? 300 : 360;
  const size = { width, height, top: 10, rightMargin: 24 };
  const reach = (key) =>
    padded(
      [0, Math.min(extent([0, ...spec.points.map((point) => point[key])])[1] + 0.08, 1)],
      0.04,
    );
  const frame = axes({ ...spec, style: "%", xStyle: "%" }, theme, reach("x"), reach("y"), size);
  const points = spec.points.map((point) => ({
    ...point,
    at: [frame.x(point.x), frame.y(point.y)],
  }));
  const picked = points.filter((point) => colourOf(point.bot));
  const taken = picked.map(({ at: [x, y] }) => [x - 5, x + 5, y]);
  const isFree = ([from, to, y]) =>
    from >= frame.left &&
    to <= width &&
    y > 5 &&
    y < frame.bottom - 4 &&
    taken.every(([start, end, row]) => to < start || from > end || Math.abs(row - y) >= 13);
  const names = picked.map(({ bot, at: [x, y] }) => {
    const text = shortened(bots[bot], 140);
    const spots = [0, -14, 14, -28, 28, -42, 42, -56, 56, -70, 70].flatMap((rise) => [
      [x + 9, x + 9 + widthOf(text), y + rise],
      [x - 9 - widthOf(text), x - 9, y + rise],
    ]);
    const spot = spots.find(isFree) ?? spots[0];
    taken.push(spot);
    const near = spot[0] > x ? spot[0] - 1 : spot[1] + 1;
    return [
      spot[2] !== y && line(x, y, near, spot[2], theme.faint),
      label(spot[0], spot[2], text, colourOf(bot)),
    ];
  });
  const dots = [...points.filter((point) => !picked.includes(point)), ...picked].map((point) =>
    svg("circle", {
      cx: point.at[0],
      cy: point.at[1],
      r: 5,
      fill: colourOf(point.bot) ?? theme.faint,
      stroke: theme.paper,
      ...withTip(
        () =>
          `${bots[point.bot]}\n${spec.xLabel}: ${rounded(point.x, "%")}\n${spec.yLabel}: ${rounded(point.y, "%")}`,
      ),
    }),
  );
  return picture(width, height, frame.parts, names, dots);
}

// Names down the left side. Gives their elements, and where the rest of the chart starts.
function rowNames(names, width, theme, middleOf, size = FONT_SIZE) {
  const room = Math.min(widest(names), width * 0.3);
  const left = (room * size) / FONT_SIZE + 10;
  const parts = names.map((name, i) =>
    label(left - 8, middleOf(i), shortened(name, room), theme.ink, "end", { "font-size": size }),
  );
  return { parts, left };
}

function drawIntervals(spec, { width, theme }) {
  const middleOf = (row) => 14 + 22 * row;
  const { parts, left } = rowNames(spec.names, width, theme, middleOf);
  const bottom = middleOf(spec.rows.length) - 6;
  const xs = padded(extent([0, ...spec.rows.flat()]), 0.04);
  const x = scale(xs, left, width - 20);
  const grid = ticksIn(xs, (width - left) / 85).map((tick) => [
    line(x(tick), 0, x(tick), bottom, tick ? theme.rule : theme.quiet),
    label(x(tick), bottom + 12, tickText(tick, spec.style, 0), theme.quiet, "middle"),
  ]);
  const marks = spec.rows.map(([value, low, high], row) => [
    present(low) &&
      line(x(low), middleOf(row), x(high), middleOf(row), theme.ink, { "stroke-width": 1.5 }),
    present(value) && svg("circle", { cx: x(value), cy: middleOf(row), r: 3, fill: theme.ink }),
  ]);
  const title = label((left + width - 20) / 2, bottom + 32, spec.label, theme.quiet, "middle");
  return picture(width, bottom + 42, grid, parts, marks, title);
}

// Each bot's bar, split into parts. The first `strong` of those are in colour, and the rest grey.
function drawShares(spec, { width, theme, bots }) {
  const { parts: names, strong } = spec;
  const colours = names.map((_, i) =>
    i < strong
      ? mix(theme.strong, theme.paper, (0.62 * i) / Math.max(strong - 0.5, 1))
      : mix(
          theme.blank,
          theme.quiet,
          0.05 + (0.55 * (i - strong)) / Math.max(names.length - strong - 1, 1),
        ),
  );
  const keys = legend(
    names.map((name, i) => [name, colours[i]]),
    0,
    width,
    theme,
  );
  const step = spec.rows.length > 12 ? 18 : 28;
  const middleOf = (row) => keys.height + step * (row + 0.5);
  const { parts, left } = rowNames(bots, width, theme, middleOf);
  const bars = spec.rows.map((shares, row) => {
    let x = left;
    return shares.map((share, i) => {
      const [start, length] = [x, share * (width - left)];
      const tip = withTip(() => `${bots[row]}\n${names[i]}: ${number(share, "%")}`);
      x += length;
      return svg(
        "g",
        tip,
        box(start, middleOf(row) - step / 2 + 1.5, Math.max(length - 1, 0), step - 3, colours[i]),
        length > 30 &&
          label(
            start + length / 2,
            middleOf(row),
            rounded(share, "%"),
            inkOn(colours[i]),
            "middle",
            { "font-size": 11 },
          ),
      );
    });
  });
  return picture(width, middleOf(spec.rows.length - 0.5), keys.parts, parts, bars);
}

// With a `middle`, it is blue above that and red below. Without, it is green from nothing up.
function drawHeat(spec, { width, theme, bots }) {
  const count = spec.rows.length;
  const numbered = bots.map((name, i) => `${name} (${i + 1})`);
  const room = width - rowNames(numbered, width, theme, () => 0).left;
  const across = Math.max(Math.min(room / count, 130), 6);
  // Columns are bots' names if those fit, and otherwise their numbers.
  const named = present(spec.middle) && widest(bots) + 6 < across;
  const names = named || !present(spec.middle) ? bots : numbered;
  const down = Math.max(Math.min(across, 34), 11);
  const size = Math.min(FONT_SIZE, down - 1);
  const top = 20;
  const { parts, left } = rowNames(names, width, theme, (row) => top + down * (row + 0.5), size);
  const middle = spec.middle ?? 0;
  const reach = extent([
    0,
    ...spec.rows
      .flat()
      .filter(present)
      .map((value) => Math.abs(value - middle)),
  ])[1];
  const colourAt = (value) => {
    const end = !present(spec.middle) ? theme.strong : value > middle ? theme.high : theme.low;
    const share = Math.min(Math.abs(value - middle) / reach, 1);
    return mix(theme.blank, end, present(spec.middle) ? share : Math.sqrt(share)); // small chances show
  };
  const gap = across > 14 ? 1 : 0.4;
  const cells = spec.rows.map((values, row) =>
    values.map((value, column) => {
      if (!present(value)) return null;
      const [x, y, text] = [left + across * column, top + down * row, rounded(value, spec.style)];
      const other = present(spec.middle) ? `against ${bots[column]}` : `in rank ${column + 1}`;
      return svg(
        "g",
        withTip(() => `${bots[row]} ${other}: ${number(value, spec.style)}`),
        box(x, y, across - gap, down - gap, colourAt(value)),
        across >= 34 &&
          widthOf(text) < across &&
          (value || middle) &&
          label(x + across / 2, y + down / 2, text, inkOn(colourAt(value)), "middle", {
            "font-size": 11,
          }),
      );
    }),
  );
  const every = across >= 18 ? 1 : across >= 8 ? 5 : 10;
  const columns = bots.map(
    (name, i) =>
      (i + 1) % every === 0 &&
      label(left + across * (i + 0.5), 9, named ? name : `${i + 1}`, theme.quiet, "middle"),
  );
  const bottom = top + down * count;
  const [least, most] = [present(spec.middle) ? middle - reach : 0, middle + reach];
  const key = [
    Array.from({ length: 20 }, (_, i) =>
      box(left + 44 + 5 * i, bottom + 10, 5.3, 8, colourAt(least + ((most - least) * i) / 19)),
    ),
    label(left + 38, bottom + 14, rounded(least, spec.style), theme.quiet, "end"),
    label(left + 150, bottom + 14, rounded(most, spec.style), theme.quiet),
    label(
      Math.max(Math.min(left, width - widthOf(spec.label) - 2), 0),
      bottom + 34,
      spec.label,
      theme.quiet,
    ),
  ];
  return picture(Math.max(width, left + across * count), bottom + 44, parts, columns, cells, key);
}

function rangeGrid([chances, times], name, side, theme) {
  const cell = side / RANKS.length;
  const sum = (values) => values.reduce((a, b) => a + b, 0);
  const cells = chances.map((count, index) => {
    const [row, column] = [Math.floor(index / RANKS.length), index % RANKS.length];
    const hand = RANKS[Math.min(row, column)] + RANKS[Math.max(row, column)];
    const full = hand + (row < column ? "s" : row > column ? "o" : "");
    const colour = count ? mix(theme.blank, theme.strong, times[index] / count) : theme.paper;
    const [x, y] = [cell * column, 20 + cell * row];
    const ink = count ? mix(colour, inkOn(colour), 0.8) : theme.faint;
    return svg(
      "g",
      withTip(() => `${name}, ${full}: ${number(times[index])} of ${number(count)}`),
      box(x, y, cell - 0.7, cell - 0.7, colour),
      label(x + cell / 2 - 0.3, y + cell / 2, cell > 21 ? full : hand, ink, "middle", {
        "font-size": Math.min(cell * 0.55, 9.5),
      }),
    );
  });
  const share = sum(chances)
    ? `${rounded(sum(times) / sum(chances), "%")} of ${number(sum(chances))}`
    : "no hands";
  return [
    label(0, 8, shortened(name, (side - widthOf(share) - 10) / 1.1), theme.ink, "start", {
      "font-weight": "bold",
    }),
    label(side - 1, 8, share, theme.quiet, "end"),
    cells,
  ];
}

function drawRanges(spec, { width, theme, bots, colourOf }) {
  const picked = bots.map((_, bot) => bot).filter(colourOf);
  const gap = width < NARROW ? 10 : 24;
  const across = width < NARROW && picked.length <= 2 ? 1 : width < 700 ? 2 : 3;
  const side = (width - gap * (across - 1)) / across;
  const grids = picked.map((bot, i) =>
    svg(
      "g",
      {
        transform: `translate(${(i % across) * (side + gap)} ${Math.floor(i / across) * (side + 36)})`,
      },
      rangeGrid(spec.counts[bot], bots[bot], side, theme),
    ),
  );
  return picture(width, Math.max(Math.ceil(picked.length / across) * (side + 36) - 14, 0), grids);
}

const CHARTS = {
  lines: drawLines,
  scatter: drawScatter,
  intervals: drawIntervals,
  shares: drawShares,
  heat: drawHeat,
  ranges: drawRanges,
};
