// Shows what the picked card does. The server has worked out every answer.

const quiz = document.querySelector(".quiz");

quiz.addEventListener("change", ({ target }) => {
  for (const part of quiz.querySelectorAll("[data-answer]")) {
    part.hidden = part.dataset.answer !== target.value;
  }
});
