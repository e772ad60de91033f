// Elements and the tooltip. Text only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);

const SVG_NAMESPACE = document.querySelector("svg").namespaceURI;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

const html = (tag, classes, ...children) =>
  fill(document.createElement(tag), classes ? { class: classes } : {}, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);

const svgText = (x, y, text, classes = "") => svg("text", { x, y, class: classes }, `${text}`);

const plot = (width, height, label) =>
  svg("svg", {
    class: "plot",
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": label,
  });

const tip = byId("tip");

function showTip(event, lines) {
  const gap = 14;
  tip.replaceChildren(...lines.map((line) => html("div", "", line)));
  tip.hidden = false;
  tip.style.left = "0";

  const left = Math.min(event.clientX + gap, innerWidth - tip.offsetWidth - 2 * gap);
  const fitsBelow = event.clientY + gap + tip.offsetHeight < innerHeight;
  const top = fitsBelow ? event.clientY + gap : event.clientY - gap - tip.offsetHeight;
  tip.style.left = `${Math.max(0, left)}px`;
  tip.style.top = `${Math.max(0, top)}px`;
}

// `describe` gives the lines for a pointer event, or nothing.
function withTip(element, describe) {
  const update = (event) => {
    const lines = describe(event);
    if (lines) showTip(event, lines);
    else tip.hidden = true;
  };

  element.addEventListener("pointermove", update);
  element.addEventListener("pointerdown", update);
  element.addEventListener("pointerleave", () => (tip.hidden = true));
  return element;
}

addEventListener("scroll", () => (tip.hidden = true), { passive: true });
