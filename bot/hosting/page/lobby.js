// Choosing a name and a table.

import { address, hasSeatAt } from "./connection.js";
import { button, byId, element, plural } from "./dom.js";
import { recall, remember } from "./memory.js";

const USUAL_NAME = "Hero";

async function listTables() {
  const response = await fetch(address("tables.json"));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Resolves to {table, name, watch}. Asks only where there is something to choose. */
export async function chooseSeat(problem = null) {
  const query = new URLSearchParams(location.search);
  const name = recall("name") ?? USUAL_NAME;
  let tables = [];
  try {
    tables = await listTables();
  } catch (error) {
    problem = error instanceof TypeError ? "the server cannot be reached" : error.message;
  }
  const table = query.get("table")?.toLowerCase() ?? tables[0]?.name;
  if (tables[0]?.personal) return ownSeat(query, table, problem);
  if (!problem && !query.has("lobby")) {
    const { seats, bots } = tables[0]; // every table of a server has the same rules
    const watch = query.has("watch") || bots === seats;
    const alone = seats - bots === 1 && !query.has("join");
    if (watch || alone || hasSeatAt(table)) return { table, name, watch };
  }
  return ask(tables, table, problem);
}

/** In a contest the link decides the table and the name, so there is nothing to choose. */
function ownSeat(query, table, problem) {
  if (!query.has("table")) return ask([], null, "this is a contest: use your own link from its host");
  if (problem || query.has("lobby")) return ask([], null, problem ?? "open your link again to play on");
  return { table, name: USUAL_NAME, watch: false };
}

function ask(tables, wanted, problem) {
  const listed = tables.some((it) => it.name === wanted);
  byId("lobby-problem").hidden = !problem;
  byId("lobby-problem").textContent = problem ?? "";
  byId("lobby-form").hidden = byId("new-table").hidden = !tables.length;
  byId("name").value = recall("name") ?? "";
  byId("new-name").value = listed ? "" : (wanted ?? "");
  byId("lobby").oncancel = (event) => event.preventDefault();
  byId("lobby").showModal();
  return new Promise((resolve) => {
    const choose = (table, watch = false) => {
      const name = byId("name").value.trim();
      remember("name", name || null);
      byId("lobby").close();
      resolve({ table, name: name || USUAL_NAME, watch });
    };
    const onSubmit = (table) => (event) => {
      event.preventDefault();
      choose(table());
    };
    const first = tables.toSorted((a, b) => (b.name === wanted) - (a.name === wanted));
    byId("tables").replaceChildren(...first.map((table) => tableRow(table, choose)));
    byId("lobby-form").onsubmit = onSubmit(() => wanted);
    byId("new-table").onsubmit = onSubmit(() => byId("new-name").value.toLowerCase());
  });
}

function tableRow(table, choose) {
  const sit = button("button.primary", "Sit", () => choose(table.name));
  sit.disabled = !table.open_seats && !hasSeatAt(table.name);
  const room = table.open_seats ? `${plural(table.open_seats, "seat")} open` : "no seat open";
  const about = element(
    "div",
    element("strong", table.name, table.study && " (study table)"),
    element("p.quiet", `${table.game} · ${room}`),
    element("p.quiet", table.players.join(", ")),
  );
  return element("div.row", about, button("button", "Watch", () => choose(table.name, true)), sit);
}
