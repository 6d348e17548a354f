// The line under the table for when it is not the player's move, with at most one button.

import { byId } from "./dom.js";

export function showNotice(words, label = null, onClick = null) {
  byId("notice-text").textContent = words;
  byId("notice-button").hidden = !label;
  byId("notice-button").firstChild.textContent = label ?? "";
  byId("notice-button").onclick = onClick;
  byId("early").hidden = true;
}

export const toLobby = () => {
  const url = new URL(location.href);
  url.searchParams.delete("watch");
  url.searchParams.set("lobby", "");
  location.assign(url);
};

export function showState(state, seat, send) {
  const { seats, caption } = state.frame;
  const mine = seat === null ? null : seats[seat];
  const actor = seats.find((it) => it?.acting);
  if (state.ended) return showNotice(`Play is over: ${state.ended}`, "Tables", toLobby);
  if (state.sitting_out && !(actor && mine?.cards && !mine.folded)) {
    return showNotice("You are sitting out", "Deal me in", () => send({ type: "sit_in" }));
  }
  if (state.hand === null) return showNotice("Waiting for players");
  if (state.finished && seat !== null) {
    return showNotice(caption, "Next hand", () => {
      send({ type: "next" });
      showNotice(caption);
    });
  }
  if (seat !== null && !mine?.cards) return showNotice("You will be dealt in next hand");
  showNotice(actor ? `Waiting for ${actor.name}` : caption);
  byId("early").hidden = !(actor && mine && !mine.folded && !mine.all_in);
}
