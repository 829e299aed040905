// Puts the times that the server wrote in UTC into the reader's own zone.

const format = new Intl.DateTimeFormat(document.documentElement.lang, {
  day: "numeric", month: "long", year: "numeric",
  hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short",
});

export function localise(page) {
  for (const time of page.querySelectorAll("time[data-local]")) {
    time.textContent = format.format(new Date(time.dateTime));
  }
}

export function suggestZone() {
  const { timeZone } = format.resolvedOptions();
  const select = document.querySelector("select[data-zone]:not(:has([selected]))");
  if (select && [...select.options].some(({ value }) => value === timeZone)) select.value = timeZone;
}
