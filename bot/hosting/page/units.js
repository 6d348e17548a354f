// Amounts as chips or as big blinds, as the player prefers.

import { recall, remember } from "./memory.js";

export class Units {
  bigBlind = 1;
  inBigBlinds = recall("units") === "bb";

  toggle() {
    this.inBigBlinds = !this.inBigBlinds;
    remember("units", this.inBigBlinds ? "bb" : null);
  }

  write(chips, bigBlind = this.bigBlind) {
    const style = { bigBlinds: this.inBigBlinds };
    return window.Regretless.formatAmount(chips, { big_blind: bigBlind }, style);
  }

  /** For the box in which an amount is typed. */
  plain(chips) {
    return String(this.inBigBlinds ? +(chips / this.bigBlind).toFixed(2) : chips);
  }

  /** Chips, or NaN. A comma marks thousands before three digits, and otherwise decimals. */
  read(text) {
    const digits = text.replace(/\s|,(?=\d{3}\b)/g, "").replace(",", ".");
    if (!/^(\d+\.?\d*|\.\d+)$/.test(digits)) return NaN;
    return Math.round(Number(digits) * (this.inBigBlinds ? this.bigBlind : 1));
  }
}
