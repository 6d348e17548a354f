// The page: each message from the table goes to the part that draws it.

import { drawReview, drawStudy, openReview } from "./advice.js";
import { Connection } from "./connection.js";
import { Controls } from "./controls.js";
import { byId } from "./dom.js";
import { History } from "./history.js";
import { chooseSeat } from "./lobby.js";
import { showNotice, showState, toLobby } from "./notice.js";
import { drawReads } from "./read.js";
import { drawStandings, drawWinnings } from "./session.js";
import { Units } from "./units.js";

let connection = null;
let welcome = null;
let state = null;
let leaving = false;

const send = (message) => connection.send(message);
const units = new Units();
const felt = new window.Regretless.TableView(byId("felt"));
const controls = new Controls(units, send);
const handHistory = new History(units);
const actEarly = byId("early").firstChild;

function draw() {
  const seat = welcome.seat ?? null;
  const { table } = welcome;
  units.bigBlind = state.frame.big_blind;
  felt.draw(state.frame, { bigBlinds: units.inBigBlinds });
  byId("stakes").textContent = `${state.stakes} · ${table.name}`;
  byId("sit-out").textContent = state.sitting_out ? "Sit in" : "Sit out";
  handHistory.update(state, welcome.name);
  drawStandings(state.standings, units, seat !== null);
  showState(state, seat, send);
  if (state.study) drawStudy(state.hand, state.study);
}

function endTurn() {
  controls.withdraw();
  document.title = "regretless";
}

const handlers = {
  welcome(message) {
    welcome = message;
    const seated = "seat" in message;
    byId("study-mark").hidden = !message.table.study;
    byId("leave").hidden = false;
    byId("sit-out").hidden = byId("session").hidden = !seated;
    byId("read").hidden = !seated || !message.table.bots;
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
  reads: (message) => drawReads(message.reads),
  review: (message) => drawReview(message.review),
  error({ code, message }) {
    if (code === "no_review") openReview(`No review: ${message}.`);
    else if (!controls.open) showNotice(`The table says: ${message}`);
  },
  lost() {
    endTurn();
    showNotice("Connection lost. Reconnecting…");
    if (byId("review").open) byId("review").close();
  },
  bye({ reason }) {
    endTurn();
    if (leaving) toLobby();
    else showNotice(`Play is over: ${reason}`, "Tables", toLobby);
  },
  refused({ code, message }) {
    endTurn();
    if (code === "replaced") {
      showNotice("Your seat is open in another window", "Play here", () => location.reload());
    } else if (welcome) {
      showNotice("The server has started afresh", "Sit again", () => location.reload());
    } else {
      join(code === "unknown_token" ? null : message);
    }
  },
};

async function join(problem) {
  const choice = await chooseSeat(problem);
  const url = new URL(location.href);
  url.searchParams.delete("lobby");
  url.searchParams.set("table", choice.table);
  if (choice.watch) url.searchParams.set("watch", "");
  history.replaceState(null, "", url);
  connection = new Connection(choice, (message) => handlers[message.type]?.(message));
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

document.addEventListener("keydown", onKey);
byId("units").setAttribute("aria-pressed", units.inBigBlinds);
byId("units").addEventListener("click", toggleUnits);
byId("sit-out").addEventListener("click", () => {
  send({ type: state?.sitting_out ? "sit_in" : "sit_out" });
});
byId("leave").addEventListener("click", () => {
  leaving = true;
  if (connection.live) send({ type: "leave" });
  else toLobby();
});
byId("review-button").addEventListener("click", () => {
  if (!connection.live) return openReview("A review needs a connection to the table.");
  openReview("Going through your hands…");
  send({ type: "review" });
});
join(null);
