// Bringing the page to life: figures, sorting, saving, and picking bots out in colour.

const SAVED_WIDTH = 720;
const USUALLY_PICKED = 6; // of a line-up too large to colour in full
const bots = dataOf(find("#bots"));
const darkness = matchMedia("screen and (prefers-color-scheme: dark)");
const themeNow = () => (darkness.matches ? DARK : LIGHT);
const figures = [];

// For each bot that is picked out, which colour it has.
const firstPicked = bots.length > LIGHT.series.length ? USUALLY_PICKED : bots.length;
const picks = new Map(Array.from({ length: firstPicked }, (_, bot) => [bot, bot]));
const colourIn = (theme) => (bot) => theme.series[picks.get(bot) % theme.series.length];
const draw = (spec, width, theme) =>
  CHARTS[spec.type](spec, { width, theme, bots, colourOf: colourIn(theme) });

const fileName = (...parts) =>
  parts
    .join(" ")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 80) || "figure";

// A saved chart is for paper: light, and of one width, whatever the screen is like.
function saveChart(spec, name) {
  const chart = draw({ ...spec, onDrawn: null }, SAVED_WIDTH, LIGHT);
  findAll(".readout", chart).forEach((sheet) => sheet.remove());
  chart.prepend(box(0, 0, "100%", "100%", LIGHT.paper));
  download(`${name}.svg`, new XMLSerializer().serializeToString(chart), "image/svg+xml");
}

class Figure {
  constructor(element) {
    this.element = element;
    this.canvas = find(".canvas", element);
    this.chosen = 0;
    find("[data-save]", element).onclick = () => {
      const [view, spec] = this.views[this.chosen];
      saveChart(spec, fileName(element.dataset.name, view));
    };
    new ResizeObserver(() =>
      requestAnimationFrame(() => {
        if (this.canvas.clientWidth !== this.width) this.draw();
      }),
    ).observe(this.canvas);
    figures.push(this);
  }

  // Each view is a name and a chart's data.
  show(views) {
    this.views = views;
    const buttons = views.map(([name], index) =>
      html(
        "button",
        {
          click: () => {
            this.chosen = index;
            this.draw();
          },
        },
        name,
      ),
    );
    find(".switch", this.element).replaceChildren(...(views.length > 1 ? buttons : []));
    this.draw();
  }

  draw() {
    if (!this.views) return; // the replayer has had no tournament to chart
    this.width = this.canvas.clientWidth;
    findAll(".switch button", this.element).forEach((button, index) =>
      button.setAttribute("aria-pressed", index === this.chosen),
    );
    const chart = draw(this.views[this.chosen][1], Math.max(this.width, 260), themeNow());
    this.canvas.replaceChildren(
      fill(chart, { role: "img", "aria-label": this.element.dataset.name }, []),
    );
  }
}

function colourDots() {
  for (const dot of findAll(".dot")) {
    dot.setAttribute("aria-pressed", picks.has(+dot.dataset.bot));
    dot.style.setProperty("--colour", colourIn(themeNow())(+dot.dataset.bot) ?? "");
  }
}

function redraw() {
  colourDots();
  figures.forEach((figure) => figure.draw());
}

function togglePick(bot) {
  const used = new Set(picks.values());
  if (!picks.delete(bot))
    picks.set(
      bot,
      bots.findIndex((_, colour) => !used.has(colour)),
    );
  redraw();
}

// Words sort from A, and numbers from the largest, but for ranks. Empty cells always come last.
function sortBy(heading) {
  const table = heading.closest("table");
  const isWords = heading.classList.contains("words");
  const before = heading.getAttribute("aria-sort");
  const rising = before ? before === "descending" : isWords || heading.textContent === "#";
  findAll("th", table).forEach((each) => each.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
  const keyed = [...table.tBodies[0].rows].map((row) => [
    row.cells[heading.cellIndex].dataset.key,
    row,
  ]);
  keyed.sort(([a], [b]) => {
    if (!present(a) || !present(b)) return present(b) - present(a);
    return (isWords ? a.localeCompare(b, "en", { numeric: true }) : a - b) * (rising ? 1 : -1);
  });
  table.tBodies[0].append(...keyed.map(([, row]) => row));
}

function latexOf(table) {
  const named = {
    "\\": "backslash",
    "<": "less",
    ">": "greater",
    "|": "bar",
    "~": "asciitilde",
    "^": "asciicircum",
  };
  const escape = (text) =>
    text.replace(/[\\<>|~^&%$#_{}[\]*−–]/g, (sign) =>
      named[sign]
        ? `\\text${named[sign]}{}`
        : ({ "−": "$-$", "–": "--" }[sign] ?? ("[]*".includes(sign) ? `{${sign}}` : `\\${sign}`)),
    );
  const headings = findAll("th", table);
  const [head, ...body] = [...table.rows].map(
    (row) =>
      `${headings.map((heading) => escape(row.cells[heading.cellIndex].textContent)).join(" & ")} \\\\`,
  );
  const sides = headings
    .map((heading) => (heading.classList.contains("words") ? "l" : "r"))
    .join("");
  const lines = [
    "% needs \\usepackage{booktabs}",
    `\\begin{tabular}{${sides}}`,
    "\\toprule",
    head,
    "\\midrule",
  ];
  return [...lines, ...body, "\\bottomrule", "\\end{tabular}", ""].join("\n");
}

for (const element of findAll("figure.chart"))
  new Figure(element).show(dataOf(find("script", element)));
for (const element of findAll("figure.table")) {
  const name = fileName(element.dataset.name);
  for (const heading of findAll("th", element)) heading.onclick = () => sortBy(heading);
  for (const button of findAll("[data-save]", element)) {
    button.onclick = () =>
      button.dataset.save === "svg"
        ? saveChart(dataOf(find("script", element)), name)
        : download(`${name}.tex`, latexOf(find("table", element)), "text/plain");
  }
}
for (const dot of findAll(".dot")) dot.onclick = () => togglePick(+dot.dataset.bot);
for (const button of findAll("[data-file]")) {
  button.onclick = () =>
    download(button.dataset.file, find("pre", button.parentNode).textContent, "text/plain");
}
darkness.addEventListener("change", redraw);
colourDots();
