// The heat map of one result. Both axes count in octaves, the doublings of a side. Each pair of
// powers of two has a square, which the measured sizes nearest to it share between them.

const MAP = { width: 520, left: 48, bottom: 38, top: 4, height: 350, tallest: 48 };

const octaveOf = (side) => Math.round(Math.log2(side));

// Of trials that differ only in z or in their parameters, the map shows the best. The slowest
// come first, as they are drawn.
function trialsToShow(result) {
  const rank = (
    trial,
  ) => (trial === result.best ? 0 : isTimed(trial) ? trial.median : Number.MAX_VALUE);
  const places = groupBy(result.trials.filter(isSized), (trial) => `${trial.x} ${trial.y}`);
  const shown = places.map((trials) => trials.reduce((a, b) => (rank(b) < rank(a) ? b : a)));
  return shown.sort((a, b) => rank(b) - rank(a));
}

// The span of each of `sides`, which ascend within one octave and share it.
function shareOctave(sides) {
  const octave = octaveOf(sides[0]);
  const between = (a, b) => (Math.log2(a) + Math.log2(b)) / 2;

  return sides.map((side, at) => [
    at > 0 ? between(sides[at - 1], side) : octave - 0.5,
    at + 1 < sides.length ? between(side, sides[at + 1]) : octave + 0.5,
  ]);
}

function layOutSquare(trials) {
  trials.sort((a, b) => a.x - b.x || a.y - b.y);
  const columns = groupBy(trials, (trial) => trial.x);
  const across = shareOctave(columns.map((column) => column[0].x));

  return columns.flatMap((column, at) => {
    const up = shareOctave(column.map((trial) => trial.y));
    return column.map((trial, row) => ({ trial, across: across[at], up: up[row] }));
  });
}

function sparseCells(trials, frame) {
  return groupBy(trials, (trial) => `${octaveOf(trial.x)} ${octaveOf(trial.y)}`)
    .flatMap(layOutSquare)
    .map(({ trial, across, up }) => ({ trial, box: frame.box(across, up) }));
}

// Whether nearly every size up to the largest was measured, as by an exhaustive search.
function isDense(trials) {
  const measured = new Set(trials.map(({ x, y }) => `${x} ${y}`));
  const follows = ({ x, y }) => measured.has(y > 1 ? `${x} ${y - 1}` : `${x - 1} ${y}`);
  return trials.length > 100 && trials.filter(follows).length > 0.9 * trials.length;
}

// Each size has its own place, widened to a pixel, where the faster of two neighbours shows.
function denseCells(trials, frame) {
  const span = (side) => [Math.max(-0.5, Math.log2(side - 0.5)), Math.log2(side + 0.5)];

  return trials.map((trial) => {
    const box = frame.box(span(trial.x), span(trial.y));
    return {
      trial,
      box: { ...box, width: Math.max(1, box.width), height: Math.max(1, box.height) },
    };
  });
}

// The plot's scales. It shows one octave beyond what was measured, where the device allows it.
function mapFrame(result, trials) {
  const lastOctave = (axis, dim) => {
    const measured = trials.reduce((most, trial) => Math.max(most, octaveOf(trial[axis])), 0);
    const limit = dim < trials[0].local.length ? result.maxSides?.[dim] ?? 1 : 1;
    return measured + (2 ** (measured + 1) <= Math.min(limit, result.maxItems));
  };
  const columns = lastOctave("x", 0) + 1;
  const rows = lastOctave("y", 1) + 1;
  const width = (MAP.width - MAP.left) / columns;
  const height = Math.min(MAP.tallest, MAP.height / rows);
  const bottom = MAP.top + rows * height;

  const box = ([left, right], [low, high]) => ({
    x: MAP.left + (left + 0.5) * width,
    y: bottom - (high + 0.5) * height,
    width: (right - left) * width,
    height: (high - low) * height,
  });
  return { columns, rows, bottom, box };
}

const middleOf = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
const isRoomy = (box) => box.width >= 28 && box.height >= 12;

function boxPath({ x, y, width, height }, spaced) {
  const gap = spaced ? Math.min(0.75, width / 8, height / 8) : 0;
  const [left, right] = [x + gap, x + width - gap].map((edge) => edge.toFixed(2));
  const [top, bottom] = [y + gap, y + height - gap].map((edge) => edge.toFixed(2));
  return `M${left} ${top}H${right}V${bottom}H${left}Z`;
}

// The squares within the device's limit, which show where nothing was measured.
function emptySquares(result, frame) {
  const squares = [];
  for (let x = 0; x < frame.columns; x++) {
    for (let y = 0; y < frame.rows && 2 ** (x + y) <= result.maxItems; y++) {
      squares.push({
        sides: [2 ** x, 2 ** y],
        box: frame.box([x - 0.5, x + 0.5], [y - 0.5, y + 0.5]),
      });
    }
  }
  return squares;
}

