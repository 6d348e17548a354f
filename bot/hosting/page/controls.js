// The buttons, the slider and their keys, for as long as a turn is open.

import { button, byId, element } from "./dom.js";
import { Sizing } from "./sizing.js";

const SETTLING_MS = 500; // a click this soon was meant for whatever was there before

export class Controls {
  #settling;
  #turn = null;
  #sizing = null;
  #total = null; // null while the box holds something that is not a legal raise

  /** `units` writes and reads amounts; `send` takes an act message. */
  constructor(units, send) {
    Object.assign(this, { units, send });
    byId("fold").addEventListener("click", () => this.#fold());
    byId("call").addEventListener("click", () => this.#act("call"));
    byId("move").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#raise();
    });
    byId("slider").addEventListener("input", ({ target }) => {
      this.#choose(this.#sizing.fromSlider(target.valueAsNumber), target);
    });
    byId("amount").addEventListener("focus", ({ target }) => target.select());
    byId("amount").addEventListener("input", ({ target }) => this.#chooseTyped(target));
  }

  get open() {
    return this.#turn !== null;
  }

  offer(turn) {
    this.#turn = turn;
    this.#sizing = turn.legal.raise ? new Sizing(turn, this.units.bigBlind) : null;
    this.#total = this.#sizing?.usual ?? null;
    byId("move").hidden = false;
    byId("move").classList.add("settling");
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => byId("move").classList.remove("settling"), SETTLING_MS);
    this.redraw();
  }

  withdraw() {
    this.#turn = null;
    if (byId("move").contains(document.activeElement)) document.activeElement.blur();
    byId("move").hidden = true;
  }

  checkOrFold() {
    this.#act(this.#turn.legal.check ? "check" : "fold");
  }

  redraw() {
    if (!this.open) return;
    const { legal, view } = this.#turn;
    const sizing = this.#sizing;
    const allIn = view.to_call === view.behind[view.position];
    const call = `${allIn ? "All-in" : "Call"} ${this.units.write(view.to_call)}`;
    byId("fold").disabled = !legal.call;
    byId("call").firstChild.textContent = legal.call ? call : "Check";
    byId("raise").style.visibility = sizing ? "" : "hidden"; // it keeps its place, or Call would take it
    byId("sizing").hidden = !sizing || sizing.min === sizing.max;
    if (!sizing) return;
    byId("presets").replaceChildren(...sizing.presets.map((it, at) => this.#preset(...it, at + 1)));
    this.#choose(this.#total ?? sizing.usual);
  }

  /** Whether the key meant anything. */
  press(key) {
    const sizing = this.#sizing;
    const step = { arrowup: 1, arrowright: 1, arrowdown: -1, arrowleft: -1 }[key];
    if (key === "f") this.#fold();
    else if (key === "c") this.#act("call");
    else if (!sizing) return false;
    else if (key === "r") this.#raise();
    else if (step) this.#choose(sizing.nearest((this.#total ?? 0) + step * sizing.bigBlind));
    else if (/^[1-9]$/.test(key)) byId("presets").children[key - 1]?.click();
    else return false;
    return true;
  }

  #preset(label, total, key) {
    const node = button("button", label, () => this.#choose(total));
    node.append(element("kbd", key));
    node.disabled = total === null;
    node.dataset.total = total ?? "";
    return node;
  }

  #choose(total, source = null) {
    const sizing = this.#sizing;
    this.#total = total;
    byId("raise").disabled = total === null;
    byId("amount").setAttribute("aria-invalid", total === null);
    for (const preset of byId("presets").children) {
      preset.setAttribute("aria-pressed", preset.dataset.total === String(total));
    }
    byId("raise").firstChild.textContent = this.#raiseLabel(total);
    if (total === null) return;
    if (source !== byId("slider")) byId("slider").value = sizing.toSlider(total);
    if (source !== byId("amount")) byId("amount").value = this.units.plain(sizing.onStreet(total));
  }

  #raiseLabel(total) {
    const { view } = this.#turn;
    const write = (chips) => this.units.write(this.#sizing.onStreet(chips));
    if (total === null) return `${write(this.#sizing.min)} to ${write(this.#sizing.max)}`;
    if (total === view.put[view.position] + view.behind[view.position]) {
      return `All-in ${write(total)}`;
    }
    return `${view.round > 0 && !view.to_call ? "Bet" : "Raise to"} ${write(total)}`;
  }

  #typed() {
    return this.#sizing.fromStreet(this.units.read(byId("amount").value));
  }

  /** An amount that is not legal is never corrected, since a correction could be sent unseen. */
  #chooseTyped(box) {
    const total = this.#typed();
    this.#choose(this.#sizing.nearest(total) === total ? total : null, box);
  }

  #fold() {
    if (this.#turn?.legal.call) this.#act("fold"); // never give up a hand that can be checked
  }

  #raise() {
    if (this.#sizing && this.#total !== null) this.#act("raise", this.#total);
  }

  #act(action, to) {
    if (!this.open) return;
    const { id } = this.#turn;
    this.withdraw();
    this.send({ type: "act", id, action, to });
  }
}
