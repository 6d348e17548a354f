// What a bot makes of the player: a type, statistics and thresholds.

import { element, grid, percent, plural } from "./dom.js";

const STATISTICS = { vpip: "VPIP", pfr: "PFR", three_bet: "3-bet" };

export function readOf(reads) {
  if (!reads.length) return element("p.quiet", "It keeps no notes on you.");
  const read = reads.reduce((best, it) => (it.hands > best.hands ? it : best));
  const type = element("strong.type", read.type === "unknown" ? "Too soon to say" : read.type);
  const statistic = ([key, label]) =>
    element("div", element("dt", label), element("dd", percent(read[key] === null ? null : read[key] / 100)));
  const rows = Object.entries(read.thresholds).map(([street, { alpha, beta }]) => [
    street,
    `below ${percent(alpha)}`,
    `above ${percent(beta)}`,
  ]);
  return element(
    "div",
    element("p.headline", type, element("span.quiet", plural(read.hands ?? 0, "hand"))),
    read.leak && element("p", `Your leak: ${read.leak}.`),
    element("dl.statistics", ...Object.entries(STATISTICS).map(statistic)),
    rows.length > 0 && grid(["Hand strength", "You fold (α)", "You raise (β)"], rows),
  );
}
