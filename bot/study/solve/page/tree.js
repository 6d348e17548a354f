// Walks a solved tree: the choice at each decision, the range's grid, and one class hand by hand.

const data = JSON.parse(document.getElementById("data").textContent);
const RANKS = "23456789TJQKA";
const SUITS = "♣♦♥♠";
const EMPTY = "#252c37";
const RAISES = ["#c0562f", "#a8332c", "#82203c", "#5e1a4a", "#461a58", "#321a5c", "#261a50"];

const byId = (id) => document.getElementById(id);
const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
const cardName = (card) => RANKS[card >> 2] + SUITS[card & 3];

function figure(value, signDisplay = "auto") {
  const digits = data.nodes[0].pot < 100 ? 2 : 0;
  const least = signDisplay === "auto" ? 0 : digits;
  return value.toLocaleString("en", { minimumFractionDigits: least, maximumFractionDigits: digits, signDisplay });
}

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const card = (it, tag = "span", more = {}) => make(tag, { className: `suit-${it & 3}`, ...more }, cardName(it));

// A stop on the way is a decision, or the cards that an action leads to.
let path = [];
let chosen = null;

function pathTo(wanted, stop) {
  if (stop.node === wanted) return [stop];
  for (const next of stopsAfter(stop)) {
    const rest = pathTo(wanted, next);
    if (rest) return [stop, ...rest];
  }
  return null;
}

function stopsAfter({ node, cards, board }) {
  if (cards) return Object.entries(cards).map(([it, next]) => ({ label: cardName(+it), node: next, card: +it, board }));
  const from = data.nodes[node];
  return (from?.actions ?? []).map((it) => ({
    label: `${from.player} ${it.words}`, node: it.next, cards: it.cards, ends: it.ends, board: from.board,
  }));
}

function go(stops) {
  path = stops;
  const stop = path.at(-1);
  const node = data.nodes[stop.node];
  const crumb = (it, at) => make("button", { onclick: () => go(path.slice(0, at + 1)) }, it.label);
  byId("path").replaceChildren(...path.map(crumb));
  byId("board").replaceChildren(...(node ?? stop).board.map((it) => card(it)));
  for (const id of ["actions", "cards", "note"]) byId(id).replaceChildren();
  byId("range").hidden = byId("hands").hidden = !node;
  if (node) return showDecision(node, stop);
  const dealt = stopsAfter(stop).filter((it) => it.node !== null);
  if (dealt.length) return showCards(dealt);
  byId("turn").textContent = stop.ends ? "The betting is over" : "This page ends here";
  byId("note").textContent = stop.ends
    ? "Choose an earlier action above to go back."
    : "To see more, solve again with these actions in --after and any new card in --board.";
}

function showCards(dealt) {
  byId("turn").textContent = "Choose the next card";
  const deck = [3, 2, 1, 0].flatMap((suit) => [...RANKS].map((_, rank) => 4 * (12 - rank) + suit));
  const button = (it) => {
    const next = dealt.find((stop) => stop.card === it);
    return card(it, "button", { disabled: !next, onclick: () => go([...path, next]) });
  };
  byId("cards").replaceChildren(...deck.map(button));
}

async function showDecision(node, stop) {
  let raises = 0;
  const colours = node.actions.map((it) => ({ f: "#2b5c9e", c: "#2e7d4f" })[it.kind] ?? RAISES[raises++ % RAISES.length]);
  byId("turn").textContent = `${node.player} to act · pot ${figure(node.pot)} ${data.units}${node.locked ? " · locked" : ""}`;
  if (node.reached < 0.005) byId("note").textContent = "Play almost never comes here, so this is rough.";
  stopsAfter(stop).forEach((next, at) => {
    const { words, share } = node.actions[at];
    const button = make("button", { onclick: () => go([...path, next]) }, words, make("strong", {}, percent(share, 1)));
    button.style.background = colours[at];
    byId("actions").append(button);
  });
  const holdings = await holdingsOf(node);
  if (path.at(-1) === stop) showGrid(node, holdings, colours);
}

async function holdingsOf({ holdings, actions, pot }) {
  const packed = new Blob([Uint8Array.from(atob(holdings), (it) => it.charCodeAt(0))]);
  const unpacked = new Response(packed.stream().pipeThrough(new DecompressionStream("deflate")));
  const numbers = new Int32Array(await unpacked.arrayBuffer());
  const count = numbers.length / (3 + 2 * actions.length);
  return Array.from({ length: count }, (_, row) => {
    const column = (at) => numbers[at * count + row];
    return {
      cards: [column(1), column(0)],
      weight: column(2) / data.steps,
      chances: actions.map((_, at) => column(3 + at) / data.steps),
      evs: actions.map((_, at) => (pot * column(3 + actions.length + at)) / data.steps),
    };
  }).reverse();
}

function className([high, low]) {
  const suffix = high >> 2 === low >> 2 ? "" : (high & 3) === (low & 3) ? "s" : "o";
  return RANKS[high >> 2] + RANKS[low >> 2] + suffix;
}

function showGrid(node, holdings, colours) {
  const possible = {};
  for (let high = 0; high < 52; high++) {
    for (let low = 0; low < high; low++) {
      const name = className([high, low]);
      if (!node.board.includes(high) && !node.board.includes(low)) possible[name] = (possible[name] ?? 0) + 1;
    }
  }
  const classes = {};
  for (const it of holdings) (classes[className(it.cards)] ??= []).push(it);
  const choose = (name) => {
    chosen = name;
    for (const cell of byId("grid").children) cell.setAttribute("aria-pressed", cell.textContent === name);
    showHoldings(node, name, classes[name]);
  };
  const cell = (row, column) => {
    const name = className([4 * (12 - Math.min(row, column)) + (row < column ? 0 : 1), 4 * (12 - Math.max(row, column))]);
    const button = make("button", { disabled: !classes[name], onclick: () => choose(name) }, name);
    if (classes[name]) button.style.background = bar(classes[name], possible[name], colours);
    return button;
  };
  byId("grid").replaceChildren(...[...RANKS].flatMap((_, row) => [...RANKS].map((_, column) => cell(row, column))));
  choose(classes[chosen] ? chosen : className(holdings[0].cards));
}

function bar(holdings, possible, colours) {
  const sum = (part) => holdings.reduce((total, it) => total + it.weight * part(it), 0);
  const weight = sum(() => 1);
  let filled = 0;
  const stops = colours.map((colour, at) => {
    const from = filled;
    filled += sum((it) => it.chances[at]) / weight;
    return `${colour} ${percent(from, 1)} ${percent(filled, 1)}`;
  });
  return `linear-gradient(to right, ${stops}) bottom / 100% ${percent(Math.max(weight / possible, 0.06))} no-repeat ${EMPTY}`;
}

function showHoldings(node, name, holdings) {
  const row = (it) =>
    make(
      "tr", {},
      make("td", {}, ...it.cards.map((each) => card(each))),
      make("td", {}, percent(it.weight)),
      ...it.chances.map((chance, at) => make("td", {}, percent(chance), make("small", {}, figure(it.evs[at], "exceptZero")))),
    );
  const headings = ["Hand", "Here", ...node.actions.map((it) => it.words)].map((it) => make("th", {}, it));
  byId("class").textContent = name;
  byId("holdings").replaceChildren(make("tr", {}, ...headings), ...holdings.map(row));
}

byId("summary").textContent = data.summary;
byId("key").textContent = `How often each action is taken, and its value${data.units && ` in ${data.units}`} above folding.`;
go(pathTo(data.opening, { label: "Start", node: 0 }));
