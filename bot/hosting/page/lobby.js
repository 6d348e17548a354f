// Choosing a name, and a table or a new game.

import { address, hasSeatAt } from "./connection.js";
import { openDesk } from "./desk.js";
import { button, byId, element, plural } from "./dom.js";
import { recall } from "./memory.js";

const USUAL_NAME = "Hero";
const REFRESH_MS = 1500;
const KINDS = { reset: "cash, stacks reset", carry: "cash", knockout: "knockout" };
const MIXED = "a mix of styles";

let listed = [];
let choose = null;
let refreshing = null;

async function listTables() {
  const response = await fetch(address("tables.json")).catch(() => null);
  if (!response?.ok) throw new Error((await response?.text()) ?? "the server cannot be reached");
  return response.json();
}

/** The seat that the address means, as {table, name, watch}, or null if there is a choice to make. */
export async function obviousSeat() {
  const query = new URLSearchParams(location.search);
  const tables = await listTables().catch(() => []);
  const name = recall("name") ?? USUAL_NAME;
  const wanted = query.get("table")?.toLowerCase();
  if (query.has("lobby")) return null;
  if (tables[0]?.personal) return wanted ? { table: wanted, name, watch: false } : null;
  const table = tables.find((it) => it.name === (wanted ?? it.name));
  if (!table) return null;
  const watch = query.has("watch") || table.bots === table.seats;
  const alone = table.seats - table.bots === 1 && !query.has("join");
  return watch || alone || hasSeatAt(table.name) ? { table: table.name, name, watch } : null;
}

/** `onChoice` gets {table, name, watch, choice, rematch}. `closable` if there is a table behind. */
export function openLobby(onChoice, { problem = null, closable = false } = {}) {
  choose = (table, how = {}) => onChoice({ table, name: byId("name").value.trim() || USUAL_NAME, ...how });
  showProblem(problem);
  byId("name").value ||= recall("name") ?? "";
  byId("lobby-close").hidden = !closable;
  byId("lobby").classList.toggle("alone", !closable);
  if (!byId("lobby").open) byId("lobby").showModal();
  clearInterval(refreshing);
  refreshing = setInterval(refresh, REFRESH_MS);
  refresh();
}

function showProblem(problem, passing = false) {
  byId("lobby-problem").hidden = !problem;
  byId("lobby-problem").textContent = problem ?? "";
  byId("lobby-problem").classList.toggle("passing", passing);
}

async function refresh() {
  let tables = [];
  try {
    tables = await listTables();
    if (tables[0].personal) throw new Error("this is a contest: open your own link from its host");
    if (byId("lobby-problem").matches(".passing")) showProblem(null);
    offerOpponents((await openDesk()).opponents);
  } catch (error) {
    tables = [];
    showProblem(error.message, true);
    offerOpponents([]);
  }
  byId("lobby-form").hidden = !tables.length;
  const rows = tables.map((it) => JSON.stringify([{ ...it, hands: 0 }, hasSeatAt(it.name)]));
  if (rows.join() === byId("tables").dataset.rows) return; // or a button could vanish in mid-click
  byId("tables").dataset.rows = rows.join();
  byId("tables").replaceChildren(...tables.map(tableRow));
  listed = tables;
  suggestName();
}

function tableRow(table) {
  const again = table.ended && table.stacks === "knockout";
  const watch = table.bots === table.seats;
  const sit = again
    ? button("button.primary", "Rematch", () => choose(table.name, { rematch: true, watch }))
    : button("button.primary", "Sit", () => choose(table.name));
  sit.disabled = !again && !table.open_seats && !hasSeatAt(table.name);
  const room = table.open_seats ? `${plural(table.open_seats, "seat")} open` : "no seat open";
  const about = element(
    "div",
    element("strong", table.name, table.study && " (study table)"),
    element("p.quiet", `${table.game} · ${KINDS[table.stacks]} · ${table.ended ?? room}`),
    element("p.quiet", table.players.join(", ")),
  );
  return element("div.row", about, button("button", "Watch", () => choose(table.name, { watch: true })), sit);
}

function offerOpponents(opponents) {
  byId("new-game").hidden = !opponents.length;
  if (!opponents.length || byId("new-opponents").length) return;
  const option = (name) => new Option(name === "agent" ? "agent (best)" : name, name);
  byId("new-opponents").append(...[...opponents, MIXED].map(option));
  describeNewGame();
}

/** The one in the address if it is not open yet, and else the first number that is free. */
function suggestName() {
  const free = (name) => name && !listed.some((it) => it.name === name);
  if (free(byId("new-name").value)) return;
  const wanted = new URLSearchParams(location.search).get("table");
  const numbered = listed.map((_, at) => `table-${at + 2}`);
  byId("new-name").value = [wanted, ...numbered].find(free) ?? "";
}

function newGame() {
  const number = (id) => Number(byId(`new-${id}`).value);
  const [stacks, kind] = [byId("new-stacks").value, byId("new-opponents").value];
  const styles = [...byId("new-opponents").options].map((it) => it.value).filter((it) => it !== MIXED);
  const length = Math.min(Math.max(number("seats") - 1 - number("open"), 0), 8);
  return {
    seats: number("seats"),
    depth: number("depth"),
    bots: Array.from({ length }, (_, at) => (kind === MIXED ? styles[at % styles.length] : kind)),
    think: number("think"),
    stacks,
    blinds_up: stacks === "knockout" ? number("blinds-up") : null,
    study: byId("new-study").checked,
  };
}

function describeNewGame() {
  const { seats, bots, stacks } = newGame();
  const open = Math.max(seats - 1 - bots.length, 0);
  const waits = stacks === "knockout" && open ? " It starts when every seat is taken." : "";
  byId("new-open").max = seats - 1;
  byId("new-level").hidden = byId("new-blinds-up").disabled = stacks !== "knockout";
  byId("new-summary").textContent = `You, ${plural(bots.length, "bot")} and ${plural(open, "open seat")}.${waits}`;
}

byId("new-table").addEventListener("input", describeNewGame);
byId("new-table").addEventListener("submit", (event) => {
  event.preventDefault();
  choose(byId("new-name").value.toLowerCase(), { choice: newGame() });
});
byId("lobby-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const wanted = new URLSearchParams(location.search).get("table")?.toLowerCase();
  choose(wanted ?? listed[0].name);
});
byId("lobby-close").addEventListener("click", () => byId("lobby").close());
byId("lobby").addEventListener("cancel", (event) => byId("lobby-close").hidden && event.preventDefault());
byId("lobby").addEventListener("close", () => byId("lobby").open || clearInterval(refreshing));
