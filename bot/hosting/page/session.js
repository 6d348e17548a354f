// The running totals: the player's own, with a graph, and the whole table's.

import { byId, element, figure, grid, plural, result, signed } from "./dom.js";

const HANDS_FOR_A_RATE = 20;
let graph = null;

export function drawWinnings({ points, bb_per_100: rate, ci95 }) {
  const [hands, total] = points.at(-1);
  const shown = hands >= HANDS_FOR_A_RATE;
  const perHundred = shown && ` · ${signed(Math.round(rate))} ± ${figure(ci95, 0)} bb/100`;
  const detail = element("span.quiet", plural(hands, "hand"), perHundred);
  byId("total").replaceChildren(element("strong", result(total, `${signed(total)} bb`)), detail);
  byId("review-button").disabled = !hands;
  byId("graph").hidden = !hands;
  graph ??= new window.Regretless.WinningsGraph(byId("graph"));
  if (hands) graph.draw([{ name: "you", points }], { unit: "bb" });
}

export function drawStandings(standings, units, seated) {
  const net = (chips) => result(chips, signed(chips, units.write(Math.abs(chips))));
  const rows = standings.map((it) => [it.name, figure(it.hands), net(it.net)]);
  byId("standings").hidden = seated && standings.length <= 2;
  byId("standings-body").replaceChildren(grid(["Player", "Hands", "Net"], rows));
}
