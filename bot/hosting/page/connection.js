// The WebSocket to one table or to the lobby, reopened into the same seat whenever it is lost.

import { personalKey, recall, remember } from "./memory.js";

const PROTOCOL = 1;
const HEARTBEAT_MS = 10000;
const FIRST_DELAY_MS = 200;
const LONGEST_DELAY_MS = 5000;

/** An address on this server, with the join token from the invite link. */
export function address(path) {
  const url = new URL(path, location.href);
  const join = new URLSearchParams(location.search).get("join");
  if (join) url.searchParams.set("join", join);
  return url;
}

export const hasSeatAt = (table) => recall(`seat:${table}`) !== null;

export class Connection {
  #socket;
  #delay = FIRST_DELAY_MS;
  #welcomed = false;
  #finished = false;

  /** `hear` gets each message, and also {type: "lost"} and {type: "refused", code, message}. */
  constructor({ table, ...greeting }, hear) {
    Object.assign(this, { table, greeting, hear, seated: !greeting.watch && !greeting.lobby });
    this.#open();
  }

  get live() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  send(message) {
    if (this.live) this.#socket.send(JSON.stringify(message));
  }

  /** Gives up the seat, if the table can be told, and hears no more. */
  leave() {
    if (this.live) this.#forgetSeat();
    this.send({ type: "leave" });
    this.#finished = true;
    this.hear = () => {};
    this.#socket.close();
  }

  #forgetSeat() {
    if (this.seated) remember(`seat:${this.table}`, null);
  }

  #open() {
    if (this.#finished) return;
    const url = address(`tables/${encodeURIComponent(this.table)}`);
    const socket = (this.#socket = new WebSocket(url.href.replace(/^http/, "ws")));
    let heard = true;
    const lose = () => {
      clearInterval(heartbeat);
      socket.onclose = socket.onmessage = null;
      socket.close();
      this.#retry();
    };
    // A page cannot see WebSocket pings, so it asks for its own sign of life.
    const heartbeat = setInterval(() => {
      if (!heard) return lose();
      heard = false;
      this.send({ type: "ping" });
    }, HEARTBEAT_MS);
    this.#welcomed = false;
    socket.onclose = lose;
    socket.onopen = () => {
      const afresh = !this.seated || this.greeting.choice || this.greeting.rematch;
      const who = { token: afresh ? null : recall(`seat:${this.table}`), key: personalKey(), person: true };
      this.send({ type: "hello", protocol: PROTOCOL, ...this.greeting, ...who });
    };
    socket.onmessage = (event) => {
      heard = true;
      this.#receive(JSON.parse(event.data));
    };
  }

  #receive(message) {
    if (message.type === "welcome") {
      this.#welcomed = true;
      this.greeting = { ...this.greeting, choice: null, rematch: false };
      this.#delay = FIRST_DELAY_MS;
      if (message.token) remember(`seat:${this.table}`, message.token);
    } else if (message.type === "bye") {
      this.#finished = true;
      this.#forgetSeat();
    } else if (message.type === "error" && (!this.#welcomed || message.code === "replaced")) {
      this.#finished = true;
      if (message.code === "unknown_token") this.#forgetSeat();
      return this.hear({ ...message, type: "refused" });
    }
    this.hear(message);
  }

  #retry() {
    if (this.#finished) return;
    this.hear({ type: "lost" });
    setTimeout(() => this.#open(), this.#delay * (0.5 + Math.random() / 2));
    this.#delay = Math.min(2 * this.#delay, LONGEST_DELAY_MS);
  }
}
