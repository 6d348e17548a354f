// The page: each message from the table goes to the part that draws it.

import { studyOf, summaryOf, verdictOf } from "./advice.js";
import { address, Connection } from "./connection.js";
import { Controls } from "./controls.js";
import { agreed, byId, element } from "./dom.js";
import { glossary, READ_TERMS } from "./glossary.js";
import { History } from "./history.js";
import { obviousSeat, openLobby } from "./lobby.js";
import { recall, remember } from "./memory.js";
import { showNews, showNotice, showState } from "./notice.js";
import { readOf } from "./read.js";
import { drawStandings, drawWinnings } from "./session.js";
import { openHistory, openReview } from "./sittings.js";
import { Units } from "./units.js";

let connection = null;
let welcome = null;
let state = null;
let verdict = null;

const send = (message) => connection?.send(message);
const units = new Units();
const felt = new window.Regretless.TableView(byId("felt"));
const controls = new Controls(units, send);
const handHistory = new History(units);
const actEarly = byId("early").firstChild;

const games = (problem = null) => openLobby(join, { problem, closable: welcome !== null });
const rejoin = (how) => {
  const { name, watch } = connection.greeting;
  join({ table: connection.table, name, watch, ...how });
};
const table = { send, games: () => games(), rematch: () => rejoin({ rematch: true }) };

function draw() {
  units.bigBlind = state.frame.big_blind;
  felt.draw(state.frame, { bigBlinds: units.inBigBlinds });
  byId("stakes").textContent = `${state.stakes} · ${welcome.table.name}`;
  byId("sit-out").textContent = state.sitting_out ? "Sit in" : "Sit out";
  byId("sit-out").hidden = !connection.seated || Boolean(state.ended);
  byId("invite").hidden = !hasRoom();
  byId("show-invite").hidden = !hasRoom() || state.hand !== null;
  handHistory.update(state, welcome.name);
  drawStandings(state, units);
  showNews(state);
  showState(state, welcome.seat ?? null, table);
  drawSummary();
  if (state.study) fill("study", studyOf(state.hand, state.study));
}

function hasRoom() {
  const begun = welcome.table.stacks === "knockout" && state.hand !== null;
  return !begun && !state.ended && state.frame.seats.includes(null);
}

function fill(panel, nodes) {
  byId(`${panel}-body`).replaceChildren(...nodes);
  byId(panel).hidden = false;
}

function drawSummary() {
  const judged = verdict?.hand === state?.hand;
  const awaited = welcome?.table.study && state?.finished && state.frame.seats[welcome.seat]?.cards;
  byId("summary").hidden = !awaited;
  if (awaited) byId("summary").textContent = judged ? summaryOf(verdict) : "Going over your decisions…";
}

function drawInvite(name) {
  const page = address(`?table=${name}`);
  byId("invite-link").value = page;
  byId("invite-command").value = `regretless play '${address(`tables/${name}`).href.replace(/^http/, "ws")}'`;
  byId("invite-local").hidden = page.searchParams.has("join");
}

function endTurn() {
  controls.withdraw();
  document.title = "regretless";
}

/** The table deals nobody in behind a dialog. */
function sayIfHidden() {
  const hidden = byId("review").open || byId("lobby").open;
  if (welcome && connection.seated) send({ type: hidden ? "pause" : "resume" });
}

const handlers = {
  welcome(message) {
    if (!welcome) byId("lobby").close();
    welcome = message;
    if (connection.seated) remember("name", connection.greeting.name);
    setAddress({ table: connection.table, watch: connection.seated ? null : "" });
    byId("study-mark").hidden = !message.table.study;
    byId("leave").hidden = false;
    byId("session").hidden = !connection.seated;
    byId("read").hidden = !connection.seated || !message.table.bots;
    drawInvite(message.table.name);
    if (byId("review").open || byId("lobby").open) sayIfHidden();
  },
  state(message) {
    if (message.hand !== state?.hand) actEarly.checked = false;
    state = message;
    if (!state.frame.seats[welcome.seat]?.acting || state.ended) endTurn();
    draw();
  },
  turn(message) {
    const { game } = message.view;
    units.bigBlind = game.min_bet ?? Math.max(1, ...game.blinds);
    controls.offer(message);
    document.title = "Your move · regretless";
    if (actEarly.checked) controls.checkOrFold();
    actEarly.checked = false;
  },
  timeout: endTurn,
  winnings: drawWinnings,
  reads: ({ reads }) => byId("read-body").replaceChildren(readOf(reads)),
  verdict(message) {
    verdict = message;
    fill("verdict", verdictOf(verdict));
    drawSummary();
  },
  error({ message }) {
    byId("news").textContent = `The table says: ${message}`;
  },
  lost() {
    endTurn();
    showNotice("Connection lost. Reconnecting…");
  },
  bye({ reason }) {
    endTurn();
    const again = reason.includes("rematch");
    if (again) showNotice("A rematch has begun", "Join it", () => rejoin({}));
    else showNotice(`Play is over: ${reason}`, "Games", table.games);
  },
  refused({ code, message }) {
    endTurn();
    if (code === "replaced") showNotice("Your seat is open in another window", "Play here", () => rejoin({}));
    else if (welcome) showNotice("The table has started afresh", "Sit again", () => location.reload());
    else if (code === "unknown_token") start();
    else games(message);
  },
};

