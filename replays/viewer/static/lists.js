// A table that sorts by any column. A column is {title, value(item), show(item), figures, kind}.
(() => {
  "use strict";

  const { element } = window.Regretless;

  function compare(a, b) {
    return typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b;
  }

  const classesOf = ({ figures, kind = "" }) => (figures ? `figures ${kind}` : kind);

  class SortableList {
    constructor(table, columns, items, onChoose = null) {
      this.columns = columns;
      this.body = element("tbody");
      this.rows = new Map(items.map((item) => [item, this.row(item, onChoose)]));
      this.headings = columns.map((column) => this.heading(column));
      this.items = [...items];
      this.body.append(...this.rows.values());
      table.append(element("thead", "", element("tr", "", ...this.headings)), this.body);
    }

    cells(item) {
      return this.columns.map((column) =>
        element("td", classesOf(column), (column.show || column.value)(item) ?? ""));
    }

    redraw() {
      for (const [item, row] of this.rows) row.replaceChildren(...this.cells(item));
      this.sortAgain?.();
    }

    row(item, onChoose) {
      const row = element("tr", onChoose ? "choice" : "", ...this.cells(item));
      if (onChoose) row.addEventListener("click", () => onChoose(item));
      return row;
    }

    heading(column) {
      const heading = element("th", classesOf(column), element("button", "", column.title));
      heading.addEventListener("click", () => {
        const was = heading.getAttribute("aria-sort");
        const descending = was ? was === "ascending" : Boolean(column.figures);
        for (const other of this.headings) other.removeAttribute("aria-sort");
        heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
        this.sortAgain = () => this.sort(column.value, descending ? -1 : 1);
        this.sortAgain();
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

    // The row so many after the marked one, or the first if that is not on show.
    neighbour(by) {
      const visible = this.visible();
      const at = visible.indexOf(this.marked);
      return visible[at < 0 ? 0 : at + by];
    }

    // Scrolls the list alone, never the page.
    mark(item) {
      this.body.querySelector(".chosen")?.classList.remove("chosen");
      this.marked = item;
      const row = this.rows.get(item);
      if (!row) return;
      row.classList.add("chosen");
      const frame = row.closest(".scroll");
      const lowest = row.offsetTop + row.offsetHeight - frame.clientHeight;
      const highest = row.offsetTop - this.headings[0].offsetHeight;
      frame.scrollTop = Math.min(Math.max(frame.scrollTop, lowest), highest);
    }
  }

  window.Regretless.SortableList = SortableList;
})();
