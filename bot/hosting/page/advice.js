// The bot's reasons at a study table, and its review of the player's session.

import { bar, byId, cards, element, figure, grid, percent, plural, signed } from "./dom.js";

const REASONS = {
  source: (it) => `from its ${it}`,
  type: (it, { opponent }) => it !== "unknown" && `sees ${opponent ?? "its rival"} as ${it}`,
  range_equity: (it) => `equity ${percent(it)}`,
  outs: (it) => it > 0 && plural(it, "out"),
  read_weight: (it) => it >= 0.005 && `trusts its read ${percent(it)}`,
};
const UNSHOWN = new Set(["opponent", "alpha", "beta", "improve", "group"]);

function options(choices) {
  const cells = choices.flatMap((it) => [
    element(it.played ? "strong" : "span.quiet", it.action, it.played && " ◂"),
    bar([it.played ? "played" : "other", it.probability]),
    element("span", percent(it.probability)),
    element("span.quiet", it.ev_bb === null ? "" : `${signed(it.ev_bb)} bb`),
  ]);
  return element("div.options", ...cells);
}

function reasonsInWords(reasons) {
  const words = Object.entries(reasons).map(([key, value]) => {
    if (value === null || typeof value === "object" || UNSHOWN.has(key)) return false;
    if (Object.hasOwn(REASONS, key)) return REASONS[key](value, reasons);
    return `${key.replaceAll("_", " ")} ${typeof value === "number" ? figure(value, 2) : value}`;
  });
  return words.filter(Boolean).join(" · ");
}

export function drawStudy(hand, decisions) {
  const decision = (it) =>
    element(
      "article",
      element("h3", `${it.name} · ${it.street}`, cards(it.cards)),
      options(it.options),
      element("p.quiet", it.fallback ? "a fallback: no answer in time" : reasonsInWords(it.reasons)),
    );
  const none = !decisions.length && ": no bot had a decision to make";
  const heading = element("p.quiet", `Hand ${hand}`, none);
  byId("study-body").replaceChildren(heading, ...decisions.map(decision));
  byId("study").hidden = false;
}

export function openReview(words) {
  byId("review-body").replaceChildren(element("p.quiet", words));
  if (!byId("review").open) byId("review").showModal();
}

export function drawReview(review) {
  const summary =
    `${plural(review.decisions, "decision")} in ${plural(review.hands, "hand")}. ` +
    `The bot would have played ${figure(review.disagreements)} of them differently.`;
  const caution = "Losses are the bot's own estimates, from the cards that you could see.";
  const groups = review.groups.map((it) => [
    it.street,
    it.position,
    it.decisions,
    it.disagreements,
    it.ev_loss_bb ? `${figure(it.ev_loss_bb)} bb` : "–",
  ]);
  byId("review-body").replaceChildren(
    element("p", summary),
    element("p.quiet", caution),
    grid(["Street", "Seat", "Decisions", "Differed", "Loss"], groups),
    ...review.spots.map(spot),
  );
}

function spot(it) {
  const loss = it.ev_loss_bb > 0 && element("span.lost", `${signed(-it.ev_loss_bb)} bb`);
  const where = `Hand ${it.hand} · ${it.street} · ${it.position} · pot ${figure(it.pot_bb)} bb`;
  const [played, preferred] = [it.played, it.preferred].map((words) => element("strong", words));
  return element(
    "article",
    element("h3", where, loss),
    element("p", cards(it.hole), it.board.length > 0 && " on ", cards(it.board)),
    element("p.quiet", it.line),
    element("p", "You chose ", played, "; it prefers ", preferred, "."),
    options(it.options),
  );
}
