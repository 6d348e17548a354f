// The connection to the lobby, which answers what belongs to no one table.

import { Connection } from "./connection.js";

let desk = null;

/** A promise of the desk: its `opponents`, and `ask`, which resolves to the answer to a request. */
export function openDesk() {
  desk ??= new Promise((resolve, reject) => {
    let waiting = null;
    const table = new URLSearchParams(location.search).get("table") ?? "main";
    const ask = (request) =>
      new Promise((answer, fail) => {
        waiting = { request, answer, fail };
        connection.send(request);
      });
    const connection = new Connection({ table, lobby: true }, (message) => {
      if (message.type === "welcome") resolve({ opponents: message.opponents, ask });
      else if (message.type === waiting?.request.type) waiting.answer(message);
      else if (message.type === "error") waiting?.fail(new Error(message.message));
      else if (["lost", "bye", "refused"].includes(message.type)) {
        const error = new Error(message.message ?? "the server cannot be reached");
        connection.leave();
        desk = null;
        reject(error);
        waiting?.fail(error);
      }
    });
  });
  return desk;
}
