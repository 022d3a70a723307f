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

  // A bare number is read in the units that are saved with it, so the labels follow that choice.
  const values = document.querySelector("[data-units]");
  const nameUnits = () => {
    const units = values.elements.units.value || values.elements.shown_units.value;
    for (const [name, unit] of Object.entries(JSON.parse(values.dataset.units))) {
      const label = values.elements[name]?.labels[0];
      if (label) label.textContent = label.textContent.replace(/\(.*\)$/, `(${unit[units]})`);
    }
  };
  values.elements.units.addEventListener("change", nameUnits);
  nameUnits();

  document.addEventListener("submit", ({ target: form }) => {
    const others = controls.filter((control) => control.form !== form && control.value !== saved(control));
    if (!others.length) return;
    sessionStorage.setItem(key, JSON.stringify(Object.fromEntries(others.map(({ id, value }) => [id, value]))));
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "stay", value: "yes" }));
  });
})();
