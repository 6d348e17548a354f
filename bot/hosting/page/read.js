// What a bot makes of the player: a type, statistics and thresholds.

import { bar, byId, element, percent, plural } from "./dom.js";

const STATISTICS = [
  ["vpip", "VPIP", "How often you put chips in before the flop, of your own accord"],
  ["pfr", "PFR", "How often you raise before the flop"],
  ["three_bet", "3-bet", "How often you re-raise before the flop, given the chance"],
];

export function drawReads(reads) {
  if (!reads.length) {
    return byId("read-body").replaceChildren(element("p.quiet", "It keeps no notes on you."));
  }
  const read = reads.reduce((best, it) => (it.hands > best.hands ? it : best));
  const known = read.type !== "unknown";
  const type = element("strong.type", known ? read.type : "Too soon to say");
  byId("read-body").replaceChildren(
    element("p.headline", type, element("span.quiet", plural(read.hands ?? 0, "hand"))),
    element("dl.statistics", ...STATISTICS.map((it) => statistic(read, ...it))),
    thresholds(Object.entries(read.thresholds)),
  );
}

function statistic(read, key, label, meaning) {
  const value = percent(read[key] === null ? null : read[key] / 100);
  const node = element("div", element("dt", label), element("dd", value));
  node.title = meaning;
  return node;
}

function thresholds(streets) {
  if (!streets.length) return "";
  const rows = streets.flatMap(([street, { alpha, beta }]) => [
    element("span.quiet", street),
    bar(["folds", alpha], ["calls", beta - alpha], ["raises", 1 - beta]),
    element("span", `${percent(alpha)} · ${percent(beta)}`),
  ]);
  const key = (name) => element(`span.key.${name}`, name);
  const node = element(
    "div.thresholds",
    element("span"),
    element("span.quiet", key("folds"), key("calls"), key("raises")),
    element("span.quiet", "α · β"),
    ...rows,
  );
  node.title = "By your hand's chance to win, it thinks that you fold below α and raise above β";
  return node;
}
