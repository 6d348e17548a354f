// The action of this hand, under that of the last few.

import { byId, cards, element, handName, result, signed } from "./dom.js";

const HANDS_SHOWN = 30;

export class History {
  #hands = new Map(); // by number: the latest state and its element

  constructor(units) {
    this.units = units;
  }

  update(state, you) {
    if (state.hand === null) return;
    this.you = you;
    const list = byId("history-body");
    const node = this.#hands.get(state.hand)?.node ?? list.appendChild(element("article"));
    this.#hands.set(state.hand, { state, node });
    this.#draw({ state, node });
    if (this.#hands.size > HANDS_SHOWN) {
      const [oldest, it] = this.#hands.entries().next().value;
      it.node.remove();
      this.#hands.delete(oldest);
    }
  }

  clear() {
    this.#hands.clear();
    byId("history-body").replaceChildren();
  }

  redraw() {
    this.#hands.forEach((it) => this.#draw(it));
  }

  #draw({ state, node }) {
    const write = (chips) => this.units.write(chips, state.frame.big_blind);
    const who = (name) => element(name === this.you ? "b.you" : "b", name);
    const action = ([name, words, chips]) =>
      element("li", who(name), ` ${words} `, chips && write(chips));
    const street = (it) => [
      element("h4", it.name, cards(it.cards)),
      element("ul", ...it.actions.map(action)),
    ];
    const outcome = (seat) => {
      const net = result(seat.net, signed(seat.net, write(Math.abs(seat.net))));
      const shown = seat.cards.every(Boolean) && cards(seat.cards);
      return element("li.outcome", element("span", who(seat.name), " ", shown, ` ${seat.hand ?? ""}`), net);
    };
    const stayed = state.frame.seats.filter((seat) => seat?.cards && !seat.folded);
    const news = state.news.filter((it) => it.hand === state.hand);
    node.replaceChildren(
      element("h3", handName(state.hand)),
      ...state.history.flatMap(street),
      element("ul", ...(state.finished ? stayed.map(outcome) : [])),
      ...(state.finished ? state.frame.caption.split("; ") : []).map((it) => element("p", it)),
      ...news.map((it) => element("p.news", it.words)),
    );
  }
}
