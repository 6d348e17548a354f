// The running totals: the player's own, with a graph, and the whole table's.

import { byId, chips, element, figure, grid, plural, result, signed } from "./dom.js";

const HANDS_FOR_A_RATE = 20;
const KINDS = { cash: "All cash games", knockout: "All knockouts" };
let graph = null;

export const totalsOf = (totals) =>
  Object.entries(totals).map(([kind, { hands, net }]) =>
    element("p", `${KINDS[kind]}: `, chips(net), ` chips in ${plural(hands, "hand")}`),
  );

export function drawWinnings({ points, unit, per_100: rate, ci95, totals }) {
  const [hands, total] = points.at(-1);
  const shown = unit === "bb" && hands >= HANDS_FOR_A_RATE;
  const perHundred = shown && ` · ${signed(Math.round(rate))} ± ${figure(ci95, 0)} bb/100`;
  const detail = element("span.quiet", `${plural(hands, "hand")} here`, perHundred);
  byId("total").replaceChildren(element("strong", result(total, `${signed(total)} ${unit}`)), detail);
  byId("all-time").replaceChildren(...totalsOf(totals));
  byId("review-button").disabled = !hands;
  byId("graph").hidden = !hands;
  graph ??= new window.Regretless.WinningsGraph(byId("graph"));
  if (hands) graph.draw([{ name: "you", points }], { unit });
}

export function drawStandings({ standings, counts_chips: inChips }, units) {
  const net = (it) => (inChips ? chips(it) : result(it, signed(it, units.write(Math.abs(it)))));
  const who = (it) => {
    const notes = [!it.seated && !it.place && "left", it.rebuys && plural(it.rebuys, "rebuy")];
    const said = notes.filter(Boolean).join(", ");
    return element("span", it.place && `${it.place}. `, it.name, said && element("span.quiet", ` (${said})`));
  };
  const rows = standings.map((it) => [who(it), figure(it.hands), net(it.net)]);
  byId("standings").hidden = false;
  byId("standings-body").replaceChildren(grid(["Player", "Hands", "Net"], rows));
}
