// Decides which key presses are the replayer's, and which are left to the browser.

// `actions` has a function for each of the replayer's keys.
function listenForKeys(replayer, actions) {
  // A control that was reached with Tab keeps its own keys. One that was clicked does not.
  let clicked = false;
  addEventListener("pointerdown", () => (clicked = true), { capture: true });
  const takeFocus = () => replayer.focus({ preventScroll: true });

  function isOurs({ key, target, altKey, ctrlKey, metaKey }) {
    if (altKey || ctrlKey || metaKey) return false;
    const own = key === " " ? "select, input, button, summary" : "select, input";
    if (!clicked && target.matches(own)) return false;
    if (replayer.contains(target) || !find("nav")) return true;
    // From elsewhere in a report, the keys that scroll it are left alone.
    const { top, bottom } = find(".stage").getBoundingClientRect();
    return /Left|Right/.test(key) && top < innerHeight && bottom > 0;
  }

  addEventListener("keydown", (event) => {
    if (event.key === "Tab") clicked = false;
    if (!actions[event.key] || !isOurs(event)) return;
    event.preventDefault();
    if (clicked) takeFocus(); // or releasing Space would press a button
    actions[event.key]();
  });
  // A click may redraw its own target, which would lose the focus. A menu needs it to stay open.
  replayer.addEventListener("click", (event) => {
    if (clicked && !event.target.closest("select, label")) takeFocus();
  });
  addEventListener("hashchange", () => location.hash === "#replay" && takeFocus());
}
