// Making elements. Text only ever goes in as text nodes, so no name can become markup.

const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const dataOf = (script) => JSON.parse(script.textContent);
const present = (value) => value !== null && value !== undefined;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (typeof value === "number") element.setAttribute(name, +value.toFixed(2));
    else if (present(value)) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function download(name, text, type) {
  const link = html("a", { download: name, href: URL.createObjectURL(new Blob([text], { type })) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

function showTip(event, text) {
  const tip = find("#tip");
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  const left = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 6);
  const above = event.clientY - tip.offsetHeight - 12;
  tip.style.left = `${Math.max(left, 6)}px`;
  tip.style.top = `${above > 0 ? above : event.clientY + 18}px`;
}

// Attributes that give an element a tooltip. `text` is called only when it is needed.
const withTip = (text) => ({
  pointermove: (event) => showTip(event, text(event)),
  pointerdown: (event) => showTip(event, text(event)),
  pointerleave: (event) => event.pointerType === "mouse" && showTip(event, ""),
});
addEventListener("scroll", () => showTip(null, ""), { passive: true });
