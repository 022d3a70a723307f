// Sends a form[data-starts-job] in the background and shows the job's progress in it, and makes form.drop a drop zone.
// It also guards against a double click, and keeps the Back button working. Every form also works without it.
"use strict";

(() => {
  const POLL_MS = 200;
  const ROOT = document.querySelector("meta[name=root]").content;
  const AS_JSON = "application/json";
  const UNREACHABLE = "The app did not answer, or a file could not be read. Is it still running?";
  const number = (value) => value.toLocaleString("en");
  const size = (bytes) => (bytes >= 1e9 ? `${number(+(bytes / 1e9).toFixed(1))} GB` : `${Math.round(bytes / 1e6)} MB`);

  function showProgress(within, task, done = 0, total = 0, inWords = number) {
    const panel = within.querySelector(".progress");
    const [status, bar] = [panel.querySelector("[role=status]"), panel.querySelector("progress")];
    panel.hidden = false;
    if (status.textContent !== task) status.textContent = task; // or a screen reader would say it again
    panel.querySelector("[data-count]").textContent = total ? `${inWords(done)} of ${inWords(total)}` : "";
    if (total) Object.assign(bar, { max: total, value: done });
    else bar.removeAttribute("value");
  }

  // Beside its field, where it names one.
  function showProblem(within, { message, cause: name }) {
    within.querySelector(".progress").hidden = true;
    const [problem, field] = [within.querySelector("[data-problem]"), name && within.elements[name]];
    (field || within.querySelector(".progress")).after(problem);
    Object.assign(problem, { hidden: false, textContent: message });
    for (const options of within.querySelectorAll("details")) options.open = true;
    return field;
  }

  async function follow(within, id) {
    for (;;) {
      const asked = fetch(`${ROOT}/jobs/${id}`, { headers: { Accept: AS_JSON } });
      const answer = await asked.catch(() => Promise.reject(new Error(UNREACHABLE)));
      const job = await answer.json();
      if (!answer.ok || job.state === "failed") throw new Error(job.detail ?? job.messages[0]);
      if (job.state === "done") return location.assign(`${ROOT}/jobs/${id}`);
      showProgress(within, job.task, job.done, job.total);
      await new Promise((wake) => setTimeout(wake, POLL_MS));
    }
  }

  function checkLimits({ mostBytes, mostFiles }, body) {
    const files = [...body.values()].filter((value) => value instanceof File);
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    if (bytes > mostBytes) throw new Error(`That is ${size(bytes)}, and the limit is ${size(+mostBytes)}.`);
    if (files.length > mostFiles) throw new Error(`The limit is ${number(+mostFiles)} files: zip them first.`);
  }

  // fetch cannot tell how much of a body it has sent.
  function send(form, body) {
    return new Promise((resolve, reject) => {
      const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
      request.upload.onprogress = ({ loaded, total }) => total > 1e6 && showProgress(form, "Copying", loaded, total, size);
      request.onerror = () => reject(new Error(UNREACHABLE));
      request.onload = () => {
        const { detail = UNREACHABLE, problems = [] } = request.response ?? {};
        if (request.status < 400) resolve(request.response);
        else reject(new Error(detail, { cause: problems[0]?.field }));
      };
      request.open("POST", form.action);
      request.setRequestHeader("Accept", AS_JSON);
      request.send(body);
    });
  }

  async function start(form, pendingBody) {
    const controls = form.querySelector("fieldset");
    let focused = document.activeElement;
    controls.disabled = true;
    for (const problem of form.querySelectorAll(".error")) problem.hidden = true;
    showProgress(form, "Getting ready");
    try {
      const body = await pendingBody;
      checkLimits(form.dataset, body);
      await follow(form, (await send(form, body)).id);
      form.querySelector(".progress").hidden = true; // for when the Back button brings this page back
    } catch (error) {
      focused = showProblem(form, error) || focused;
    }
    controls.disabled = false;
    focused.focus();
    if (form.matches(".drop")) form.reset();
  }

  const promised = (owner, method) => new Promise((resolve, reject) => owner[method](resolve, reject));

  async function addEntry(body, entry) {
    if (entry.isFile) return body.append("files", await promised(entry, "file"), entry.fullPath.slice(1));
    const reader = entry.createReader();
    // Each call gives only the next hundred or so.
    for (let batch; (batch = await promised(reader, "readEntries")).length; ) {
      await Promise.all(batch.map((inner) => addEntry(body, inner)));
    }
  }

  async function dropped({ items }) {
    const body = new FormData();
    const files = [...items].filter((item) => item.kind === "file");
    await Promise.all(
      files.map((item) => {
        const entry = item.webkitGetAsEntry();
        return entry ? addEntry(body, entry) : body.append("files", item.getAsFile());
      }),
    );
    return body;
  }

  // The whole page takes a drop, since a near miss would make the browser open the file instead.
  function acceptDrops(zone) {
    zone.addEventListener("change", () => zone.requestSubmit());
    document.addEventListener("dragover", (event) => {
      event.preventDefault();
      zone.classList.add("over");
    });
    document.addEventListener("dragleave", (event) => event.relatedTarget || zone.classList.remove("over"));
    document.addEventListener("drop", (event) => {
      event.preventDefault();
      zone.classList.remove("over");
      if (!zone.querySelector("fieldset").disabled) start(zone, dropped(event.dataTransfer));
    });
  }

  for (const form of document.querySelectorAll("form[data-starts-job]")) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      start(form, new FormData(form));
    });
  }
  // The second half of a double click would send a form again, or press whatever the next page has in its place.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
  });
  document.querySelectorAll("form.drop").forEach(acceptDrops);
  for (const panel of document.querySelectorAll("[data-job]")) {
    follow(panel.parentElement, panel.dataset.job).catch(() => location.reload());
  }
  // A notice is of its moment: reloading should not bring it back.
  const address = new URL(location);
  if (address.searchParams.has("notice")) {
    address.searchParams.delete("notice");
    history.replaceState(null, "", address.pathname + address.search);
  }
  // A refusal takes the address of its form, since the Back button cannot return to the answer to a post.
  if (document.querySelector("meta[name=answers-a-form]")) history.replaceState(null, "", document.referrer || "/");
})();
