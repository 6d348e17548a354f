// Decisions explained: the bots' own at a study table, and the verdicts on the player's.

import { bar, button, cards, element, figure, folded, grid, handName, percent, plural, signed } from "./dom.js";
import { glossary, REVIEW_TERMS } from "./glossary.js";

const RANKS = "AKQJT98765432";

function options(choices, estimate = false) {
  const valued = choices.some((it) => it.ev_bb !== null);
  const headings = ["", "How often", "", valued && (estimate ? "Est. value" : "Value")].map((it) => element("span.quiet", it));
  const cells = choices.flatMap((it) => [
    element(it.played ? "strong" : "span.quiet", it.action, it.played && " ◂"),
    bar([it.played ? "played" : "other", it.probability]),
    element("span", it.probability > 0 && it.probability < 0.005 ? "<1%" : percent(it.probability)),
    element("span.quiet", it.ev_bb !== null && `${signed(+it.ev_bb.toFixed(1))} bb`),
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

/** Folds before the flop are most of a full table's decisions, so they are put away. */
export function studyOf(hand, decisions) {
  const decision = (it) =>
    element(
      "article",
      element("h3", `${it.name} · ${it.street}`, cards(it.cards)),
      options(it.options),
      element("p.quiet", it.reason),
    );
  const dull = (it) => it.street === "preflop" && it.options.some((one) => one.played && one.action === "fold");
  const folds = decisions.filter(dull).length > 1 ? decisions.filter(dull) : [];
  const none = !decisions.length && ": no bot had a decision to make";
  return [
    element("p.quiet", handName(hand), none),
    ...decisions.filter((it) => !folds.includes(it)).map(decision),
    ...(folds.length ? [folded(`${folds.length} folds before the flop`, ...folds.map(decision))] : []),
  ];
}

function judgement(it) {
  const played = element("strong", it.played);
  if (!it.disagrees) {
    const words = it.played === it.preferred ? "the usual play" : "no mistake";
    return element("p", element("span.won", "✓ "), "You chose ", played, `: ${words}.`);
  }
  const loss = it.ev_loss_bb >= 0.05 ? `, by about ${figure(it.ev_loss_bb)} bb.` : ".";
  const preferred = element("strong", it.preferred);
  return element("p", element("span.lost", "✗ "), "You chose ", played, ". Better is ", preferred, loss);
}

/** One decision of the player's, under `heading`. */
function verdict(it, heading, gridOpen) {
  const range = it.grid && folded("The range here", ...rangeGrid(it.grid));
  if (range) range.open = gridOpen;
  return element(
    "article",
    ...heading,
    judgement(it),
    options(it.options, it.estimate),
    element("p.reason", it.reason),
    range,
    it.assumption && folded("Where the values come from", element("p.quiet", it.assumption)),
  );
}

const holding = (it) => element("span", cards(it.hole), it.board && " on ", cards(it.board));

/** In a line, for under the table. */
export function summaryOf({ spots }) {
  const mistakes = spots.filter((it) => it.disagrees).length;
  if (!spots.length) return "You made no decision in this hand";
  if (!mistakes) return "No mistakes. See why";
  return `${plural(mistakes, "mistake")} in ${plural(spots.length, "decision")}. See why`;
}

export function verdictOf({ hand, spots }) {
  const loss = (it) => (it.disagrees ? 1 + (it.ev_loss_bb ?? 0) : 0);
  const worstFirst = [...spots].sort((one, other) => loss(other) - loss(one));
  const decision = (it, at) => verdict(it, [element("h3", `${it.position} · ${it.street}`, holding(it))], !at);
  const none = !spots.length && ": you made no decision";
  return [element("p.quiet", handName(hand), none), ...worstFirst.map(decision), glossary(REVIEW_TERMS)];
}

/** `replay` takes the number of a hand to step through. */
export function reviewOf(review, replay) {
  const lost = (it) => (it.ev_loss_bb ? `${it.estimate ? "~" : ""}${figure(it.ev_loss_bb)} bb` : "–");
  const cost = review.ev_loss_bb ? `, which cost ${lost(review)}` : "";
  const summary =
    `${plural(review.decisions, "decision")} in ${plural(review.hands, "hand")}, set beside ${review.against}: ` +
    `${plural(review.disagreements, "mistake")}${cost}.`;
  const kinds = review.kinds.map((it) => [`${it.street}, ${it.kind}`, `${it.disagreements} of ${it.decisions}`, lost(it)]);
  const leftOut = ([reason, hands]) => element("p.quiet", `Left out, ${plural(hands, "hand")}: ${reason}`);
  const spot = (it) => {
    const title = `${handName(it.hand)} · ${it.position} · pot ${figure(it.pot_bb)} bb`;
    const heading = element("h3", title, button("button", "Replay", () => replay(it.hand)));
    return verdict(it, [heading, element("p", holding(it)), element("p.quiet", it.line)], false);
  };
  return [
    element("p", summary),
    ...Object.entries(review.left_out).map(leftOut),
    grid(["Spot", "Mistakes", "Cost"], kinds),
    glossary(REVIEW_TERMS),
    ...review.spots.map(spot),
  ];
}
