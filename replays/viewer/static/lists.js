// A table that sorts by any column. A column is {title, value(item), show(item), figures}.
(() => {
  "use strict";

  const { element } = window.Regretless;

  function compare(a, b) {
    return typeof a === "string" ? a.localeCompare(b) : a - b;
  }

  class SortableList {
    constructor(table, columns, items, onChoose = null) {
      this.body = element("tbody");
      this.rows = new Map(items.map((item) => [item, this.row(columns, item, onChoose)]));
      this.headings = columns.map((column) => this.heading(column));
      this.items = [...items];
      this.body.append(...this.rows.values());
      table.append(element("thead", "", element("tr", "", ...this.headings)), this.body);
    }

    row(columns, item, onChoose) {
      const cells = columns.map((column) =>
        element("td", column.figures ? "figures" : "", (column.show || column.value)(item) ?? ""));
      const row = element("tr", onChoose ? "choice" : "", ...cells);
      if (onChoose) row.addEventListener("click", () => onChoose(item));
      return row;
    }

    heading(column) {
      const heading = element("th", column.figures ? "figures" : "", element("button", "", column.title));
      heading.addEventListener("click", () => {
        const was = heading.getAttribute("aria-sort");
        const descending = was ? was === "ascending" : Boolean(column.figures);
        for (const other of this.headings) other.removeAttribute("aria-sort");
        heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
        this.sort(column.value, descending ? -1 : 1);
      });
      return heading;
    }

    sort(value, direction) {
      const missing = (item) => value(item) == null;
      this.items.sort((a, b) =>
        missing(a) || missing(b) ? missing(a) - missing(b) : direction * compare(value(a), value(b)));
      this.body.append(...this.items.map((item) => this.rows.get(item)));
    }

    filter(admits) {
      for (const [item, row] of this.rows) row.hidden = !admits(item);
    }

    visible() {
      return this.items.filter((item) => !this.rows.get(item).hidden);
    }

    // Scrolls the list alone, never the page.
    mark(item) {
      this.body.querySelector(".chosen")?.classList.remove("chosen");
      const row = this.rows.get(item);
      row.classList.add("chosen");
      const frame = row.closest(".scroll");
      const lowest = row.offsetTop + row.offsetHeight - frame.clientHeight;
      const highest = row.offsetTop - this.headings[0].offsetHeight;
      frame.scrollTop = Math.min(Math.max(frame.scrollTop, lowest), highest);
    }
  }

  window.Regretless.SortableList = SortableList;
})();
