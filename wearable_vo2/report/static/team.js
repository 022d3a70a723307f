// Sorts the team's table by the heading that is pressed, and the other way at a second press. Blanks stay last.
"use strict";

(() => {
  const table = document.querySelector("table.team");
  const headings = [...table.tHead.rows[0].cells];
  const byName = new Intl.Collator(undefined, { numeric: true }).compare;

  function sortBy(heading, column) {
    const isName = column === 0;
    const was = heading.getAttribute("aria-sort");
    const ascends = was ? was === "descending" : isName;
    const key = (group) => group.rows[0].cells[column].dataset.sort;
    const order = (a, b) => (ascends ? 1 : -1) * (isName ? byName(a, b) : a - b);
    table.append(...[...table.tBodies].sort((a, b) => !key(a) - !key(b) || order(key(a), key(b))));
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");
  }

  headings.forEach((heading, at) => heading.querySelector("button")?.addEventListener("click", () => sortBy(heading, at)));
})();
