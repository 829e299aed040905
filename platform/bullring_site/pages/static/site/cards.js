// Draws the viewer's art in each {% card %} and [data-bull]. The number stays, for screen readers.

import { bullIcon, cardFace } from "../viewer/cards.js";

for (const card of document.querySelectorAll(".card")) {
  card.firstElementChild.classList.add("unseen");
  card.append(cardFace(Number(card.dataset.number), Number(card.dataset.heads)));
}
for (const place of document.querySelectorAll("[data-bull]")) place.prepend(bullIcon());
