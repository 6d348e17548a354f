// Why a decision was made, or what a review makes of it: its options, its reason and the range.
(() => {
  "use strict";

  const { element, formatNumber, formatAmount } = window.Regretless;
  const RANKS = [..."AKQJT98765432"];
  const KINDS = ["fold", "check or call", "bet or raise"];

  // A review's option has its amount already written, in chips.
  function wordsOf({ words, action, amount }) {
    if (words || !amount) return words || [action];
    const [, verb, rest] = action.match(/^(\w+(?: to)? ).*?(, \D*)?$/);
    return [verb, amount, rest || ""];
  }

  // The numbers among `words` are chips.
  function sentence(words, units, bigBlinds) {
    return words.map((it) => (typeof it === "number" ? formatAmount(it, units, { bigBlinds }) : it)).join("");
  }

  function optionRow(option, verdict, units, bigBlinds) {
    const { probability, ev_bb: ev, played, preferred } = option;
    const value = ev == null ? "" : `EV ${verdict.estimate ? "~ " : ""}`
      + formatAmount(Math.round(ev * units.big_blind), units, { bigBlinds, signed: true });
    const [kind, label] = played && verdict.disagrees ? ["mistake", "✗ played"]
      : played ? ["played", "played"] : preferred ? ["preferred", "✓ better"] : ["", ""];
    return element("tr", kind,
      element("td", "", sentence(wordsOf(option), units, bigBlinds)),
      element("td", "figures", `${formatNumber(100 * probability)}%`),
      element("td", "figures", value),
      element("td", "", label));
  }

  function rangeGrid({ cells, held }) {
    const boxes = RANKS.flatMap((row, down) => RANKS.map((column, across) => {
      const name = down === across ? row + column : down < across ? `${row}${column}s` : `${column}${row}o`;
      const box = element("span", name === held ? "held" : cells[name] ? "" : "absent", name.slice(0, 2));
      const shares = cells[name] || [];
      shares.forEach((share, kind) => box.style.setProperty(`--share-${kind}`, `${100 * share}%`));
      box.title = [name, ...shares.map((it, kind) => `${KINDS[kind]} ${formatNumber(100 * it)}%`)].join(", ");
      return box;
    }));
    const key = KINDS.map((words, kind) => element("span", `kind-${kind}`, words));
    return element("figure", "range", element("div", "", ...boxes), element("figcaption", "", ...key));
  }

  function verdictElements(verdict, units, bigBlinds) {
    const rows = verdict.options.map((option) => optionRow(option, verdict, units, bigBlinds));
    const valued = verdict.estimate && verdict.options.some((it) => it.ev_bb != null);
    const assumption = verdict.assumption ?? (valued ? "~ marks an estimate." : "");
    const words = element("div", "words",
      element("table", "", ...rows), element("p", "", verdict.reason || ""), element("p", "keys", assumption));
    return verdict.grid ? [words, rangeGrid(verdict.grid)] : [words];
  }

  Object.assign(window.Regretless, { wordsOf, sentence, verdictElements });
})();
