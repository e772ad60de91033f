// Results side by side: time against problem size, and one device's best size on another.

const CHART = { width: 520, height: 280, left: 56, right: 16, top: 10, bottom: 42 };

const MARKERS = [
  "M-4 0a4 4 0 1 0 0-.01Z",
  "M-3.5-3.5h7v7h-7Z",
  "M0-4.5 4.5 3.5h-9Z",
  "M0-5 5 0 0 5-5 0Z",
  "M0 4.5 4.5-3.5h-9Z",
  "M-4-4 4 4M4-4-4 4",
];

// A device has the same colour and marker in every chart.
const deviceNumbers = new Map(
  groupBy(results, (result) => result.model).map(([first], number) => [first.model, number]),
);

// A logarithmic scale over the values, with ticks at round numbers.
function logScale(values, start, end) {
  const low = values.reduce((a, b) => Math.min(a, b)) / 1.3;
  const high = values.reduce((a, b) => Math.max(a, b)) * 1.3;
  const decades = Math.log10(high / low);
  const multiples = decades > 2.5 ? [1] : decades > 1 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];

  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) {
    ticks.push(...multiples.map((multiple) => multiple * 10 ** power));
  }
  return {
    place: (value) => start + ((end - start) * Math.log10(value / low)) / decades,
    ticks: ticks.filter((tick) => tick >= low && tick <= high),
  };
}

function drawGrid(chart, across, up) {
  const floor = CHART.height - CHART.bottom;
  const plain = (value) => `${Number(value.toPrecision(3))}`;

  for (const tick of across.ticks) {
    const x = across.place(tick);
    chart.append(svg("path", { d: `M${x} ${CHART.top}V${floor}`, class: "grid" }));
    chart.append(svgText(x, floor + 12, inUnits(tick, ["", "k", "M", "G", "T"], plain)));
  }
  for (const tick of up.ticks) {
    const y = up.place(tick);
    chart.append(
      svg("path", { d: `M${CHART.left} ${y}H${CHART.width - CHART.right}`, class: "grid" }),
    );
    chart.append(svgText(CHART.left - 6, y, timeText(tick, plain), "left"));
  }
  chart.append(svgText((CHART.left + CHART.width) / 2, floor + 31, "elements in the problem"));
}

function inSeriesColour(element, number) {
  element.style.setProperty("--series", `var(--series-${number % MARKERS.length})`);
  return element;
}

const marker = (number, role, [x, y]) =>
  svg("path", {
    d: MARKERS[number % MARKERS.length],
    class: `point ${role}`,
    transform: `translate(${x} ${y})`,
  });

// `role` is "best" or "baseline".
function drawSeries(series, role, across, up) {
  const number = deviceNumbers.get(series[0].model);
  const shown = series.filter((result) => isTimed(result[role]));
  const position = (result) => [across.place(volumeOf(result.size)), up.place(result[role].median)];
  const points = shown.map((result) =>
    withTip(marker(number, role, position(result)), () => [
      `${shapeText(result.size)} on ${result.device}`,
      ...describeTrial(result, result[role]),
    ])
  );
  const line = svg("polyline", { points: shown.map(position).join(" "), class: `line ${role}` });
  return inSeriesColour(svg("g", {}, line, points), number);
}

function seriesKey([{ device, model }]) {
  const number = deviceNumbers.get(model);
  const line = svg("path", { d: "M0 9H30", class: "line" });
  const sample = svg("svg", { viewBox: "0 0 30 18" }, line, marker(number, "best", [15, 9]));
  return html("li", "", inSeriesColour(sample, number), device);
}

function drawScaling(card, allSeries) {
  const all = allSeries.flat();
  const times = all.flatMap((result) => [result.best, result.baseline]).filter(isTimed);
  const across = logScale(
    all.map((result) => volumeOf(result.size)),
    CHART.left,
    CHART.width - CHART.right,
  );
  const up = logScale(times.map((time) => time.median), CHART.height - CHART.bottom, CHART.top);
  const chart = plot(CHART.width, CHART.height, "Time against problem size");

  drawGrid(chart, across, up);
  for (const role of ["baseline", "best"]) {
    allSeries.forEach((series) => chart.append(drawSeries(series, role, across, up)));
  }

  card.append(chart, html("ul", "keys", allSeries.map(seriesKey)));
  card.append(
    html("figcaption", "quiet", "Solid lines are the best sizes, dashed ones the baselines."),
  );
}

// For each kernel that was tuned at several sizes, a series for each device.
function scalingGroups() {
  const solved = results.filter((result) => result.best);
  solved.sort((a, b) => volumeOf(a.size) - volumeOf(b.size));

  return groupBy(solved, (result) => `${result.kernel} ${result.workload}`)
    .map((group) => groupBy(group, (result) => result.model))
    .filter((allSeries) => allSeries.some((series) => series.length > 1))
    .sort((a, b) => a[0][0].index - b[0][0].index);
}

function loanCell(result, { trial: position, whyNot }) {
  const trial = result.trials[position];
  if (!trial) return html("td", "lent quiet", whyNot);

  const cost = costOf(result, trial);
  const text = trial === result.best ? "best" : ratioText(cost);
  const cell = html(
    "td",
    `lent timed step-${stepOf(cost)}`,
    text,
    html("small", "", timeText(trial.median)),
  );
  return withTip(cell, () => describeTrial(result, trial));
}

function drawMatrix(card, peers) {
  const lenders = peers[0].loans.map(({ lender }) => results[lender]);
  const headings = lenders.map((lender) =>
    html(
      "th",
      "lender name",
      `${shapeText(lender.best.local)} ${paramsText(lender, lender.best)}`,
      html("small", "", `the best on ${lender.device}`),
    )
  );
  const rows = peers.map((result) =>
    html(
      "tr",
      "",
      html("th", "name", result.device),
      result.loans.map((loan) => loanCell(result, loan)),
    )
  );
  const head = html("thead", "", html("tr", "", html("th", "", "Run on"), headings));
  card.append(html("table", "matrix", head, html("tbody", "", rows)));
}

// Peers have the same lenders, so the first one names their group.
function deviceGroups() {
  const compared = results.filter((result) => result.loans.length > 1);
  return groupBy(compared, (result) => result.loans[0].lender);
}
