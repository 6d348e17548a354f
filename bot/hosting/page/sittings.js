// The person's history: their sittings, the hands of each, one hand step by step, and the review.

import { reviewOf } from "./advice.js";
import { address } from "./connection.js";
import { openDesk } from "./desk.js";
import { button, byId, cards, chips, element, folded, handName, plural } from "./dom.js";
import { glossary, READ_TERMS } from "./glossary.js";
import { personalKey } from "./memory.js";
import { readOf } from "./read.js";
import { totalsOf } from "./session.js";

const trail = []; // the views that Back returns to, and last the one that is shown

async function draw() {
  const view = trail.at(-1);
  const show = (...nodes) => view === trail.at(-1) && byId("review-body").replaceChildren(...nodes);
  byId("review-title").textContent = view.title;
  byId("review-back").hidden = trail.length < 2;
  show(element("p.quiet", "Going through your hands…"));
  if (!byId("review").open) byId("review").showModal();
  try {
    view.answer ??= await (await openDesk()).ask(view.request);
    show(...view.render(view.answer).filter(Boolean));
  } catch (error) {
    show(element("p.quiet", `This cannot be shown: ${error.message}.`));
  }
}

function go(title, request, render) {
  trail.push({ title, request, render });
  draw();
}

export const openHistory = () => go("Your history", { type: "history" }, overview);

export const openReview = (sitting) =>
  go("Review", { type: "review", sitting }, ({ review }) =>
    reviewOf(review, (number) => openHand(sitting, number)),
  );

const openSitting = (about, number = null) =>
  go(about.table, { type: "sitting", sitting: about.id, number }, (it) => handList(about, it));

const openHand = (sitting, number) => go(handName(number), { type: "replay", sitting, number }, stepper);

const when = (date) => new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function overview({ sittings, totals, reads }) {
  const row = (it) => {
    const kind = it.stacks === "knockout" ? "knockout" : "cash";
    const about = element("p.quiet", `${it.game} · ${kind} · ${plural(it.hands, "hand")}`);
    const words = element("div", element("strong", `${when(it.date)} · ${it.table}`), about);
    return element("div.row", words, chips(it.net), button("button", "Open", () => openSitting(it)));
  };
  const link = Object.assign(element("input"), { readOnly: true, value: address(`#key=${personalKey()}`) });
  const warning = "This link opens your name, seat and cards in another browser. Keep it to yourself.";
  return [
    !sittings.length && element("p.quiet", "You have played no hand here yet."),
    ...totalsOf(totals),
    element("div.rows", ...sittings.map(row)),
    reads.length > 0 &&
      element("article", element("h3", "What the bot makes of you"), readOf(reads), glossary(READ_TERMS)),
    folded("Carry on elsewhere", element("label", warning, link)),
  ];
}

function handList(about, { hands, earlier }) {
  const row = (it) =>
    element(
      "div.row",
      element("div", element("strong", handName(it.hand)), element("p", cards(it.hole), it.board && " on ", cards(it.board))),
      chips(it.net),
      button("button", "Replay", () => openHand(about.id, it.hand)),
    );
  const total = element("div", `${when(about.date)}: `, chips(about.net), ` chips in ${plural(about.hands, "hand")}`);
  return [
    element("div.row", total, button("button.primary", "Review", () => openReview(about.id))),
    ...hands.map(row),
    earlier !== null && button("button", "Earlier hands", () => openSitting(about, earlier)),
  ];
}

function stepper({ frames }) {
  const felt = element("div");
  const table = new window.Regretless.TableView(felt);
  const caption = element("p.caption");
  let shown = 0;
  const show = (step) => {
    shown = step;
    table.draw(frames[step]);
    caption.textContent = frames[step].caption;
    back.disabled = step === 0;
    next.disabled = end.disabled = step === frames.length - 1;
  };
  const back = button("button", "Previous", () => show(shown - 1));
  const next = button("button.primary", "Next", () => show(shown + 1));
  const end = button("button", "Result", () => show(frames.length - 1));
  show(0);
  const steps = element("div.steps", caption, back, next, end);
  return [element("div.stepper", element("div.stage", felt), steps)];
}

byId("review-back").addEventListener("click", () => {
  trail.pop();
  draw();
});
byId("review-close").addEventListener("click", () => byId("review").close());
byId("review").addEventListener("close", () => (trail.length = 0));
