// Puts the page together. Cards beyond the first few are drawn as they scroll into view.

const CARDS_DRAWN_AT_ONCE = 12;

const byId = (id) => document.getElementById(id);
const pendingCards = new Map();
const filterable = [];
let cardCount = 0;

const approaching = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && finishCard(entry.target)),
  { rootMargin: "1000px" },
);

function finishCard(card) {
  const draw = pendingCards.get(card);
  pendingCards.delete(card);
  approaching.unobserve(card);
  card.classList.remove("pending");
  draw?.(card);
}

function makeFilterable(element, about) {
  const words = about.map((result) =>
    `${result.workload} ${shapeText(result.size)} ${result.device}`
  );
  filterable.push({ element, words: words.join(" ").toLowerCase() });
  return element;
}

function addCard(parent, card, about, draw) {
  parent.append(makeFilterable(card, about));
  if (cardCount++ < CARDS_DRAWN_AT_ONCE) return draw(card);

  card.classList.add("pending");
  pendingCards.set(card, draw);
  approaching.observe(card);
}

function applyFilter(text) {
  const wanted = text.toLowerCase().replaceAll("×", "x").split(/\s+/);
  for (const { element, words } of filterable) {
    element.hidden = !wanted.every((word) => words.includes(word));
  }
}

const gainOver = (result, other) => (result.best && isTimed(other) ? costOf(result, other) : 0);

const baselineText = ({ best, baseline }) =>
  best.build === baseline.build ? shapeText(baseline.local) : "the defaults";

// The bars are logarithmic, so that one huge speed-up does not flatten the rest.
function summaryRow(result, greatestGain) {
  const { best, baseline, naive } = result;
  const gain = gainOver(result, baseline);
  const overSquare = gainOver(result, result.square);
  const params = best && paramsText(result, best);
  const link = fill(html("a", "", result.workload), { href: `#result-${result.index}` }, []);
  const over = gain && html("span", "quiet", ` over ${baselineText(result)}`);
  const overNaive = best && naive &&
    html("small", "", `${ratioText(costOf(result, naive))} over ${naive.name}`);
  const bar = gain > 1 && spanning("bar", 0, Math.log(gain) / Math.log(greatestGain));
  const gainText = !gain
    ? "–"
    : best === baseline
    ? html("span", "quiet", "baseline stays")
    : [ratioText(gain), over];

  return html(
    "tr",
    "",
    html("th", "name", link),
    html("td", "tight", shapeText(result.size)),
    fill(html("td", "device", result.device), { title: result.device }, []),
    html(
      "td",
      "launch",
      html("strong", "", best ? shapeText(best.local) : "none"),
      params && html("small", "", params),
    ),
    html("td", "number", best ? timeText(best.median) : "–"),
    html("td", "tight", gainText, overNaive),
    html("td", "", html("div", "track gain", bar)),
    html("td", "number", overSquare ? ratioText(overSquare) : "–"),
    html("td", "number", result.bandwidth.replace("-", "–")),
  );
}

function verdictOf(result) {
  const { best, baseline } = result;
  if (!best) return "No single launch was found correct";

  const size = html("strong", "", shapeText(best.local));
  if (best === baseline) return [size, " stays: no size was shown to beat it"];
  if (!isTimed(baseline)) return [size, " is the best"];

  const gain = html("strong", "", ratioText(costOf(result, baseline)));
  return [size, " is ", gain, ` as fast as ${baselineText(result)}`];
}

function drawNotes(parent, notes) {
  if (!notes.length) return parent.remove();

  const rows = notes.flatMap(({ label, text }) => {
    const classes = label === "warning" ? "warning" : "";
    return [html("dt", classes, label), html("dd", classes, text)];
  });
  parent.append(html("dl", "", rows));
}

function drawResult(card, result) {
  const body = byId("result-body").content.cloneNode(true);
  const part = (name) => body.querySelector(`.${name}`);

  drawHeatMap(part("heat"), result);
  if (result.best) {
    drawDefaults(part("defaults"), result);
    drawRanking(part("ranking"), result);
  } else {
    part("side").remove();
  }
  drawWorth(part("worth"), result);
  drawNotes(part("findings"), result.findings);
  drawNotes(part("summary"), result.summary);
  card.append(body);
}

function addResult(result) {
  const title = html(
    "h2",
    "",
    result.workload,
    html("span", "quiet", ` ${shapeText(result.size)}`),
  );
  const headline = html(
    "div",
    "headline",
    html("div", "", title, html("p", "quiet", result.device)),
    html("p", "verdict", verdictOf(result)),
  );
  const card = fill(html("article", "card", headline), { id: `result-${result.index}` }, []);
  addCard(byId("results"), card, [result], () => drawResult(card, result));
}

function addComparisons(id, groups, titleOf, draw) {
  byId(id).hidden = document.querySelector(`nav [href="#${id}"]`).hidden = !groups.length;

  for (const group of groups) {
    const card = html("figure", "card scrolls", html("h3", "", titleOf(group.flat()[0])));
    addCard(byId(id).querySelector(".cards"), card, group.flat(), () => draw(card, group));
  }
}

function scopeText() {
  const devices = new Set(results.map((result) => result.model));
  const dates = results.map((result) => result.date).sort();
  const period = [...new Set([dates[0], dates.at(-1)])].join(" to ");
  return `${countText(results.length, "result")} on ${
    countText(devices.size, "device")
  }, ${period}`;
}

function drawPage() {
  const greatestGain = results.reduce(
    (most, result) => Math.max(most, gainOver(result, result.baseline)),
    2,
  );
  const rows = results.map((result) => makeFilterable(summaryRow(result, greatestGain), [result]));

  byId("scope").append(scopeText());
  fill(document.querySelector("#summary tbody"), {}, rows);
  results.forEach(addResult);
  addComparisons("scaling", scalingGroups(), (result) => result.workload, drawScaling);
  addComparisons(
    "devices",
    deviceGroups(),
    (result) => `${result.workload} ${shapeText(result.size)}`,
    drawMatrix,
  );

  byId("filter").addEventListener("input", (event) => applyFilter(event.target.value));
  addEventListener(
    "beforeprint",
    () => [...pendingCards.keys()].filter((card) => !card.hidden).forEach(finishCard),
  );
  document.querySelector("main").hidden = false;
  document.querySelector("nav").hidden = results.length < 2;
}

byId("version").append(data.legend.version);
byId("empty").hidden = results.length > 0;
if (results.length) drawPage();
