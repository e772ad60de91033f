// What the expressions of browser.py can ask of a report. It runs before the page's own scripts.

const probe = {
  errors: [],

  all: (selector) => [...document.querySelectorAll(selector)],
  count: (selector) => probe.all(selector).length,
  shown: (selector) => probe.all(selector).filter((element) => element.offsetHeight > 0).length,
  texts: (selector) => probe.all(selector).map((element) => element.textContent),

  // The tooltip where the first heat map's axes have these labels.
  hover(x, y) {
    const map = document.querySelector(".map svg");
    const label = (selector, side) =>
      [...map.querySelectorAll(selector)].find((text) => text.textContent === `${side}`)
        .getBoundingClientRect();
    const across = label("text:not(.left, .cost)", x);
    const up = label("text.left", y);

    map.dispatchEvent(
      new PointerEvent("pointermove", {
        clientX: across.x + across.width / 2,
        clientY: up.y + up.height / 2,
      }),
    );
    return probe.texts("#tip:not([hidden]) div").join("\n").replaceAll("\u00a0", " ");
  },

  filter(text) {
    const input = document.querySelector("#filter");
    input.value = text;
    input.dispatchEvent(new Event("input"));
  },

  milliseconds(action) {
    const start = performance.now();
    action();
    document.body.getBoundingClientRect();
    return performance.now() - start;
  },

  // The relative luminance, as WCAG defines it, of a colour of the first such element.
  luminance(selector, property) {
    const colour = getComputedStyle(document.querySelector(selector))[property];
    const [red, green, blue] = colour.match(/[\d.]+/g).map((byte) => byte / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  },

  answer(ask) {
    const answer = document.createElement("pre");
    const value = (() => {
      try {
        return ask();
      } catch (error) {
        probe.errors.push(error.stack);
      }
    })();

    answer.id = "answer";
    answer.textContent = JSON.stringify({ value, errors: probe.errors });
    document.body.replaceChildren(answer);
  },
};

addEventListener("error", (event) => probe.errors.push(event.message));
addEventListener("securitypolicyviolation", (event) => probe.errors.push(event.blockedURI));
