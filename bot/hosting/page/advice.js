// Decisions beside the bot's: its own at a study table, and its verdicts on the player's.

import { bar, button, cards, element, figure, folded, grid, handName, percent, plural, signed } from "./dom.js";
import { glossary, REVIEW_TERMS } from "./glossary.js";

const RANKS = "AKQJT98765432";

function options(choices) {
  // Values that favour a play which the bot never makes are not what it chose by.
  const best = Math.max(...choices.map((it) => it.ev_bb ?? -Infinity));
  const valued = choices.some((it) => it.ev_bb === best && it.probability >= 0.005);
  const headings = ["", "How often", "", valued ? "Value" : ""].map((it) => element("span.quiet", it));
  const cells = choices.flatMap((it) => [
    element(it.played ? "strong" : "span.quiet", it.action, it.played && " ◂"),
    bar([it.played ? "played" : "other", it.probability]),
    element("span", percent(it.probability)),
    element("span.quiet", !valued || it.ev_bb === null ? "" : `${signed(+it.ev_bb.toFixed(1))} bb`),
  ]);
  return element("div.options", ...headings, ...cells);
}

function rangeGrid({ cells, held }) {
  const cell = (row, column) => {
    const [high, low] = [RANKS[Math.min(row, column)], RANKS[Math.max(row, column)]];
    const name = high + low + (row === column ? "" : row < column ? "s" : "o");
    const node = element(name === held ? "span.held" : "span", name);
    if (cells[name]) {
      const [folds, calls] = cells[name];
      node.classList.add("in-range");
      node.style.setProperty("--folds", percent(folds));
      node.style.setProperty("--passive", percent(folds + calls));
    }
    return node;
  };
  const all = [...RANKS].flatMap((_, row) => [...RANKS].map((_, column) => cell(row, column)));
  const keys = [["folds", "fold"], ["calls", "check or call"], ["raises", "bet or raise"]];
  const legend = element("p.quiet", ...keys.map(([name, words]) => element(`span.key.${name}`, words)));
  return [element("div.range", ...all), legend];
}

export function studyOf(hand, decisions) {
  const decision = (it) =>
    element(
      "article",
      element("h3", `${it.name} · ${it.street}`, cards(it.cards)),
      options(it.options),
      element("p.quiet", it.reason),
    );
  const none = !decisions.length && ": no bot had a decision to make";
  return [element("p.quiet", handName(hand), none), ...decisions.map(decision)];
}

function judgement(it) {
  const played = element("strong", it.played);
  if (!it.disagrees) {
    const same = it.played === it.preferred;
    const words = same ? "its first choice too" : "a play that it makes too, at this size or near it";
    return element("p", element("span.won", "✓ "), "You chose ", played, `: ${words}.`);
  }
  const loss = it.ev_loss_bb >= 0.05 ? `, which it values about ${figure(it.ev_loss_bb)} bb higher.` : ".";
  const preferred = element("strong", it.preferred);
  return element("p", element("span.lost", "✗ "), "You chose ", played, "; it prefers ", preferred, loss);
}

const holding = (it) => element("span", cards(it.hole), it.board && " on ", cards(it.board));

/** In a line, for under the table. */
export function summaryOf({ spots }) {
  const differing = spots.filter((it) => it.disagrees).length;
  if (!spots.length) return "You made no decision in this hand";
  if (!differing) return "The bot agrees with your play. See why";
  return `The bot differs on ${differing} of ${plural(spots.length, "decision")}. See why`;
}

export function verdictOf({ hand, spots }) {
  const loss = (it) => (it.disagrees ? 1 + (it.ev_loss_bb ?? 0) : 0);
  const worst = spots.reduce((most, it) => (loss(it) >= loss(most) ? it : most), spots[0]);
  const decision = (it) => {
    const range = it.grid && folded("Its range here", ...rangeGrid(it.grid));
    if (range) range.open = it === worst;
    const heading = element("h3", `${it.position} · ${it.street}`, holding(it));
    return element("article", heading, judgement(it), options(it.options), element("p.quiet", it.reason), range);
  };
  const none = !spots.length && ": you made no decision";
  return [element("p.quiet", handName(hand), none), ...spots.map(decision), glossary(REVIEW_TERMS)];
}

/** `replay` takes the number of a hand to step through. */
export function reviewOf(review, replay) {
  const summary =
    `${plural(review.decisions, "decision")} in ${plural(review.hands, "hand")}. ` +
    `The bot would have played ${figure(review.disagreements)} of them differently.`;
  const groups = review.groups.map((it) => [
    it.street,
    it.position,
    it.decisions,
    it.disagreements,
    it.ev_loss_bb ? `${figure(it.ev_loss_bb)} bb` : "–",
  ]);
  const spot = (it) =>
    element(
      "article",
      element(
        "h3",
        `${handName(it.hand)} · ${it.street} · ${it.position} · pot ${figure(it.pot_bb)} bb`,
        button("button", "Replay", () => replay(it.hand)),
      ),
      element("p", holding(it)),
      element("p.quiet", it.line),
      judgement({ ...it, disagrees: true }),
      options(it.options),
    );
  return [
    element("p", summary),
    element("p.quiet", "Losses are the bot's own estimates, from the cards that you could see."),
    grid(["Street", "Seat", "Decisions", "Differed", "Loss"], groups),
    glossary(REVIEW_TERMS),
    ...review.spots.map(spot),
  ];
}
