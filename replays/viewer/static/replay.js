// The replay page: see page.py for its data.
(() => {
  "use strict";

  const { element, formatNumber, formatAmount, cardElement } = window.Regretless;
  const { TableView, WinningsGraph, SortableList } = window.Regretless;
  const STEP_MILLISECONDS = 900;

  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("data").textContent);
  const table = new TableView(byId("table"));
  const now = { hand: null, frames: [], at: 0, timer: null };

  const sign = (value) => (value > 0 ? "+" : value < 0 ? "−" : "");
  const signed = (value, digits) => sign(value) + formatNumber(Math.abs(value), digits);
  const tinted = (value, text) => element("span", value > 0 ? "gain" : value < 0 ? "loss" : "", text);
  const cards = (names) => element("span", "cards", ...names.map(cardElement));
  const counted = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
  const words = (title, key) => ({ title, value: (item) => item[key] });
  const figures = (title, key, show) => ({
    ...words(title, key), figures: true, show: (item) => (item[key] == null ? "" : show(item[key], item)),
  });

  function framesOf(hand) {
    let frame = { seats: [] };
    return hand.changes.map((changes) => {
      const seats = changes.seats.map((seat, index) => ({ ...frame.seats[index], ...seat }));
      return (frame = { ...frame, ...changes, seats });
    });
  }

  function open(hand, step = null) {
    Object.assign(now, { hand, frames: framesOf(hand) });
    hands.mark(hand);
    const facts = element("small", "", [hand.game, hand.date].filter(Boolean).join(" · "));
    byId("hand-title").replaceChildren(`Hand ${hand.number} `, facts);
    byId("progress").max = now.frames.length - 1;
    goTo(step === null ? 0 : now.frames.findIndex((frame) => frame.step === step));
  }

  function goTo(at) {
    now.at = Math.min(Math.max(at, 0), now.frames.length - 1);
    const [frame, last] = [now.frames[now.at], now.at === now.frames.length - 1];
    const bigBlinds = byId("big-blinds").checked;
    table.draw(byId("all-cards").checked ? frame : asTheNearSeatSaw(frame), { bigBlinds });
    byId("caption").textContent = frame.caption;
    byId("progress").value = now.at;
    const money = (chips) => formatAmount(Math.round(chips), frame, { bigBlinds, signed: true });
    showNote(reviewNote(frame) || frame.note, money);
    if (last) setPlaying(false);
  }

  function asTheNearSeatSaw(frame) {
    const seats = frame.seats.map((seat, index) =>
      index === frame.bottom || seat.hand ? seat : { ...seat, cards: seat.cards.map(() => null) });
    return { ...frame, seats };
  }

  // What the reviewing policy makes of this decision, if it is one of the review's spots.
  function reviewNote(frame) {
    const spot = data.review?.spots.find(({ step }, index) =>
      step === frame.step && data.listed[data.spot_hands[index]] === now.hand);
    if (!spot) return null;
    const options = spot.options.map((option) =>
      ({ ...option, ev: option.ev_bb == null ? null : option.ev_bb * frame.big_blind }));
    return { options, reasons: { reviewed_by: data.review.policy, ...(!spot.estimate && { solved: true }) } };
  }

  // Why one of our own seats acted as it did.
  function showNote(note, money) {
    byId("note").replaceChildren();
    if (!note) return;
    const mark = note.reasons.solved ? "" : "~";
    const options = note.options.map(({ action, probability, ev, played }) => {
      const worth = element("small", "", ev == null ? "" : ` EV ${mark}${money(ev)}`);
      const share = element("b", "", ` ${formatNumber(100 * probability)}%`);
      return element("span", played ? "option played" : "option", action, share, worth);
    });
    const reasons = Object.entries({ fallback: note.fallback, ...note.reasons })
      .filter(([, value]) => value != null && typeof value !== "object")
      .map(([key, value]) => `${key.replaceAll("_", " ")}: ${value}`);
    byId("note").append(...options, element("p", "keys", reasons.join(" · ")));
  }

  function setPlaying(on) {
    clearInterval(now.timer);
    if (on && now.at === now.frames.length - 1) goTo(0);
    now.timer = on ? setInterval(() => goTo(now.at + 1), STEP_MILLISECONDS) : null;
    byId("play").textContent = on ? "Pause" : "Play";
  }

  function changeHand(by) {
    const listed = hands.visible();
    const next = listed[listed.indexOf(now.hand) + by];
    if (next) open(next);
  }

  function choose(hand, step = null) {
    open(hand, step);
    byId("stage").scrollIntoView({ block: "nearest" });
  }

  const hands = new SortableList(byId("hands"), [
    figures("Hand", "number", String),
    { title: "Cards", value: (hand) => hand.cards.join(""), show: (hand) => cards(hand.cards) },
    { title: "Board", value: (hand) => hand.board.length, show: (hand) => cards(hand.board) },
    figures("Pot (bb)", "pot", (pot) => formatNumber(pot, 1)),
    figures("Net (bb)", "net", (net) => tinted(net, signed(net, 1))),
    words("Winner", "winner"),
  ], data.listed, choose);

  function showTotals() {
    const money = (amount, { currency }) => {
      const units = currency === "chips" ? {} : { currency, chips_per_unit: 100 };
      return tinted(amount, formatAmount(Math.round(amount * (units.chips_per_unit || 1)), units, { signed: true }));
    };
    const rate = (title, key, interval) => figures(title, key, (mean, row) =>
      row.blinds_vary ? "–" : `${signed(mean, 0)} ±\u00a0${row[interval] == null ? "?" : formatNumber(row[interval])}`);
    new SortableList(byId("totals"), [
      words("Player", "player"),
      figures("Hands", "hands", (count) => formatNumber(count)),
      figures("Net", "net", money),
      rate("mbb/hand", "mbb_per_hand", "ci95"),
      rate("All-in adjusted", "adjusted_mbb_per_hand", "adjusted_ci95"),
    ], data.results);
  }

  const graph = new WinningsGraph(byId("graph"));

  function showGraph() {
    const series = data.curves.flatMap(({ name, points }) => {
      const actual = { name, points: points.map(([hand, total]) => [hand, total]) };
      if (!byId("adjusted").checked || points.every(([, total, fair]) => total === fair)) return [actual];
      const adjusted = points.map(([hand, , fair]) => [hand, fair]);
      return [actual, { name: "adjusted", points: adjusted, dashed: true }];
    });
    graph.draw(series, { unit: data.unit });
    byId("graph-unit").textContent = data.unit === "bb" ? "big blinds" : "chips";
  }

  function showReview({ player, decisions, disagreements, spots }) {
    byId("review").hidden = false;
    byId("review-title").textContent =
      `${player}: ${counted(disagreements, "disagreement")} in ${counted(decisions, "decision")}`;
    const inPairs = (text) => cards(text.match(/../g) || []);
    new SortableList(byId("spots"), [
      figures("Hand", "hand", String),
      words("Street", "street"),
      words("Position", "position"),
      { ...words("Cards", "hole"), show: (spot) => inPairs(spot.hole) },
      { ...words("Board", "board"), show: (spot) => inPairs(spot.board) },
      figures("Pot (bb)", "pot_bb", (pot) => formatNumber(pot, 1)),
      words("Played", "played"),
      words("The policy prefers", "preferred"),
      figures("EV lost (bb)", "ev_loss_bb", (loss, spot) => (spot.estimate ? "~" : "") + formatNumber(loss, 1)),
    ], spots, (spot) => choose(data.listed[data.spot_hands[spots.indexOf(spot)]], spot.step));
  }

  const KEYS = new Map([
    ["ArrowRight", () => goTo(now.at + 1)],
    ["ArrowLeft", () => goTo(now.at - 1)],
    ["ArrowDown", () => changeHand(1)],
    ["ArrowUp", () => changeHand(-1)],
    ["Home", () => goTo(0)],
    ["End", () => goTo(Infinity)],
    [" ", () => setPlaying(!now.timer)],
  ]);

  document.addEventListener("keydown", (event) => {
    const typing = event.target === byId("search") && !["ArrowDown", "ArrowUp"].includes(event.key);
    const pressing = event.key === " " && event.target.matches("button, input");
    if (!KEYS.has(event.key) || typing || pressing || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    KEYS.get(event.key)();
  });
  byId("back").addEventListener("click", KEYS.get("ArrowLeft"));
  byId("forward").addEventListener("click", KEYS.get("ArrowRight"));
  byId("play").addEventListener("click", KEYS.get(" "));
  byId("progress").addEventListener("input", (event) => goTo(Number(event.target.value)));
  for (const id of ["big-blinds", "all-cards"]) byId(id).addEventListener("change", () => goTo(now.at));
  byId("adjusted").addEventListener("change", showGraph);
  byId("search").addEventListener("input", (event) => {
    const wanted = event.target.value.trim().toLowerCase();
    hands.filter((hand) => {
      const seats = hand.changes[0].seats.flatMap((seat) => [seat.name, seat.cards.join("")]);
      const texts = [String(hand.number), hand.board.join(""), ...seats];
      return texts.some((text) => text.toLowerCase().includes(wanted));
    });
  });

  byId("counts").textContent = [
    counted(data.hands, "hand"),
    data.skipped && `${formatNumber(data.skipped)} skipped`,
    data.duplicates && `${counted(data.duplicates, "duplicate")} left out`,
  ].filter(Boolean).join(" · ");
  const reviewed = data.listed.length - data.largest;
  const largest = `The ${counted(data.largest, "largest pot")}${reviewed ? `, and ${formatNumber(reviewed)} reviewed` : ""}`;
  const listTitle = data.listed.length < data.hands ? largest : "Hands";
  byId("list-title").append(`${listTitle} `, element("small", "", `cards and net of ${data.hero}`));
  showTotals();
  showGraph();
  if (data.review) showReview(data.review);
  open(data.listed[0]);
})();
