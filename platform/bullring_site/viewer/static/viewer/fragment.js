// Keeps the position in the URL, as `#step=12&seat=2&analysis=2`, counted from 1. `seat` is the
// watched seat and `analysis` the analysed one. Other fields are left alone.
// Without a step there, `?round=2&turn=5&seat=3` opens the game at that decision, and with `&row=1`
// at that turn's choice of a row.

// Browsers refuse to rewrite the URL more than about three times a second.
const WRITE_EVERY = 350;

export function readFragment() {
  return new URLSearchParams(location.hash.slice(1));
}

/** Links with `data-same-position` lead to this game on another page, and follow the position. */
export function connectFragment(root, replay, analysis, signal) {
  let timer = null;
  const pointLinks = () => {
    for (const link of document.querySelectorAll("a[data-same-position]")) {
      link.hash = fragmentOf(replay.cursor, analysis);
    }
  };
  const write = () => {
    clearTimeout(timer);
    timer = null;
    history.replaceState(history.state, "", fragmentOf(replay.cursor, analysis));
  };
  const writeSoon = () => {
    timer ??= setTimeout(write, WRITE_EVERY);
    pointLinks();
  };
  // What is clicked elsewhere on the page may read the address, or leave it in the history.
  const catchUp = ({ target }) => timer !== null && !root.contains(target) && write();
  follow(replay, analysis);
  pointLinks();
  replay.cursor.onChange(writeSoon);
  analysis.addEventListener("toggle", writeSoon);
  addEventListener("click", catchUp, { signal, capture: true });
  addEventListener("hashchange", () => isAnchor() || follow(replay, analysis), { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
}

function follow({ game, scenes, cursor }, analysis) {
  const fields = readFragment();
  const [step, seat] = fields.has("step") ? numbers(fields, "step", "seat") : asked(scenes);
  const [analysed] = numbers(fields, "analysis");
  cursor.seek(step || 0);
  cursor.watch(seat in game.seats ? seat : null);
  if (cursor.seat === null && analysed in game.seats) analysis.pick(analysed);
  analysis.setOpen(fields.has("analysis"));
}

function numbers(fields, ...names) {
  return names.map((name) => parseInt(fields.get(name), 10) - 1);
}

function asked(scenes) {
  const fields = new URLSearchParams(`${location.hash.slice(1)}&${location.search.slice(1)}`);
  const [round, turn, seat] = numbers(fields, "round", "turn", "seat");
  const inRound = scenes.filter((scene) => scene.round === round);
  const inTurn = inRound.filter((scene) => scene.turn === turn);
  const rowChoice = fields.has("row") ? inTurn.find((scene) => scene.kind === "low") : null;
  return [(rowChoice ?? inTurn[0] ?? inRound[0])?.step, seat];
}

/** Say whether the fragment is a link within the page, such as the one past the navigation. */
function isAnchor() {
  return location.hash !== "" && !location.hash.includes("=");
}

function fragmentOf({ step, seat }, analysis) {
  const fields = isAnchor() ? new URLSearchParams() : readFragment();
  const set = (name, at) => (at === null ? fields.delete(name) : fields.set(name, at + 1));
  set("step", step);
  set("seat", seat);
  // An embed has no analysis, but hands the field on to the game's own page.
  if (analysis.exists) set("analysis", analysis.isOpen ? analysis.seat : null);
  return `#${fields}`;
}
