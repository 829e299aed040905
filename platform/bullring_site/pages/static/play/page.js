// Runs a person's game: sends each move, and shows what came of it card by card.

import { positionOf, sentenceOf } from "../viewer/caption.js";
import { bullIcon, seatBadge } from "../viewer/cards.js";
import { Cursor } from "../viewer/cursor.js";
import { fill, html } from "../viewer/dom.js";
import { prefersStillness } from "../viewer/motion.js";
import { knownTo, scenesOf } from "../viewer/scenes.js";
import { connectResult } from "../viewer/scores.js";
import { Table } from "../viewer/table.js";
import { Choices } from "./choices.js";
import { sendMove } from "./server.js";

const PERSON = 0;

const named = [...document.querySelectorAll("[data-part]")];
const parts = Object.fromEntries(named.map((part) => [part.dataset.part, part]));
let state = JSON.parse(document.getElementById("play-state").textContent);
let cursor = null;
// Whether the last move had been made already, and differently.
let wasOvertaken = false;

const table = new Table(state.game, { ...parts, ownSeats: [PERSON] });
const choices = new Choices(parts, PERSON, move);

async function move(choice) {
  const { decision, due, labels } = state;
  const answer = await sendMove(parts.form, decision, choice, (trouble) => say(labels[trouble]));
  if (!answer) {
    say(labels.failed);
    choices.unlock();
    return;
  }
  state = answer;
  const first = cursor.last + 1;
  const frame = state.game.frames[first];
  wasOvertaken = choice !== (due === "row" ? frame.row : frame.cards[PERSON]);
  showFrom(first);
}

function say(text) {
  // A screen reader would say it again at each attempt.
  if (parts.sentence.textContent === text) return;
  parts.sentence.textContent = parts.announcer.textContent = text;
}

/** Play the steps from this one on, and then ask for the next move. */
function showFrom(first) {
  const scenes = scenesOf(state.game);
  const pace = Number(parts.pace.value);
  const start = pace ? Math.min(first, scenes.length - 1) : scenes.length - 1;
  cursor = new Cursor(scenes);
  cursor.speed = pace || 1;
  if (!state.due) connectResult(parts.result, { game: state.game, cursor });
  cursor.onChange((duration) => {
    draw(scenes[cursor.step], duration);
    if (cursor.step === cursor.last) ask(scenes.at(-1), scenes.slice(first));
  });
  // Cards can move only from the step before, which is the one on the table.
  cursor.step = start === first ? start - 1 : start;
  cursor.seek(start, { animate: true });
  cursor.resume();
}

function draw(scene, duration) {
  table.draw(knownTo(scene, PERSON), duration);
  parts.position.textContent = positionOf(state.game, scene);
  parts.sentence.replaceChildren(...sentenceOf(state.game, scene));
  const totals = scene.totals.map((total, seat) => html("b", {}, seatBadge(seat), total));
  parts.totals.replaceChildren(bullIcon(), ...totals);
  choices.follow(scene, state);
  parts.skip.hidden = false;
}

function ask(scene, news) {
  const { due, game, labels } = state;
  const hadFocus = choices.hasFocus || document.activeElement === parts.skip;
  if (due) {
    const prompt = fill(labels[due], { card: scene.card });
    const turn = due === "row" ? scene.turn : (scene.turn ?? -1) + 1;
    parts.position.textContent = positionOf(game, { ...scene, turn });
    parts.sentence.replaceChildren(html("strong", {}, ...prompt));
  }
  report(news.filter(({ kind }) => kind !== "choose"));
  if (due) parts.sentence.prepend(...headline(news), " ");
  if (wasOvertaken) parts.announcer.prepend(labels.overtaken, " ");
  choices.offer(scene, state);
  parts.skip.hidden = true;
  parts.afterwards.hidden = due !== null;
  if (hadFocus && due) choices.focus();
  else if (hadFocus) parts.afterwards.querySelector("a").focus({ preventScroll: true });
}

/** At once, or after a skip, nothing else says how the table came to be as it is. */
function headline(news) {
  const { game, labels } = state;
  if (wasOvertaken) return [labels.overtaken];
  if (news.some(({ kind }) => kind === "deal")) return [labels.newRound];
  const take = news.find(({ kind, seat }) => kind === "take" && seat === PERSON);
  return take ? sentenceOf(game, take) : [];
}

/** Tell the steps in writing, and aloud all at once: speech could not keep up with the cards. */
function report(scenes) {
  const lines = scenes.map((scene) => html("li", {}, ...sentenceOf(state.game, scene)));
  parts.log.querySelector("ol").replaceChildren(...lines);
  parts.log.hidden = !lines.length;
  const spoken = state.due ? [...lines, parts.sentence] : lines;
  parts.announcer.textContent = spoken.map((line) => line.textContent).join(" ");
}

function skip() {
  if (cursor.isPlaying) cursor.seek(cursor.last);
}

function connectPace(menu) {
  const key = "bullring-pace";
  if (prefersStillness()) menu.value = "0";
  try {
    menu.value = localStorage.getItem(key) ?? menu.value;
    menu.addEventListener("change", () => localStorage.setItem(key, menu.value));
  } catch {
    // The browser keeps nothing for this site.
  }
}

connectPace(parts.pace);
parts.skip.addEventListener("click", skip);
addEventListener("keydown", ({ key }) => key === "Escape" && skip());
document.querySelector(".p-game").classList.add("v-ready");
showFrom(state.game.frames.length);
parts.choices.parentElement.scrollIntoView({ block: "nearest" });
if (parts.board.getBoundingClientRect().bottom > innerHeight) parts.board.scrollIntoView(false);
