// What is said under the table when it is not the player's move, with at most one button.

import { byId, plural } from "./dom.js";

const NEWS_SHOWN = 2;

export function showNotice(words, label = null, onClick = null) {
  byId("notice-text").textContent = words;
  byId("notice-button").hidden = !label;
  byId("notice-button").firstChild.textContent = label ?? "";
  byId("notice-button").onclick = onClick;
  byId("early").hidden = true;
}

/** What has just happened besides the cards, or else what the blinds will do. */
export function showNews({ news, next_level: level }) {
  const rise = level && `Blinds rise to ${level.blinds} ${level.hands > 1 ? `in ${plural(level.hands, "hand")}` : "next hand"}`;
  const lines = [...news.map((it) => it.words).slice(rise ? 1 - NEWS_SHOWN : -NEWS_SHOWN), rise];
  byId("news").textContent = lines.filter(Boolean).join(". ");
}

/** `table` has `send`, `games` and `rematch`. */
export function showState(state, seat, table) {
  const { seats, caption } = state.frame;
  const mine = seat === null ? null : seats[seat];
  const actor = seats.find((it) => it?.acting);
  const playing = actor && mine?.cards && !mine.folded;
  if (state.rematch) return showNotice(`Play is over: ${state.ended}`, "Rematch", table.rematch);
  if (state.ended) return showNotice(`Play is over: ${state.ended}`, "Games", table.games);
  if (state.sitting_out) {
    const words = playing ? "You sit out after this hand" : "You are sitting out";
    return showNotice(words, "Deal me in", () => table.send({ type: "sit_in" }));
  }
  if (state.hand === null) return showNotice(caption);
  if (seat !== null && !mine?.cards) {
    const when = state.awaits_big_blind ? "when the big blind reaches you" : "next hand";
    return showNotice(`You will be dealt in ${when}`);
  }
  if (state.finished && seat !== null) {
    return showNotice(caption, "Next hand", () => {
      table.send({ type: "next" });
      showNotice(caption);
    });
  }
  showNotice(actor ? `Waiting for ${actor.name}${actor.away ? ", who is away" : ""}` : caption);
  byId("early").hidden = !playing || mine.all_in || mine.acting;
}
