// What was typed in the search box, as a test of a hand: {texts, holdings, boards}.
(() => {
  "use strict";

  const SUITS = { "♣": "c", "♦": "d", "♥": "h", "♠": "s" };
  const CLASS = /^([2-9tjqka])([2-9tjqka])([so]?)$/; // AA, AK, AKs
  const CARDS = /^([2-9tjqka][cdhs])+$/;

  function cardsTest(text) {
    const typed = text.replace(/[\s,[\]\ufe0e\ufe0f]/g, "").replaceAll("10", "t")
      .replace(/[♣♦♥♠]/g, (suit) => SUITS[suit]);
    const [, first, second, suitedness] = typed.match(CLASS) || [];
    if (first) {
      return ({ holdings }) => holdings.some(([a, b]) =>
        b && [a[0] + b[0], b[0] + a[0]].includes(first + second)
        && (!suitedness || (a[1] === b[1]) === (suitedness === "s")));
    }
    if (!CARDS.test(typed)) return null;
    return ({ holdings, boards }) =>
      [...holdings, ...boards].some((cards) => typed.match(/../g).every((it) => cards.includes(it)));
  }

  // What reads as cards must be the whole of a name or number, or AA would find Aaron.
  function termTest(text) {
    const cards = cardsTest(text);
    if (cards) return (hand) => cards(hand) || hand.texts.includes(text);
    return (hand) => hand.texts.some((it) => it.includes(text));
  }

  window.Regretless.searchFor = (query) => {
    const text = query.trim().toLowerCase().replace(/^#(?=\d)/, "");
    const whole = termTest(text);
    const terms = text.split(/\s+/).map(termTest);
    return cardsTest(text) ? whole : (hand) => whole(hand) || terms.every((test) => test(hand));
  };
})();
