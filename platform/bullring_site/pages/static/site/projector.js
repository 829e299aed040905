// Fills the screen on request, and keeps it awake.

const button = document.querySelector("[data-full-screen]");

function offerFullScreen() {
  button.hidden = !document.fullscreenEnabled || document.fullscreenElement !== null;
}

// The browser drops the lock whenever the page is hidden, and may refuse it.
function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(() => {});
}

button.addEventListener("click", () => document.documentElement.requestFullscreen());
document.addEventListener("fullscreenchange", offerFullScreen);
document.addEventListener("visibilitychange", stayAwake);
offerFullScreen();
stayAwake();
