// Dims an estimate whose values were edited since, and lets Enter save from the fields for saving.
"use strict";

(() => {
  const [form, answer] = [document.querySelector("form.beside"), document.querySelector(".answer")];
  form.addEventListener("input", ({ target }) => answer.contains(target) || answer.classList.add("outdated"));
  answer.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault();
    form.requestSubmit(answer.querySelector("button"));
  });
})();
