// Refuses an oversize file before it is sent. The server checks again.

const input = document.querySelector("input[data-max-bytes]");

input.addEventListener("change", () => {
  const isTooBig = input.files[0]?.size > Number(input.dataset.maxBytes);
  input.setCustomValidity(isTooBig ? input.dataset.tooBig : "");
  if (isTooBig) input.reportValidity();
});
