// Shows the analysis: each option's cost, the verdict, each seat's blunders and their marks.

import { botName, cardFace, seatBadge } from "./cards.js";
import { sliderMark } from "./controls.js";
import { describe, fill, format, html } from "./dom.js";

// Bars are drawn against at least this many heads, so that a trifle looks like one.
const LEAST_SPREAD = 4;

export function connectAnalysis(parts, replay, analysis, actions) {
  for (const button of parts.analysis.querySelectorAll("[data-action]")) {
    button.addEventListener("click", actions[button.dataset.action].run);
  }
  const marks = html("span");
  parts.marks.append(marks);
  connectSeats(parts.analysed, replay, analysis);
  analysis.onChange(() => {
    const { cursor } = replay;
    const blunders = analysis.isOpen ? analysis.blunders(cursor.seat) : [];
    marks.replaceChildren(...blunders.map(({ step }) => sliderMark("blunder", step, cursor.last)));
    parts.progress.textContent = progress(replay, analysis, blunders.length);
    drawDecision(parts, replay, analysis);
    if (parts.analysis.hidden === analysis.isOpen) setShown(parts, analysis.isOpen);
  });
}

function setShown({ analysis: panel, analyse: button, costs, board }, isShown) {
  if (panel.contains(document.activeElement)) button.focus();
  panel.hidden = !isShown;
  button.setAttribute("aria-expanded", isShown);
  if (!isShown) return;
  // Show as much of the analysis as leaves its costs and the rows in sight.
  for (const part of [panel, costs.parentElement, board]) part.scrollIntoView({ block: "nearest" });
}

function connectSeats(group, { game }, analysis) {
  game.seats.forEach(({ bot }, seat) => {
    const tally = html("span");
    const picture = html("span", { class: "v-tally" }, seatBadge(seat), tally);
    const button = html("button", { type: "button", class: "v-button" }, picture);
    button.addEventListener("click", () => analysis.pick(seat));
    group.append(button);
    analysis.onChange(() => {
      const count = analysis.blunders(seat).length;
      tally.replaceChildren(...(count ? [diamond(), " ", count] : []));
      button.title = format(game.labels.analysis.blunders, { seat: seat + 1, bot, count });
      describe(picture, button.title);
      button.setAttribute("aria-pressed", seat === analysis.seat);
    });
  });
}

/** Draw the sign of a blunder, as on the slider. */
function diamond() {
  return html("i", { class: "v-diamond" });
}

function progress({ game, cursor }, { state, share }, count) {
  const label = state === "done" && cursor.seat !== null ? "doneSeat" : state;
  const percent = number(share, { style: "percent" });
  return format(game.labels.analysis[label] ?? "", { share: percent, count, seat: cursor.seat + 1 });
}

function drawDecision({ costs, verdict }, { game, scenes, cursor }, analysis) {
  const scene = scenes[cursor.step];
  const decisions = analysis.decisionsIn(scene.round);
  const decision = decisions && decisionAt(scene, decisions);
  const labels = { ...game.labels.analysis, ...(analysis.seat === game.person && game.labels.you) };
  const bot = botName(analysis.seat, game.seats[analysis.seat].bot);
  const lack = analysis.state === "failed" ? labels.missing : labels.waiting;
  const otherwise = decisions ? excuse(scene, analysis.seat, labels) : lack;
  const said = decision ? verdictOn(decision, labels, bot) : fill(otherwise, { bot });
  const words = html("span", {}, ...said);
  if (decision?.why) words.append(" ", reasonFor(decision, game.labels));
  if (analysis.ranOut) words.append(" ", html("b", {}, labels.noMore));
  costs.replaceChildren(...(decision?.options ?? []).map((_, at) => option(game, decision, at)));
  verdict.setAttribute("aria-live", cursor.isPlaying ? "off" : "polite");
  // A screen reader would say it again at each step of the turn.
  if (verdict.textContent !== words.textContent) verdict.replaceChildren(words);
}

/** A row choice shows while its row is being taken, and the card's for the rest of the turn. */
function decisionAt(scene, decisions) {
  const turn = scene.kind === "deal" ? 0 : scene.turn;
  const isNow = ({ step, at_row_choice }) => !at_row_choice || [0, 1].includes(scene.step - step);
  return decisions.findLast((decision) => decision.turn === turn && isNow(decision));
}

function excuse({ kind, hands }, seat, labels) {
  if (kind === "score" || kind === "end") return labels.noTurn;
  return hands[seat].length ? labels.notOwn : labels.noChoice;
}

function verdictOn(decision, labels, bot) {
  const { played, best, gap, error, blunder } = decision;
  const grade = played === best ? "best" : gap > error ? "worse" : "close";
  const words = fill(labels[grade + (decision.at_row_choice ? "Row" : "Card")], {
    bot,
    played: html("b", {}, nameOf(decision, played)),
    best: html("b", {}, nameOf(decision, best)),
    gap: html("b", {}, `${heads(gap)}\u00a0±\u00a0${heads(error)}`),
  });
  const tag = html("span", { class: "v-tag v-tag-blunder" }, diamond(), labels.blunder);
  return blunder ? [tag, " ", ...words] : words;
}

function reasonFor(decision, { reasons, rowHeads }) {
  const { why, played, best } = decision;
  const text = reasons[why.cause] + ("now" in why ? ` ${reasons.parts}` : "");
  const sentence = format(text, {
    played: nameOf(decision, played),
    best: nameOf(decision, best),
    chance: number(why.chance ?? 0, { style: "percent" }),
    row: why.row + 1,
    row_heads: rowHeads[why.row_heads],
    best_row_heads: rowHeads[why.best_row_heads],
    heads: heads(why.heads ?? 0),
    best_heads: heads(why.best_heads ?? 0),
    now: signed(why.now ?? 0),
    later: signed(why.later ?? 0),
    spared: signed(why.spared ?? 0),
  });
  return html("span", { class: "v-why" }, sentence);
}

function option(game, decision, at) {
  const { costs, played, best, at_row_choice: isRow } = decision;
  const labels = game.labels.analysis;
  const name = nameOf(decision, at);
  const title = format(isRow ? labels.row : labels.card, { number: name });
  const bar = html("i");
  const spread = Math.max(LEAST_SPREAD, Math.max(...costs) - costs[best]);
  bar.style.height = `${(100 * (costs[at] - costs[best])) / spread}%`;
  const picture = html(
    "span",
    { class: "v-option" },
    html("span", { class: "v-bar" }, bar),
    html("b", {}, heads(costs[at])),
    isRow ? html("span", { class: "v-row-tile" }, title) : cardFace(name, game.heads[name]),
    html("small", {}, at === best ? "★" : "", at === played ? "●" : ""),
  );
  picture.classList.toggle("v-best", at === best);
  picture.classList.toggle("v-played", at === played);
  describe(picture, format(labels.option, { option: title, cost: heads(costs[at]) }));
  return html("li", {}, picture);
}

function nameOf({ options, at_row_choice }, at) {
  return options[at] + (at_row_choice ? 1 : 0);
}

function heads(value) {
  return number(value, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
}

function signed(value) {
  const sign = value > 0 ? "+" : value < 0 ? "−" : "";
  return sign + heads(Math.abs(value));
}

function number(value, options) {
  return value.toLocaleString(document.documentElement.lang || undefined, options);
}
