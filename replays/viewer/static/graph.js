// Running totals by hand. A series is {name, points: [[hand, total], ...], dashed, colour}:
// a dashed one takes the colour of the one before it, unless `colour` gives an index.
(() => {
  "use strict";

  const { element, formatNumber, formatSigned } = window.Regretless;
  const COLOURS = 8;
  const MARGIN = { left: 58, right: 18, top: 12, bottom: 26 };

  function shape(tag, className, attributes, text = "") {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries({ class: className, ...attributes })) {
      made.setAttribute(name, value);
    }
    made.textContent = text;
    return made;
  }

  // Round numbers that span low to high, about `count` of them.
  function ticks(low, high, count, least = 0) {
    const rough = Math.max((high - low) / count, least);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
    return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
  }

  function short(value) {
    return (value || 0).toLocaleString("en-US", { notation: "compact", maximumFractionDigits: 2 });
  }

  function totalAt(points, hand) {
    return (points.findLast(([at]) => at <= hand) || [0, 0])[1];
  }

  class WinningsGraph {
    constructor(host) {
      this.series = [];
      this.plot = shape("svg", "rg-plot", { role: "img", "aria-label": "Winnings by hand" });
      this.legend = element("div", "rg-legend");
      host.append(element("div", "rg-graph", this.plot, this.legend));
      new ResizeObserver(() => this.drawPlot()).observe(host);
      this.plot.addEventListener("pointermove", (event) => this.pointAt(event.clientX));
      this.plot.addEventListener("pointerleave", () => this.readOut(null));
    }

    draw(series, { unit = "" } = {}) {
      let colour = -1;
      this.unit = unit;
      this.series = series.map((line) => {
        colour = line.colour ?? (line.dashed ? Math.max(colour, 0) : colour + 1);
        return { ...line, style: `rg-colour-${colour % COLOURS}${line.dashed ? " rg-dashed" : ""}` };
      });
      const points = series.flatMap((line) => line.points);
      const extreme = (pick, axis, start) => points.reduce((it, point) => pick(it, point[axis]), start);
      this.places = points.map(([hand]) => hand);
      this.hands = extreme(Math.max, 0, 1);
      [this.low, this.high] = [extreme(Math.min, 1, 0), extreme(Math.max, 1, 0)];
      if (this.low === this.high) [this.low, this.high] = [-1, 1];
      this.drawPlot();
      this.readOut(null);
    }

    drawPlot() {
      const { width, height } = this.plot.getBoundingClientRect();
      if (!width || !this.hands) return;
      const levels = ticks(this.low, this.high, 5);
      const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
      const x = (hand) => MARGIN.left + ((right - MARGIN.left) * hand) / this.hands;
      const y = (total) =>
        bottom - ((bottom - MARGIN.top) * (total - levels[0])) / (levels.at(-1) - levels[0]);
      const grid = levels.flatMap((level) => [
        shape("path", level ? "rg-grid" : "rg-zero", { d: `M${MARGIN.left} ${y(level)}H${right}` }),
        shape("text", "rg-level", { x: MARGIN.left - 8, y: y(level) + 4 }, short(level)),
      ]);
      const hands = ticks(0, this.hands, Math.max(width / 110, 2), 1)
        .filter((hand) => hand <= this.hands)
        .map((hand) => shape("text", "rg-hand", { x: x(hand), y: height - 7 }, short(hand)));
      const lines = this.series.map(({ points, style }) => {
        const path = points.map(([hand, total]) => `${x(hand).toFixed(1)},${y(total).toFixed(1)}`);
        return shape("polyline", `rg-line ${style}`, { points: path.join(" ") });
      });
      this.x = x;
      this.cursor = shape("line", "rg-cursor", { y1: MARGIN.top, y2: bottom, visibility: "hidden" });
      this.plot.replaceChildren(...grid, ...hands, ...lines, this.cursor);
    }

    pointAt(clientX) {
      if (!this.x) return;
      const offset = clientX - this.plot.getBoundingClientRect().left;
      const share = (offset - this.x(0)) / (this.x(this.hands) - this.x(0));
      const distance = (hand) => Math.abs(hand - share * this.hands);
      // A long log's points are thinned, and the totals between them are not known.
      this.readOut(this.places.reduce((best, it) => (distance(it) < distance(best) ? it : best), 0));
    }

    // The legend doubles as the read-out: totals at the pointer, or else at the end.
    readOut(hand) {
      if (!this.hands) return;
      const at = hand ?? this.hands;
      const keys = this.series.map(({ name, points, style }) => {
        const total = totalAt(points, at);
        const figure = `${formatSigned(total, 1)} ${this.unit}`;
        return element("span", "rg-key", element("i", style), name, element("b", "", figure));
      });
      const when = element("span", "rg-when", `After ${formatNumber(at)} hand${at === 1 ? "" : "s"}`);
      this.legend.replaceChildren(...(this.series.some((it) => it.points.length) ? [when, ...keys] : []));
      if (!this.cursor) return;
      this.cursor.setAttribute("visibility", hand === null ? "hidden" : "visible");
      for (const end of ["x1", "x2"]) this.cursor.setAttribute(end, this.x(at));
    }
  }

  window.Regretless.WinningsGraph = WinningsGraph;
})();
