// The cursor in the URL, as `#step=12&seat=2`, counted from 1. Other fields are left alone.

// Browsers refuse to rewrite the URL more than about three times a second.
const WRITE_EVERY = 350;

export function readFragment() {
  return new URLSearchParams(location.hash.slice(1));
}

export function connectFragment({ game, cursor }, signal) {
  let timer = null;
  const follow = () => {
    const fields = readFragment();
    const [step, seat] = ["step", "seat"].map((name) => parseInt(fields.get(name), 10) - 1);
    cursor.seek(step || 0);
    cursor.watch(seat in game.seats ? seat : null);
  };
  const writeSoon = () => {
    timer ??= setTimeout(() => {
      timer = null;
      write(cursor);
    }, WRITE_EVERY);
  };
  follow();
  cursor.onChange(writeSoon);
  addEventListener("hashchange", () => isAnchor() || follow(), { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
}

/** A link within the page, such as the one that skips the navigation. */
function isAnchor() {
  return location.hash !== "" && !location.hash.includes("=");
}

function write({ step, seat }) {
  const fields = isAnchor() ? new URLSearchParams() : readFragment();
  fields.set("step", step + 1);
  if (seat === null) fields.delete("seat");
  else fields.set("seat", seat + 1);
  history.replaceState(history.state, "", `#${fields}`);
}
