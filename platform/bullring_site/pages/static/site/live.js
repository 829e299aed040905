// Keeps each element with an id and data-live="SECONDS" in step with the server, by fetching the
// page again. An element that comes back without the attribute is left alone from then on.

import { localise, suggestZone } from "./times.js";

const MAX_PAUSE_SECONDS = 30;
// A slow answer means a busy site, so a crowd that waits longer after one thins itself out.
const PAUSE_PER_WAIT = 10;
const regions = () => [...document.querySelectorAll("[data-live]")];

function isBeingSelected(region) {
  const selection = getSelection();
  return !selection.isCollapsed && region.contains(selection.anchorNode);
}

// Only the children that differ are replaced, so that a link stays under a finger or the focus.
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const isSameShape =
    old.nodeType === Node.ELEMENT_NODE &&
    old.cloneNode().isEqualNode(fresh.cloneNode()) &&
    old.childNodes.length === fresh.childNodes.length;
  if (!isSameShape) return old.replaceWith(document.importNode(fresh, true));
  [...old.childNodes].forEach((child, index) => update(child, fresh.childNodes[index]));
}

// Whether a <details> is open is the reader's choice, not the server's.
function copyOpenness(old, fresh) {
  const details = fresh.querySelectorAll("details");
  old.querySelectorAll("details").forEach(({ open }, at) => details[at]?.toggleAttribute("open", open));
}

function keepingFocus(region, change) {
  const href = region.contains(document.activeElement) && document.activeElement.href;
  change();
  if (!href || document.activeElement.href === href) return;
  const links = document.getElementById(region.id).querySelectorAll("a");
  [...links].find((link) => link.href === href)?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href, { cache: "no-store" });
  if (!response.ok) throw new Error(`The site answered ${response.status}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  localise(page);
  for (const region of regions()) {
    const fresh = page.getElementById(region.id);
    if (!fresh || isBeingSelected(region)) continue;
    copyOpenness(region, fresh);
    keepingFocus(region, () => update(region, fresh));
  }
}

async function follow() {
  let failures = 0;
  let waited = 0;
  while (regions().length) {
    const seconds = Math.min(...regions().map((region) => Number(region.dataset.live)));
    const pause = Math.min(seconds * 2 ** failures + PAUSE_PER_WAIT * waited, MAX_PAUSE_SECONDS);
    await new Promise((resolve) => setTimeout(resolve, 1000 * pause));
    if (document.hidden) continue;
    const began = performance.now();
    // The site may only be restarting, so keep asking, less and less often.
    failures = await refresh().then(() => 0, () => failures + 1);
    waited = (performance.now() - began) / 1000;
  }
}

localise(document);
suggestZone();
follow();