function drawMapAxes(map, frame, dims) {
  const centre = (x, y) => middleOf(frame.box([x, x], [y, y]));

  for (let x = 0; x < frame.columns; x++) {
    map.append(svgText(centre(x, 0).x, frame.bottom + 11, 2 ** x));
  }
  map.append(svgText((MAP.left + MAP.width) / 2, frame.bottom + 29, "work-items in x"));
  if (dims < 2) return;

  for (let y = 0; y < frame.rows; y++) {
    map.append(svgText(MAP.left - 6, centre(0, y).y, 2 ** y, "left"));
  }
  const title = svgText(-frame.bottom / 2, 6, "work-items in y");
  map.append(fill(title, { transform: "rotate(-90)" }, []));
}

// One path for each colour, so that tens of thousands of cells stay a dozen elements.
function drawCells(map, result, cells, dense) {
  const isCosted = (trial) => isTimed(trial) && result.best;
  const stepClass = (trial) => `step-${stepOf(costOf(result, trial))}`;
  const classOf = ({ trial }) =>
    isCosted(trial) ? `cells ${stepClass(trial)}` : trial.rejection ? "rejected" : "unmeasured";

  for (const group of groupBy(cells, classOf)) {
    const d = group.map((cell) => boxPath(cell.box, !dense)).join("");
    map.append(svg("path", { d, class: classOf(group[0]) }));
  }
  if (dense) return;

  for (const { trial, box } of cells) {
    if (!isCosted(trial) || !isRoomy(box) || trial.tied || trial === result.best) continue;
    const { x, y } = middleOf(box);
    map.append(svgText(x, y, threeDigits(costOf(result, trial)), `cost ${stepClass(trial)}`));
  }
}

function drawMarks(map, result, cells) {
  const ring = ({ box }) => {
    const { x, y } = middleOf(box);
    const radius = Math.max(2, Math.min(4.5, box.width / 3, box.height / 3));
    return `M${x - radius} ${y}a${radius} ${radius} 0 1 0 0-.01Z`;
  };
  const ties = cells.filter((cell) => cell.trial.tied);
  const winner = cells.find((cell) => cell.trial === result.best);

  if (ties.length) map.append(svg("path", { d: ties.map(ring).join(""), class: "tie" }));
  if (winner) map.append(svg("use", { href: "#star", class: "winner", ...middleOf(winner.box) }));
}

function describeOnHover(map, result, cells, squares) {
  const outline = map.appendChild(svg("path", { class: "hovered" }));
  const winner = cells.find((cell) => cell.trial === result.best);
  const dims = cells[0].trial.local.length;

  map.addEventListener("pointerleave", () => outline.removeAttribute("d"));
  withTip(map, (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      map.getScreenCTM().inverse(),
    );
    const holds = ({ box }) =>
      at.x >= box.x && at.x < box.x + box.width && at.y >= box.y && at.y < box.y + box.height;

    // The star is larger than the winner's cell may be.
    const star = winner && middleOf(winner.box);
    const onStar = star && Math.hypot(at.x - star.x, at.y - star.y) < 5;
    const found = onStar ? winner : cells.findLast(holds) ?? squares.find(holds);

    outline.setAttribute("d", found ? boxPath(found.box) : "");
    if (found?.trial) return describeTrial(result, found.trial);
    return found && [`near ${shapeText(found.sides.slice(0, dims))}`, "not measured"];
  });
}

function drawLegend(figure, result, dims) {
  const folded = [dims > 2 && "z", result.builds.length > 1 && "parameters"].filter(Boolean);
  const bestKey = figure.querySelector(".best-key");
  const caption = figure.querySelector("figcaption");

  [1, ...data.legend.steps].forEach((cost, step) => {
    figure.querySelector(".scale").append(
      html("div", `step-${step}`, html("span", "", `${cost}×`)),
    );
  });
  if (result.best && isSized(result.best)) bestKey.append(`: ${shapeText(result.best.local)}`);
  else bestKey.remove();
  if (folded.length) caption.append(`Each size has its fastest measured ${folded.join(" and ")}.`);
}

function drawHeatMap(figure, result) {
  const trials = trialsToShow(result);
  if (!trials.length) return figure.remove();

  const dims = trials[0].local.length;
  const dense = isDense(trials);
  const frame = mapFrame(result, trials);
  const squares = dense ? [] : emptySquares(result, frame);
  const cells = dense ? denseCells(trials, frame) : sparseCells(trials, frame);
  const label = `Heat map of ${countText(cells.length, "size")}`;
  const map = plot(MAP.width, frame.bottom + MAP.bottom, label);
  const background = squares.map(({ box }) => boxPath(box, true)).join("");

  map.classList.toggle("dense", dense);
  map.append(svg("path", { d: background, class: "unmeasured" }));
  drawMapAxes(map, frame, dims);
  drawCells(map, result, cells, dense);
  drawMarks(map, result, cells);
  describeOnHover(map, result, cells, squares);

  figure.querySelector(".map").append(map);
  drawLegend(figure, result, dims);
}
