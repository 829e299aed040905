// Sends a move. The decision's number makes it safe to send twice.

const FIRST_RETRY = 150;
const LAST_RETRY = 2000;
const NOTICEABLE = 1500;
const FIRST_PATIENCE = 8000;
const LAST_PATIENCE = 60_000;
const MOST_CRASHES = 3;

/**
 * Send a move, and return the game as it then stands, or null if the site refuses the move.
 *
 * A move that gets no answer may have been made all the same, and then no other could take its
 * place. So it is sent until the site answers. Meanwhile `onDelay` is told "busy" or "unanswered".
 * A move on which the site itself keeps crashing counts as refused.
 */
export async function sendMove(form, decision, choice, onDelay) {
  const body = new URLSearchParams({ decision, choice });
  // In a header, the token does not make the site keep watch for repeats, as it does for a form.
  const headers = { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value };
  let patience = FIRST_PATIENCE;
  let crashes = 0;
  for (let delay = FIRST_RETRY; ; delay = Math.min(delay * 1.5, LAST_RETRY)) {
    const slow = setTimeout(() => onDelay("unanswered"), NOTICEABLE);
    const signal = AbortSignal.timeout(patience);
    const request = { method: "POST", headers, body, signal };
    const { state, trouble, hasCrashed } = await attempt(form.action, request);
    clearTimeout(slow);
    if (!trouble) return state;
    if (hasCrashed && ++crashes === MOST_CRASHES) return null;
    if (delay > 2 * FIRST_RETRY) onDelay(trouble);
    // The link may be only slow.
    if (signal.aborted) patience = Math.min(patience * 2, LAST_PATIENCE);
    await new Promise((resolve) => setTimeout(resolve, delay * (1 + Math.random())));
  }
}

async function attempt(url, request) {
  try {
    const response = await fetch(url, request);
    if ([202, 429].includes(response.status)) return { trouble: "busy" };
    // The other errors of a server mean an outage, which will pass.
    if (response.status === 500) return { trouble: "unanswered", hasCrashed: true };
    if (response.status > 500 || response.status === 408) return { trouble: "unanswered" };
    return { state: response.ok ? await response.json() : null };
  } catch {
    return { trouble: "unanswered" };
  }
}
