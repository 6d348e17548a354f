// What the table, the graph and their pages share. Text is only ever set as text, never as markup.
(() => {
  "use strict";

  const SYMBOLS = new Map([["USD", "$"], ["EUR", "€"], ["GBP", "£"]]);
  const SUITS = { c: ["♣", "clubs"], d: ["♦", "diamonds"], h: ["♥", "hearts"], s: ["♠", "spades"] };
  const AS_TEXT = "\ufe0e"; // or phones draw the suit as an emoji
  const formats = {}; // making one takes far longer than using it

  function element(tag, className = "", ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children);
    return made;
  }

  function formatNumber(value, most = 0, least = 0) {
    const digits = { maximumFractionDigits: most, minimumFractionDigits: least };
    return (formats[`${least}-${most}`] ??= new Intl.NumberFormat("en-US", digits)).format(value);
  }

  function formatSigned(value, most = 0) {
    const figure = formatNumber(Math.abs(value), most);
    return figure === "0" ? figure : (value > 0 ? "+" : "−") + figure;
  }

  // `units` is anything with a frame's big_blind, chips_per_unit and currency.
  function formatAmount(chips, units, { bigBlinds = false, signed = false } = {}) {
    const sign = chips < 0 ? "−" : signed && chips > 0 ? "+" : "";
    if (bigBlinds) return `${sign}${formatNumber(Math.abs(chips) / units.big_blind, 1)} bb`;
    const perUnit = units.chips_per_unit || 1;
    const value = Math.abs(chips) / perUnit;
    const figure = formatNumber(value, 2, perUnit > 1 && value % 1 ? 2 : 0);
    if (SYMBOLS.has(units.currency)) return sign + SYMBOLS.get(units.currency) + figure;
    return `${sign}${figure} ${units.currency || ""}`.trimEnd();
  }

  // A card such as "As", or null for one that is face down.
  function cardElement(name) {
    const card = element("span", "rt-card");
    card.dataset.card = name || "";
    card.setAttribute("role", "img");
    if (!name) {
      card.classList.add("rt-back");
      card.setAttribute("aria-label", "a hidden card");
      return card;
    }
    const [symbol, suit] = SUITS[name[1]];
    const rank = name[0] === "T" ? "10" : name[0];
    card.classList.add(`rt-${suit}`);
    card.setAttribute("aria-label", `${rank} of ${suit}`);
    card.append(element("span", "rt-rank", rank), element("span", "rt-suit", symbol + AS_TEXT));
    return card;
  }

  window.Regretless = {
    ...window.Regretless, element, formatNumber, formatSigned, formatAmount, cardElement,
  };
})();