function setAddress(fields) {
  const url = new URL(location.href);
  url.hash = "";
  for (const [name, value] of Object.entries({ lobby: null, ...fields })) {
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  history.replaceState(null, "", url);
}

/** What getting up now would lose, if anything. */
function costOfLeaving() {
  if (!state || state.ended || !connection.seated || !connection.live) return null;
  const mine = state.frame.seats[welcome.seat];
  const begun = state.hand !== null || state.standings.some((it) => it.hands);
  if (welcome.table.stacks === "knockout" && begun) return "You will forfeit the knockout.";
  if (state.finished || !mine?.cards || mine.folded) return null;
  return mine.all_in ? "Your all-in will still be played out." : "Your hand will be checked or folded.";
}

function getUp() {
  connection?.leave();
  welcome = state = verdict = null;
  endTurn();
  handHistory.clear();
  for (const part of ["verdict", "summary", "study", "invite", "show-invite", "leave", "sit-out", "study-mark"]) {
    byId(part).hidden = true;
  }
  byId("stakes").textContent = "";
  byId("read-body").replaceChildren(element("p.quiet", "Nothing yet. It studies each hand that you finish."));
}

async function join(seat) {
  const here = state && !state.ended && connection.live && seat.table === connection.table;
  if (here && !seat.choice && !seat.watch === connection.seated) return byId("lobby").close();
  const cost = costOfLeaving();
  if (cost && !(await agreed(`Leave this table? ${cost}`, "Leave"))) return;
  getUp();
  showNotice("Connecting…");
  connection = new Connection(seat, (message) => handlers[message.type]?.(message));
}

async function leave() {
  const cost = costOfLeaving() ?? "Your stack and your result stay, should you sit again.";
  const playing = connection.seated && !state?.ended;
  if (playing && !(await agreed(`Leave this table? ${cost}`, "Leave"))) return;
  getUp();
  setAddress({ lobby: "", watch: null });
  games();
}

async function start() {
  const seat = await obviousSeat();
  if (seat) join(seat);
  else games();
}

/** A person's own link brings their key from another browser. */
async function takeKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!/^[0-9a-f]{36}$/.test(key)) return;
  history.replaceState(null, "", location.pathname + location.search);
  const question = "This link is someone's key. Play as them here, in place of this browser's own player?";
  if ([null, key].includes(recall("key")) || (await agreed(question, "Use the link"))) remember("key", key);
}

function toggleUnits() {
  units.toggle();
  byId("units").setAttribute("aria-pressed", units.inBigBlinds);
  controls.redraw();
  handHistory.redraw();
  if (state) draw();
}

function onKey(event) {
  const key = event.key.toLowerCase();
  const typing = event.target === byId("amount") && !/^[fcr]$/.test(key);
  const held = event.repeat && !key.startsWith("arrow"); // a held key must not play the next turn
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (typing || held || modified || document.querySelector("dialog[open]")) return;
  if (key === "b") toggleUnits();
  else if (controls.open) {
    if (!controls.press(key)) return;
  } else if (key === "n" && !byId("notice-button").hidden) byId("notice-button").click();
  else if (key === "f" && !byId("early").hidden) actEarly.checked = !actEarly.checked;
  else return;
  event.preventDefault();
}

const clicks = {
  units: toggleUnits,
  games: table.games,
  past: openHistory,
  "lobby-past": openHistory,
  "review-button": () => openReview(welcome.sitting),
  "sit-out": () => send({ type: state?.sitting_out ? "sit_in" : "sit_out" }),
  leave,
};
for (const [id, onClick] of Object.entries(clicks)) byId(id).addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
document.addEventListener("focusin", ({ target }) => target.readOnly && target.select());
for (const id of ["lobby", "review"]) {
  new MutationObserver(sayIfHidden).observe(byId(id), { attributeFilter: ["open"] });
}
byId("units").setAttribute("aria-pressed", units.inBigBlinds);
byId("read").append(glossary(READ_TERMS));
await takeKey();
start();
