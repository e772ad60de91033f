// Puts the page together: the summary, a card for each result, and the comparisons.

const gainOver = (result, other) => (result.best && isTimed(other) ? costOf(result, other) : 0);

const baselineText = ({ best, baseline }) =>
  best.build === baseline.build ? shapeText(baseline.local) : "the defaults";

function gainCell(result) {
  const { best, baseline, naive } = result;
  const gain = gainOver(result, baseline);
  const cell = html("td", "tight");

  if (!gain) cell.append("–");
  else if (best === baseline) cell.append(html("span", "quiet", "baseline stays"));
  else cell.append(ratioText(gain), html("span", "quiet", ` over ${baselineText(result)}`));

  if (gainOver(result, naive)) {
    cell.append(html("small", "", `${ratioText(costOf(result, naive))} over ${naive.name}`));
  }
  return cell;
}

// The bars are logarithmic, so that one huge speed-up does not flatten the rest.
function summaryRow(result, greatestGain) {
  const { best } = result;
  const gain = gainOver(result, result.baseline);
  const overSquare = gainOver(result, result.square);
  const local = html("strong", "", best ? shapeText(best.local) : "none");
  const params = best && paramsText(result, best);
  const link = fill(html("a", "", result.workload), { href: `#result-${result.index}` }, []);
  const bar = gain > 1 && spanning("bar", 0, Math.log(gain) / Math.log(greatestGain));

  return html("tr", "", [
    html("th", "name", link),
    html("td", "tight", shapeText(result.size)),
    fill(html("td", "device", result.device), { title: result.device }, []),
    html("td", "launch", local, params && html("small", "", params)),
    html("td", "number", best ? timeText(best.median) : "–"),
    gainCell(result),
    html("td", "", html("div", "track gain", bar)),
    html("td", "number", overSquare ? ratioText(overSquare) : "–"),
    html("td", "number", result.bandwidth.replace("-", "–")),
  ]);
}

function verdictOf(result) {
  const { best, baseline } = result;
  if (!best) return "No single launch was found correct";

  const size = html("strong", "", shapeText(best.local));
  if (best === baseline) return [size, " stays: no size was shown to beat it"];
  if (!isTimed(baseline)) return [size, " is the best"];

  const gain = html("strong", "", ratioText(costOf(result, baseline)));
  const tuned = best.build === baseline.build ? "" : " with tuned parameters";
  return [size, tuned, " is ", gain, ` as fast as ${baselineText(result)}`];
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

function resultCard(result) {
  const size = html("span", "quiet", ` ${shapeText(result.size)}`);
  const headline = html("div", "headline", [
    html("div", "", html("h2", "", result.workload, size), html("p", "quiet", result.device)),
    html("p", "verdict", verdictOf(result)),
  ]);
  const card = fill(html("article", "card", headline), { id: `result-${result.index}` }, []);

  return drawWhenSeen(card, () => drawResult(card, result));
}

function addComparisons(id, groups, titleOf, draw) {
  byId(id).hidden = !groups.length;
  document.querySelector(`nav [href="#${id}"]`).hidden = !groups.length;

  addList(byId(id).querySelector(".cards"), groups, (group) => {
    const card = html("figure", "card scrolls", html("h3", "", titleOf(group.flat()[0])));
    return drawWhenSeen(card, () => draw(card, group));
  });
}

function scopeText() {
  const dates = results.map((result) => result.date).sort();
  const period = [...new Set([dates[0], dates.at(-1)])].join(" to ");
  const devices = countText(deviceNumbers.size, "device");

  return `${countText(results.length, "result")} on ${devices}, ${period}`;
}

function drawPage() {
  const gains = results.map((result) => gainOver(result, result.baseline));
  const greatestGain = gains.reduce((a, b) => Math.max(a, b), 2);
  const problemText = (result) => `${result.workload} ${shapeText(result.size)}`;

  addList(byId("rows"), results, (result) => summaryRow(result, greatestGain));
  addList(byId("results"), results, resultCard);
  addComparisons("scaling", scalingGroups(), (result) => result.workload, drawScaling);
  addComparisons("devices", deviceGroups(), problemText, drawMatrix);
  showLists();

  byId("scope").append(scopeText());
  document.querySelector("main").hidden = false;
  document.querySelector("nav").hidden = results.length < 2;
}

byId("version").append(data.legend.version);
byId("empty").hidden = results.length > 0;
if (results.length) drawPage();
