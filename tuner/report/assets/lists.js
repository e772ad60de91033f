// What keeps a large report quick. Each list holds only the first items that match the filter, and
// all but the first few cards are drawn as they scroll into view.

const ITEMS_LISTED_AT_FIRST = 50;
const CARDS_DRAWN_AT_ONCE = 12;

const lists = [];
const pendingCards = new Map();
let itemLimit = ITEMS_LISTED_AT_FIRST;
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
  draw?.();
}

function drawWhenSeen(card, draw) {
  pendingCards.set(card, draw);
  card.classList.add("pending");

  if (cardCount++ < CARDS_DRAWN_AT_ONCE) finishCard(card);
  else approaching.observe(card);
  return card;
}

// An item is a result or nested arrays of them, and `make` gives its element.
function addList(parent, items, make) {
  const describe = (result) => `${result.workload} ${shapeText(result.size)} ${result.device}`;
  const wordsOf = (item) => [item].flat(2).map(describe).join(" ").toLowerCase();

  lists.push({ parent, make, entries: items.map((item) => ({ item, words: wordsOf(item) })) });
}

// The first list has every result, so the count is that of its items.
function showLists() {
  const wanted = byId("filter").value.toLowerCase().split(/\s+/);
  const [matchCount] = lists.map(({ parent, make, entries }) => {
    const matching = entries.filter(({ words }) => wanted.every((word) => words.includes(word)));
    const listed = matching.slice(0, itemLimit);

    parent.replaceChildren();
    for (const entry of listed) parent.append(entry.element ??= make(entry.item));
    return matching.length;
  });

  byId("no-match").hidden = matchCount > 0;
  byId("more").hidden = matchCount <= itemLimit;
  byId("listed").textContent = `The first ${itemLimit} of ${countText(matchCount, "result")}.`;
}

byId("filter").addEventListener("input", showLists);

byId("show-all").addEventListener("click", () => {
  itemLimit = Infinity;
  showLists();
});

addEventListener("beforeprint", () => {
  for (const card of pendingCards.keys()) if (card.isConnected) finishCard(card);
});
