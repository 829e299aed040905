// Moves cards from where they were to where they have been drawn. The page is always in its final
// state first, so an animation can be cut short or skipped.

import { cardBack } from "./cards.js";

const EASING = "cubic-bezier(0.3, 0, 0.2, 1)";
const ABOVE = { zIndex: 3 };

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

export function slide(card, from, duration, delay = 0) {
  const transform = offset(card, from);
  const keyframes = [
    { transform, ...ABOVE },
    { transform: "none", ...ABOVE },
  ];
  card.animate(keyframes, { duration, delay, easing: EASING, fill: "backwards" });
}

export function turnOver(card, duration) {
  const [face, back] = [card.firstChild, cardBack()];
  card.append(back);
  const half = { duration: duration / 2, fill: "backwards" };
  const hiding = back.animate({ scale: ["1 1", "0 1"] }, { ...half, fill: "both" });
  hiding.onfinish = () => back.remove();
  face.animate({ scale: ["0 1", "1 1"] }, { ...half, delay: duration / 2 });
}

export function appear(card, duration, delay) {
  const keyframes = { opacity: [0, 1], transform: ["translateY(-30%)", "none"] };
  card.animate(keyframes, { duration, delay, easing: EASING, fill: "backwards" });
}

/** Fly a card that has left the table into `target`, then remove it. */
export function sweep(card, from, target, duration, delay) {
  const keyframes = [
    { transform: offset(card, from), opacity: 1 },
    { opacity: 1, offset: 0.8 },
    { transform: offset(card, shrunkInto(target, from)), opacity: 0 },
  ];
  const timing = { duration, delay, easing: "ease-in-out", fill: "both" };
  card.animate(keyframes, timing).onfinish = () => card.remove();
}

function shrunkInto(target, card) {
  const width = card.width / 2.5;
  return { x: target.x + (target.width - width) / 2, y: target.y, width };
}

function offset(card, to) {
  const at = card.getBoundingClientRect();
  return `translate(${to.x - at.x}px, ${to.y - at.y}px) scale(${to.width / at.width})`;
}
