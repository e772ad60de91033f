// The charts with a row for each launch: the defaults, the fastest sizes and the parameters.

const RANKED_SIZES = 8;

function spanning(classes, from, to) {
  const element = html("div", classes);
  element.style.left = `${100 * from}%`;
  if (to !== undefined) element.style.width = `${100 * (to - from)}%`;
  return element;
}

// A row is {label, remark, time}. Its time is one of the result's trials, unless it is foreign.
function chartRow(result, { label, remark, time, foreign }, marks) {
  const isBest = time === result.best;
  const row = html(
    "div",
    isBest ? "row best" : "row",
    html("div", "", label, remark && html("small", "", ` ${remark}`)),
    html("div", "track", marks),
    html("div", "number", timeText(time.median)),
    html("div", "number quiet", isBest ? "best" : ratioText(costOf(result, time))),
  );
  const foreignLines =
    () => [`${label} ${remark}`, `${timeText(time.median)} (${intervalText(time)})`];
  return withTip(row, foreign ? foreignLines : () => describeTrial(result, time));
}

// Bars start at zero, so their lengths are the times.
function barRows(result, rows, longest) {
  const marks = ({ time }) => [
    spanning("bar", 0, time.median / longest),
    time.high - time.low > longest / 100 &&
    spanning("whisker", time.low / longest, Math.min(1, time.high / longest)),
  ];
  return html("div", "rows", rows.map((row) => chartRow(result, row, marks(row))));
}

const longestOf = (rows) =>
  Math.max(...rows.map(({ time }) => Math.min(time.high, 1.25 * time.median)));

function trialRow(result, trial, role) {
  const remarks = [role, trial.mode === "split" && "split", changedParamsText(result, trial)];
  return { label: shapeText(trial.local), remark: remarks.filter(Boolean).join(", "), time: trial };
}

function drawDefaults(figure, result) {
  const { best, baseline, square, naive } = result;
  const trials = [...new Set([best, square, baseline])].filter(isTimed);
  const rows = trials.map((trial) => trialRow(result, trial, trial === baseline && "baseline"));

  if (naive) {
    rows.push({ label: naive.name, remark: `at ${naive.label}`, time: naive, foreign: true });
  }
  if (rows.length < 2) return figure.remove();

  rows.sort((a, b) => a.time.median - b.time.median);
  figure.append(barRows(result, rows, longestOf(rows)));
}

// Dots, since the axis is zoomed to the small differences between the fastest sizes.
function drawRanking(figure, result) {
  const others = result.trials.filter((trial) => isTimed(trial) && trial !== result.best);
  others.sort((a, b) => b.tied - a.tied || a.median - b.median);
  const trials = [result.best, ...others.slice(0, RANKED_SIZES - 1)].sort((a, b) =>
    a.median - b.median
  );

  const low = Math.min(...trials.map((trial) => trial.low));
  const high = Math.max(1.02 * low, ...trials.map((trial) => trial.high));
  const place = (ns) => (ns - low) / (high - low);
  const isRough = (trial) => trial.samples < SAMPLES_FOR_INTERVAL;

  const rows = trials.map((trial) =>
    chartRow(result, trialRow(result, trial, trial.tied && "tie"), [
      trial.high > trial.low && spanning("whisker", place(trial.low), place(trial.high)),
      spanning(isRough(trial) ? "dot rough" : "dot", place(trial.median)),
    ])
  );
  const axis = html("div", "axis", [low, high].map((ns) => html("small", "", timeText(ns))));

  figure.append(html("div", "rows", rows, axis));
  if (trials.some(isRough)) {
    figure.append(
      html(
        "figcaption",
        "quiet",
        "A hollow dot has too few samples for an interval, and shows their range.",
      ),
    );
  }
}

// All parameters share a scale, so the longest bars belong to the one that matters most.
function drawWorth(figure, result) {
  if (!result.worth.length) return figure.remove();

  const charts = result.worth.map(({ name, values }) =>
    values.map(({ value, trial }) => ({ label: `${name} = ${value}`, time: result.trials[trial] }))
  );
  const longest = longestOf(charts.flat());
  fill(figure.querySelector(".params"), {}, charts.map((rows) => barRows(result, rows, longest)));
}
