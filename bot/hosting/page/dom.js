// Building elements. Text only ever becomes a text node, so a name can never be markup.

export const byId = (id) => document.getElementById(id);

/** element("p.quiet", "some text", child). Children that are false or null are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const wanted = children.filter((child) => child || child === 0);
  return window.Regretless.element(tag, classes.join(" "), ...wanted);
}

export function button(selector, label, onClick) {
  const node = element(selector, label);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

/** From ["As", "Kd"] or "AsKd". */
export function cards(given) {
  const names = [given].flat().join("").match(/../g) ?? [];
  const suits = { c: "♣", d: "♦", h: "♥", s: "♠" };
  const asText = "\ufe0e"; // or phones draw the suit as an emoji
  const card = ([rank, suit]) =>
    element(`b.suit-${suit}`, rank === "T" ? "10" : rank, suits[suit] + asText);
  return element("span.cards", ...names.map(card));
}

/** A bar of coloured parts, each [class, share of the whole]. */
export function bar(...parts) {
  const part = ([name, share]) => {
    const node = element(`i.${name}`);
    node.style.width = `${100 * Math.max(share, 0)}%`;
    return node;
  };
  return element("span.bar", ...parts.map(part));
}

export function grid(headings, rows) {
  const row = (tag, cells) => element("tr", ...cells.map((cell) => element(tag, cell)));
  return element("table", row("th", headings), ...rows.map((cells) => row("td", cells)));
}

export const percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);

export const figure = (value, decimals = 1) => window.Regretless.formatNumber(value, decimals);

export const signed = (value, text = figure(Math.abs(value))) =>
  `${value > 0 ? "+" : value < 0 ? "−" : ""}${text}`;

export const result = (value, text = signed(value)) =>
  element(value > 0 ? "span.won" : value < 0 ? "span.lost" : "span", text);

export const plural = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** As `replay --hand` takes it: the log's own number, with no comma in it. */
export const handName = (number) => `Hand ${number}`;

export const chips = (net) => result(net, signed(net, figure(Math.abs(net))));

export const folded = (summary, ...children) =>
  element("details", element("summary", summary), ...children);

/** Resolves to whether the person agreed. */
export function agreed(question, verb) {
  const dialog = byId("confirm");
  byId("confirm-text").textContent = question;
  byId("confirm-yes").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
