// The sizes on offer in one turn. A total is for the whole hand, as on the wire.

const FRACTIONS = [["33%", 1 / 3], ["50%", 1 / 2], ["75%", 3 / 4], ["Pot", 1], ["2×", 2]];
const SLIDER_STEPS = 1000;
const SLIDER_CURVE = 3; // gives most of the slider's length to the usual sizes

export class Sizing {
  constructor({ view, legal }, bigBlind) {
    Object.assign(this, legal.raise, { view, bigBlind });
    this.grain = bigBlind >= 20 ? Math.round(bigBlind / 10) : 1;
  }

  get usual() {
    return this.ofPot(this.view.round === 0 ? 3 / 4 : 1 / 2);
  }

  /** Each [label, total], with null for a size that is too small or too large to be legal. */
  get presets() {
    const legal = (total) => (total >= this.min && total <= this.max ? total : null);
    const fractions = FRACTIONS.map(([label, share]) => [label, legal(this.#byPot(share))]);
    return [["Min", this.min], ...fractions, ["All-in", this.max]];
  }

  nearest(total) {
    return Math.min(Math.max(Math.round(total), this.min), this.max);
  }

  ofPot(share) {
    return this.nearest(this.#byPot(share));
  }

  /** What the table calls a total: the chips in front of the player on this street. */
  onStreet(total) {
    return total - this.view.round_base;
  }

  fromStreet(chips) {
    return chips + this.view.round_base;
  }

  toSlider(total) {
    return SLIDER_STEPS * ((total - this.min) / (this.max - this.min)) ** (1 / SLIDER_CURVE);
  }

  fromSlider(step) {
    if (step <= 0 || step >= SLIDER_STEPS) return step > 0 ? this.max : this.min;
    const total = this.min + (this.max - this.min) * (step / SLIDER_STEPS) ** SLIDER_CURVE;
    return this.nearest(this.#rounded(total));
  }

  /** The pot is counted after calling. */
  #byPot(share) {
    const { pot, to_call: toCall, put, position } = this.view;
    return this.#rounded(put[position] + toCall + share * (pot + toCall));
  }

  #rounded(total) {
    return this.fromStreet(Math.round(this.onStreet(total) / this.grain) * this.grain);
  }
}
