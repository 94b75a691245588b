// Links to hands, such as #tournament=3&hand=12&table=1&player=4&step=9. The address bar follows
// the replayer, so that a reload comes back to the same place.

// Browsers refuse more than about a hundred changes of address in half a minute.
const QUICK_CHANGES = 40;
const CHANGES_WINDOW_MS = 30_000;
const SLOW_CHANGE_MS = 600;

const linkOf = (place) =>
  `#${new URLSearchParams(Object.entries(place).filter(([, value]) => present(value)))}`;

// Returns the place that a link names, or null if it is no link to a hand.
function placeIn(link) {
  const given = new URLSearchParams(link.slice(1));
  if (!given.has("tournament")) return null;
  const numbers = ["tournament", "hand", "table", "player", "step"].map((key) => [
    key,
    given.has(key) ? +given.get(key) : null,
  ]);
  return { ...Object.fromEntries(numbers), bot: given.get("bot") };
}

class AddressBar {
  // `open` is called with a place, whenever a link to one is followed.
  constructor(open) {
    Object.assign(this, { changes: [], timer: null });
    const follow = () => {
      this.timer = clearTimeout(this.timer);
      const place = placeIn(location.hash);
      if (place) open(place);
    };
    addEventListener("hashchange", follow);
    // The browser says nothing of a link to the address that it is already at.
    addEventListener("click", (event) => {
      if (event.target.closest("a")?.hash === location.hash) follow();
    });
    follow();
  }

  show(link) {
    this.link = link;
    this.changes = this.changes.filter((time) => time > Date.now() - CHANGES_WINDOW_MS);
    const change = () => {
      this.timer = null;
      this.changes.push(Date.now());
      history.replaceState(null, "", this.link);
    };
    if (this.timer) return;
    if (this.changes.length < QUICK_CHANGES) change();
    else this.timer = setTimeout(change, SLOW_CHANGE_MS);
  }
}
