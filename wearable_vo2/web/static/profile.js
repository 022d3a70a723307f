// Sending one of the page's forms keeps what was typed in the others, and shows that it is not saved yet.
(() => {
  const key = `unsent ${location.pathname.replace(/\/profile.*/, "")}`;
  const controls = [...document.querySelectorAll(".field input, .field select")];
  const saved = (control) =>
    control.form.elements[`was_${control.name}`]?.value ?? (control.options ? control.options[0].value : "");

  const unsent = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  sessionStorage.removeItem(key);
  for (const control of controls.filter(({ id }) => id in unsent)) {
    control.value = unsent[control.id];
    const mark = Object.assign(document.createElement("p"), { className: "error", textContent: "Not saved yet" });
    control.after(mark);
  }

  document.addEventListener("submit", ({ target: form }) => {
    const others = controls.filter((control) => control.form !== form && control.value !== saved(control));
    if (!others.length) return;
    sessionStorage.setItem(key, JSON.stringify(Object.fromEntries(others.map(({ id, value }) => [id, value]))));
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "stay", value: "yes" }));
  });
})();
