// What the page's terms mean, to be opened by a tap beside where they are used.

import { element, folded } from "./dom.js";

const MEANINGS = {
  VPIP: "How often you choose to put chips in before the flop. High is loose, and low is tight.",
  PFR: "How often you raise before the flop. Far below your VPIP is passive.",
  "3-bet": "How often you re-raise before the flop, given the chance.",
  "α and β":
    "Strengths of hand, not frequencies. Facing a bet, the bot expects you to fold hands whose " +
    "chance to beat a random hand is below α, and to raise those above β.",
  "Sound play": "The bot's standard strategy, which does not depend on a read of anyone.",
  Mistake: "A play that sound play does not make, and that is clearly worth less.",
  "How often": "The share of the time that each play is made with these cards. ◂ marks the one that was.",
  Value: "What a play wins on average, beyond folding now. Est. and ~ mark estimates.",
  bb: "Big blinds.",
  Equity: "The share of the pot that a hand wins on average, if all the cards are dealt.",
  Outs: "Cards that would improve a hand.",
  Range:
    "Every hand with which sound play comes here, coloured by what it does next. Pairs run down the diagonal, with suited hands " +
    "above it. Dark hands would have been played another way earlier.",
  "BTN, SB, BB": "The button and the two blinds. UTG acts first; then come LJ, HJ and CO, before the button.",
};

export const READ_TERMS = ["VPIP", "PFR", "3-bet", "α and β"];
export const REVIEW_TERMS = Object.keys(MEANINGS).filter((term) => !READ_TERMS.includes(term));

export function glossary(terms) {
  const entries = terms.flatMap((term) => [element("dt", term), element("dd", MEANINGS[term])]);
  return folded("What do these mean?", element("dl.glossary", ...entries));
}
