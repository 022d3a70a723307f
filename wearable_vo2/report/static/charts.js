// Draws every figure.chart from the plotly figure inside it, in the stylesheet's colours.
// A button[data-days] in the figure zooms to so many days before the layout's `meta.lastDay`. Within a [data-filtered]
// element, each select keeps the points whose trace gives its value under `choices`. A trace with `medianDays` gets a
// running median. Two fingers pinch the x axis, and one slides it. A point whose `customdata` is a path leads there.
"use strict";

(() => {
  const DOUBLE_CLICK_MS = 500;
  const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false, doubleClickDelay: DOUBLE_CLICK_MS };
  const isTouch = matchMedia("(pointer: coarse)").matches;
  const DAY_MS = 86400e3;
  const LEAST_SPREAD_PX = 20;
  const MOST_ZOOM = 100;
  const FINGER_PX = 20;
  const STILL_PX = 8;

  // plotly reads tags in any text that it shows, and names come from users' files.
  const asText = (value) =>
    value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("\n", "<br>");

  function prepared(value, style, key = "") {
    if (Array.isArray(value)) return value.map((item) => prepared(item, style, key));
    if (value && typeof value === "object") {
      return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, prepared(item, style, name)]));
    }
    if (typeof value !== "string" || key === "hovertemplate") return value;
    if (!key.includes("color")) return asText(value);
    return value.replace(/^var\((--[\w-]+)\)$/, (_, name) => style.getPropertyValue(name).trim());
  }

  function theme() {
    const axis = { gridcolor: "var(--grid)", linecolor: "var(--line)", zeroline: false, automargin: true };
    return {
      font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "var(--quiet)" },
      paper_bgcolor: "var(--clear)",
      plot_bgcolor: "var(--clear)",
      colorway: ["var(--running)", "var(--cycling)", "var(--violet)", "var(--blue)", "var(--rose)", "var(--quiet)"],
      margin: { l: 8, r: 8, t: 8, b: 8 },
      xaxis: { ...axis, showgrid: false, showline: true, title: { standoff: 8 } },
      yaxis: { ...axis, ticklabelstandoff: 6, title: { standoff: 8 } },
      legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
      hovermode: "closest",
      hoverlabel: { bgcolor: "var(--card)", bordercolor: "var(--line)", font: { color: "var(--ink)" }, align: "left" },
      dragmode: isTouch ? false : "zoom", // a finger must be able to scroll past a chart
    };
  }

  function filtered(trace, selects) {
    if (!trace.choices) return trace;
    const isChosen = (_, at) => selects.every(({ name, value }) => !value || trace.choices[name][at] === value);
    const columns = ["x", "y", "text", "customdata"].map((column) => [column, trace[column].filter(isChosen)]);
    return { ...trace, ...Object.fromEntries(columns) };
  }

  function runningMedian({ x, y, medianDays, marker }) {
    const days = x.map((date) => Date.parse(date) / DAY_MS);
    const line = { mode: "lines", x: [], y: [], hoverinfo: "skip", line: { color: marker.color, width: 2 } };
    let [first, end] = [0, 0];
    days.forEach((day, at) => {
      while (days[first] < day - medianDays / 2) first++;
      while (days[end] <= day + medianDays / 2) end++;
      const near = y.slice(first, end).sort((a, b) => a - b);
      const median = (near[(near.length - 1) >> 1] + near[near.length >> 1]) / 2;
      if (day - days[at - 1] > medianDays) {
        line.x.push(null);
        line.y.push(null);
      }
      line.x.push(x[at]);
      line.y.push(near.length >= 3 ? median : null);
    });
    return line;
  }

  // An axis gives dates as text, and takes them back as milliseconds, both in local time.
  const asNumber = (end) => (typeof end === "string" ? Date.parse(end.includes(" ") ? end.replace(" ", "T") : `${end}T00:00`) : end);
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  const plotArea = (plot) => plot.querySelector(".xy .nsewdrag").getBoundingClientRect();
  const isPath = (link) => /^\/\w/.test(link);
  const follow = (link) => location.assign(link.replaceAll("&amp;", "&"));

  // A click waits to see whether it is the first half of a double click.
  function followClicks(plot, onDoubleClick) {
    let [waiting, doubledAt] = [0, -Infinity];
    addEventListener("pointerdown", () => clearTimeout(waiting), { capture: true });
    plot.on("plotly_doubleclick", () => {
      doubledAt = performance.now();
      clearTimeout(waiting);
      onDoubleClick();
    });
    plot.on("plotly_click", ({ points: [{ customdata }] }) => {
      if (!isPath(customdata) || performance.now() - doubledAt < DOUBLE_CLICK_MS) return;
      waiting = setTimeout(follow, DOUBLE_CLICK_MS, customdata);
    });
  }

  // plotly also takes the end of a swipe or a pinch for a click, and aims more finely than a finger can.
  function followTaps(plot) {
    let down = null;
    plot.addEventListener("pointerdown", (event) => (down = event.isPrimary ? event : null));
    plot.addEventListener("pointerup", ({ clientX, clientY }) => {
      if (!down || Math.hypot(clientX - down.clientX, clientY - down.clientY) > STILL_PX) return;
      const link = nearestLink(plot, clientX, clientY);
      if (link) follow(link);
    });
  }

  function nearestLink(plot, clientX, clientY) {
    const { left, bottom, width, height } = plotArea(plot);
    const along = (axis, value) => {
      const [from, to] = plot.layout[axis].range.map(asNumber);
      return (asNumber(value) - from) / (to - from);
    };
    let [nearest, leastPx] = [null, FINGER_PX];
    for (const { x, y, customdata = [] } of plot.data) {
      customdata.forEach((link, at) => {
        const px = Math.hypot(left + width * along("xaxis", x[at]) - clientX, bottom - height * along("yaxis", y[at]) - clientY);
        if (isPath(link) && px < leastPx) [nearest, leastPx] = [link, px];
      });
    }
    return nearest;
  }

  // plotly cannot pinch, and its drag would keep a finger from scrolling the page.
  function followFingers(plot, whole, show) {
    const fingers = new Map();
    const [first, last] = whole.map(asNumber);
    const middle = (places) => (Math.min(...places) + Math.max(...places)) / 2;
    const spread = (places) => Math.max(Math.max(...places) - Math.min(...places), LEAST_SPREAD_PX);

    function move({ pointerId, clientX }) {
      if (!fingers.has(pointerId)) return;
      const before = [...fingers.values()];
      const after = [...fingers.set(pointerId, clientX).values()];
      const { left, width } = plotArea(plot);
      const [from, to] = plot.layout.xaxis.range.map(asNumber);
      const span = clamp(((to - from) * spread(before)) / spread(after), (last - first) / MOST_ZOOM, last - first);
      const held = from + ((to - from) * (middle(before) - left)) / width;
      const start = clamp(held - (span * (middle(after) - left)) / width, first, last - span);
      const isWhole = span >= last - first;
      if (isWhole && to - from >= span) return;
      plot.setPointerCapture(pointerId); // redrawing may replace what the finger is on
      show(isWhole ? null : [start, start + span]);
    }

    plot.addEventListener("pointerdown", ({ pointerType, pointerId, clientX }) => {
      if (pointerType === "touch") fingers.set(pointerId, clientX);
    });
    plot.addEventListener("pointermove", move);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, ({ pointerId }) => fingers.delete(pointerId));
  }

  function start(chart) {
    const plot = chart.querySelector(".plot");
    const figure = JSON.parse(chart.querySelector("script").textContent);
    const group = chart.closest("[data-filtered]");
    const selects = [...(group?.querySelectorAll("select") ?? [])];
    const periods = [...chart.querySelectorAll("button[data-days]")];
    let zoom = null;

    function draw() {
      if (!plot.clientWidth) return;
      const isNew = !plot.data;
      const traces = figure.data.map((trace) => filtered(trace, selects));
      const data = [...traces, ...traces.filter((trace) => trace.medianDays).map(runningMedian)];
      const layout = { ...figure.layout, width: plot.clientWidth, height: plot.clientHeight };
      if (zoom) layout.xaxis = { ...layout.xaxis, range: zoom };
      const themed = prepared({ data, layout: { ...layout, template: { layout: theme() } } }, getComputedStyle(chart));
      Plotly.react(plot, themed.data, themed.layout, CONFIG);
      if (group?.querySelector(".chart") === chart) group.querySelector("output").value = traces[0].x.length;
      if (isNew) listen();
    }

    function zoomTo(range, pressed) {
      zoom = range;
      for (const button of periods) button.setAttribute("aria-pressed", button === pressed);
    }

    function showPeriod(button) {
      const end = button?.dataset.days && asNumber(figure.layout.meta.lastDay);
      zoomTo(end ? [end - button.dataset.days * DAY_MS, end + DAY_MS] : null, button);
      draw();
    }

    function listen() {
      if (isTouch && figure.layout.xaxis?.range) {
        followFingers(plot, figure.layout.xaxis.range, (range) => {
          zoomTo(range, range ? null : periods.at(-1));
          draw();
        });
      }
      plot.on("plotly_relayout", (moved) => "xaxis.range[0]" in moved && zoomTo([...plot.layout.xaxis.range]));
      if (isTouch) followTaps(plot);
      else followClicks(plot, () => showPeriod(periods.at(-1)));
    }

    for (const button of periods) button.addEventListener("click", () => showPeriod(button));
    group?.addEventListener("change", draw);
    for (const query of ["print", "(prefers-color-scheme: dark)"]) matchMedia(query).addEventListener("change", draw);
    new ResizeObserver(draw).observe(plot);
  }

  document.querySelectorAll("figure.chart").forEach(start);
})();
