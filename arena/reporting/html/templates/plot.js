// What all charts share: colours, numbers, text and axes. Colours are attributes, not styles, so
// that a chart is the same when it is saved alone.

const FONT = "Helvetica, Arial, sans-serif";
const FONT_SIZE = 12;
const LIGHT = {
  paper: "#ffffff",
  ink: "#1b1f23",
  quiet: "#5f6770",
  rule: "#e6e8ea",
  faint: "#c9ced3",
  blank: "#f1f2f1",
  strong: "#0f6b4f",
  high: "#2166ac",
  low: "#c2452d",
  series: [
    "#2563c9",
    "#e07b00",
    "#14935f",
    "#d1343f",
    "#8657c5",
    "#0c9db8",
    "#c94fa3",
    "#8a6a3a",
    "#8a9a00",
    "#4a5560",
  ],
};
const DARK = {
  paper: "#14171a",
  ink: "#e6e8ea",
  quiet: "#9aa3ad",
  rule: "#272c31",
  faint: "#464e56",
  blank: "#23282d",
  strong: "#4fc79d",
  high: "#5aa2f0",
  low: "#f07c62",
  series: [
    "#6aa1ff",
    "#ffa63d",
    "#43c995",
    "#ff6f78",
    "#b592f0",
    "#45cfe8",
    "#f08bd0",
    "#c9a36b",
    "#c2d13f",
    "#b8c2cc",
  ],
};

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

function mix(from, to, share) {
  const ends = channels(to);
  const parts = channels(from).map((start, i) => Math.round(start + (ends[i] - start) * share));
  return `#${parts.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

function inkOn(colour) {
  const [red, green, blue] = channels(colour);
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140 ? LIGHT.ink : "#ffffff";
}

// `style` may have + for a sign, and % for a percentage.
function number(value, style = "", options = { maximumSignificantDigits: 4 }) {
  const form = {
    style: style.includes("%") ? "percent" : "decimal",
    signDisplay: style.includes("+") ? "exceptZero" : "auto",
  };
  if (Math.abs(value) >= 1000 && !options.notation) options = { maximumFractionDigits: 0 };
  return value.toLocaleString("en-US", { ...form, ...options }).replace("-", "−");
}
const rounded = (value, style) => number(value, style, { maximumFractionDigits: 0 });
const tickText = (value, style, largest) =>
  number(value, style, {
    maximumSignificantDigits: 6,
    notation: largest >= 1e5 ? "compact" : "standard",
  });

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${FONT_SIZE}px ${FONT}`;
const widthOf = (text) => ruler.measureText(text).width;
const widest = (texts) => texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);

// Names that differ often do so at the end, so it is the middle that is cut.
function shortened(text, room) {
  const letters = [...text];
  for (
    let keep = Math.min(letters.length - 1, 80);
    widthOf(text) > room + 0.5 && keep > 1;
    keep--
  ) {
    text = `${letters.slice(0, keep >> 1).join("")}…${letters.slice(-(keep - (keep >> 1))).join("")}`;
  }
  return text;
}

const label = (x, y, text, fill, anchor = "start", more = {}) =>
  svg(
    "text",
    { x, y: y + 0.35 * (more["font-size"] ?? FONT_SIZE), fill, "text-anchor": anchor, ...more },
    text,
  );
const line = (x1, y1, x2, y2, stroke, more = {}) =>
  svg("line", { x1, y1, x2, y2, stroke, ...more });
const box = (x, y, width, height, fill, more = {}) =>
  svg("rect", { x, y, width, height, fill, ...more });

const picture = (width, height, ...children) =>
  svg(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      "font-family": FONT,
      "font-size": FONT_SIZE,
    },
    children,
  );

function extent(values) {
  const known = values.filter(present);
  const low = known.reduce((a, b) => Math.min(a, b), Infinity);
  const high = known.reduce((a, b) => Math.max(a, b), -Infinity);
  return !known.length ? [0, 1] : low < high ? [low, high] : [low - 1, high + 1];
}

function ticksIn([low, high], count, whole = false) {
  const rough = (high - low) / Math.max(count, 2);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max([1, 2, 5, 10].find((size) => size * power >= rough * 0.8) * power, +whole);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => +((first + i) * step).toPrecision(12));
}

const padded = ([low, high], share) => [low - (high - low) * share, high + (high - low) * share];
const scale =
  ([low, high], from, to) =>
  (value) =>
    from + ((value - low) / (high - low)) * (to - from);

// Axes and a grid. Gives their elements, the scales, and the edges of the area within.
function axes(spec, theme, xs, ys, { width, height, top, rightMargin }) {
  const yTicks = ticksIn(ys, (height - top) / 55);
  const yTexts = yTicks.map((tick) => tickText(tick, spec.style, Math.max(-ys[0], ys[1])));
  const [left, right, bottom] = [widest(yTexts) + 28, width - rightMargin, height - 40];
  const [x, y] = [scale(xs, left, right), scale(ys, bottom, top)];
  const xTicks = spec.xNames
    ? spec.x
    : ticksIn(xs, (right - left) / 85, spec.x?.every(Number.isInteger));
  const xText = (tick, i) =>
    spec.xNames
      ? shortened(spec.xNames[i], (right - left) / xTicks.length)
      : tickText(tick, spec.xStyle, xs[1]);
  const middle = (top + bottom) / 2;
  const parts = [
    yTicks.map((tick, i) => [
      line(left, y(tick), right, y(tick), theme.rule),
      label(left - 6, y(tick), yTexts[i], theme.quiet, "end"),
    ]),
    xTicks.map((tick, i) => [
      line(x(tick), bottom, x(tick), bottom + 4, theme.faint),
      label(x(tick), bottom + 14, xText(tick, i), theme.quiet, "middle"),
    ]),
    line(left, bottom, right, bottom, theme.faint),
    label((left + right) / 2, height - 8, spec.xLabel, theme.quiet, "middle"),
    label(8, middle, spec.yLabel, theme.quiet, "middle", { transform: `rotate(-90 8 ${middle})` }),
  ];
  return { parts, x, y, left, right, top, bottom };
}

// A row of keys, which wraps. Each key is a name and a colour.
function legend(keys, left, width, theme) {
  let [x, y] = [left, 8];
  const parts = keys.map(([name, colour]) => {
    const text = shortened(name, Math.min(width - left - 16, 220));
    if (x + widthOf(text) + 14 > width) [x, y] = [left, y + 18];
    const key = [box(x, y - 5, 10, 10, colour, { rx: 2 }), label(x + 14, y, text, theme.ink)];
    x += widthOf(text) + 28;
    return key;
  });
  return { parts, height: keys.length ? y + 16 : 0 };
}

// Positions as near as may be to those wanted, in the same order, but `gap` apart.
function spread(wanted, gap, least, most) {
  const order = wanted.map((_, i) => i).sort((a, b) => wanted[a] - wanted[b]);
  const placed = [...wanted];
  for (const i of order) least = (placed[i] = Math.max(placed[i], least)) + gap;
  for (const i of order.reverse()) most = (placed[i] = Math.min(placed[i], most)) - gap;
  return placed;
}
