// The results as objects, and the way that their numbers are written.

const data = JSON.parse(document.getElementById("data").textContent);

// With fewer samples, a time has a range but no interval.
const SAMPLES_FOR_INTERVAL = 4;

function decodeTrial([dims, x, y, z, mode, build, tied, samples, median, low, high]) {
  const local = [x, y, z].slice(0, dims);
  return { local, x, y, mode: data.legend.modes[mode], build, tied, samples, median, low, high };
}

function decodeResult({ trials: rows, about }, index) {
  const trials = rows.map(decodeTrial);
  for (const { trial, status, reason } of about.rejections) {
    trials[trial].rejection = { status, reason };
  }

  return {
    ...about,
    index,
    trials,
    best: trials[about.best],
    baseline: trials[about.baseline],
    square: trials[about.square],
  };
}

const results = data.results.map(decodeResult);

const isTimed = (trial) => Boolean(trial) && !trial.rejection && trial.median > 0;
const isSized = (trial) => trial.mode === "exact" || trial.mode === "padded";
const costOf = (result, trial) => trial.median / result.best.median;
const volumeOf = (sides) => sides.reduce((product, side) => product * side, 1);

function stepOf(cost) {
  const step = data.legend.steps.findIndex((highest) => cost <= highest);
  return step < 0 ? data.legend.steps.length : step;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

const threeDigits = (value) => value.toFixed((value < 99.95) + (value < 9.995));
const ratioText = (ratio) => `${threeDigits(ratio)}×`;
const shapeText = (sides) => sides.join("x") || "auto";
const countText = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function inUnits(value, units, digits) {
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < units.length; unit++) value /= 1000;
  return digits(value) + units[unit];
}

const TIME_UNITS = ["ns", "µs", "ms", "s"].map((unit) => `\u00a0${unit}`);
const timeText = (ns, digits = threeDigits) => inUnits(ns, TIME_UNITS, digits);
const intervalText = (time) => `${timeText(time.low)} to ${timeText(time.high)}`;
const paramsText = (result, trial) => result.builds[trial.build].params;

// Only the parameters that differ from the winner's.
function changedParamsText(result, trial) {
  const winning = paramsText(result, result.best).split(" ");
  const changed = paramsText(result, trial).split(" ").filter((param) => !winning.includes(param));
  return changed.join(" ");
}

// The lines of a trial's tooltip.
function describeTrial(result, trial) {
  const roles = [
    trial === result.best && "best",
    trial.tied && "tie",
    trial === result.baseline && "baseline",
    (trial.mode === "padded" || trial.mode === "split") && trial.mode,
  ];
  const lines = [[shapeText(trial.local), ...roles].filter(Boolean).join(" · ")];
  lines.push(paramsText(result, trial));

  if (trial.rejection) {
    lines.push(`rejected: ${trial.rejection.status}`, trial.rejection.reason);
  } else if (isTimed(trial)) {
    const range = trial.samples > 1 ? ` (${intervalText(trial)})` : "";
    lines.push(`${timeText(trial.median)}${range}, ${countText(trial.samples, "sample")}`);
    if (result.best && trial !== result.best) {
      lines.push(`${ratioText(costOf(result, trial))} the time of the best`);
    }
  }
  return lines.filter(Boolean);
}
