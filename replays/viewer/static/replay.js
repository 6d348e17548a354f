// The replay page: see page.py for its data.
(() => {
  "use strict";

  const { element, formatNumber, formatSigned, formatAmount, cardElement } = window.Regretless;
  const { TableView, WinningsGraph, SortableList } = window.Regretless;
  const { searchFor, wordsOf, sentence, verdictElements } = window.Regretless;
  const STEP_MILLISECONDS = 900;
  const ADDRESS_MILLISECONDS = 100; // browsers refuse a flood of changes to the address
  const SWITCHES = ["big-blinds", "all-cards"];

  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("data").textContent);
  const table = new TableView(byId("table"));
  const graph = new WinningsGraph(byId("graph"));
  const now = { hand: null, frames: [], at: 0, side: data.side, list: null, timer: null };

  const tinted = (value, text) => element("span", value > 0 ? "gain" : value < 0 ? "loss" : "", text);
  const cards = (names) => element("span", "cards", ...names.map(cardElement));
  const counted = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
  const words = (title, key, kind) => ({ title, kind, value: (item) => item[key] });
  const figures = (title, key, show, kind) => ({
    ...words(title, key, kind), figures: true, show: (item) => (item[key] == null ? "" : show(item[key], item)),
  });

  function framesOf(hand) {
    let frame = { seats: [] };
    return hand.changes.map((changes) => {
      const seats = changes.seats.map((seat, index) => ({ ...frame.seats[index], ...seat }));
      return (frame = { ...frame, ...changes, seats });
    });
  }

  for (const hand of data.listed) {
    const end = (hand.end = framesOf(hand).at(-1));
    const lower = (texts) => texts.filter(Boolean).map((it) => it.toLowerCase());
    hand.winners = end.seats.filter((seat) => seat.won > 0).map((seat) => seat.name).join(", ");
    hand.texts = lower([hand.number, ...end.seats.map((seat) => seat.name)]);
    hand.holdings = end.seats.map((seat) => lower(seat.cards));
    hand.boards = [end.board, ...end.other_boards].map(lower);
  }
  const handAt = new Map(data.listed.map((hand) => [hand.place, hand]));
  const spots = data.spot_places.map((place, index) => ({ ...data.review.spots[index], place }));
  const numbersRepeat = new Set(data.listed.map((hand) => hand.number)).size < data.listed.length;
  const hasNotes = (hand) => hand.changes.some((frame) => frame.note);

  // The table

  function open(hand, at = 0) {
    Object.assign(now, { hand, frames: framesOf(hand) });
    hands.mark(hand);
    const place = numbersRepeat ? [`#${formatNumber(hand.place)} of ${formatNumber(data.hands)}`] : [];
    byId("hand-title").replaceChildren(`Hand ${hand.number} `, element("small", "", [...hand.facts, ...place].join(" · ")));
    byId("progress").max = now.frames.length - 1;
    goTo(at);
  }

  function openSpot(spot) {
    const hand = handAt.get(spot.place);
    open(hand, framesOf(hand).findIndex((frame) => frame.step === spot.step));
  }

  function goTo(at) {
    now.at = Math.min(Math.max(at, 0), now.frames.length - 1);
    const [frame, bigBlinds] = [now.frames[now.at], byId("big-blinds").checked];
    table.draw(fromTheSide(frame), { bigBlinds });
    byId("caption").textContent = sentence(frame.words, frame, bigBlinds);
    byId("progress").value = now.at;
    const spot = spots.find(({ place, step }) => place === now.hand.place && step === frame.step);
    if (spot) mistakes.mark(spot);
    const verdict = spot || frame.note;
    const hint = element("p", "keys", data.review ? "No mistake is listed at this step." : "No reasons were logged for this step.");
    byId("note").replaceChildren(...(verdict ? verdictElements(verdict, frame, bigBlinds) : [hint]));
    if (now.at === now.frames.length - 1) setPlaying(false);
    rememberInAddress();
  }

  function fromTheSide(frame) {
    const side = frame.seats.findIndex((seat) => seat.name === now.side);
    const bottom = side < 0 ? frame.bottom : side;
    const seats = frame.seats.map((seat, index) =>
      byId("all-cards").checked || index === bottom || seat.hand ? seat : { ...seat, cards: seat.cards.map(() => null) });
    return { ...frame, seats, bottom };
  }

  function setPlaying(on) {
    clearInterval(now.timer);
    if (on && now.at === now.frames.length - 1) goTo(0);
    now.timer = on ? setInterval(() => goTo(now.at + 1), STEP_MILLISECONDS) : null;
    byId("play").textContent = on ? "Pause" : "Play";
  }

  // The lists

  const seatOf = (hand) => hand.end.seats.find((seat) => seat.name === now.side);
  const holeOf = (hand) => seatOf(hand)?.cards.filter(Boolean) ?? [];
  const netOf = (hand) => seatOf(hand) && seatOf(hand).net / hand.end.big_blind;
  const numberOf = (hand) => element("span", "", hand.number, element("small", "", numbersRepeat ? ` #${hand.place}` : ""));
  const choosing = (show) => (item) => {
    show(item);
    byId("stage").scrollIntoView({ block: "nearest" });
  };

  const hands = new SortableList(byId("hands"), [
    { title: "Hand", figures: true, value: (hand) => hand.number, show: numberOf },
    { title: "Cards", value: (hand) => holeOf(hand).join("") || null, show: (hand) => cards(holeOf(hand)) },
    { title: "Board", kind: "extra", value: (hand) => hand.end.board.length, show: (hand) => cards(hand.end.board) },
    figures("Pot (bb)", "pot", (pot) => formatNumber(pot, 1)),
    { title: "Net (bb)", figures: true, value: netOf, show: (it) => seatOf(it) && tinted(netOf(it), formatSigned(netOf(it), 1)) },
    words("Winners", "winners", "names"),
  ], data.listed, choosing(open));

  const choice = (title, key, tint) => {
    const value = (spot) => {
      const option = spot.options.find((it) => it[key]);
      return option && sentence(wordsOf(option), handAt.get(spot.place).end, true);
    };
    return { title, value, show: (spot) => element("span", tint, value(spot) ?? "") };
  };
  const mistakes = new SortableList(byId("spots"), [
    figures("Hand", "place", (place) => numberOf(handAt.get(place)), "extra"),
    { ...words("Cards", "hole"), show: (spot) => cards(spot.hole.match(/../g)) },
    words("Street", "street"),
    choice("Played", "played", "loss"),
    choice("Better", "preferred", "gain"),
    figures("Lost (bb)", "ev_loss_bb", (loss, spot) => (spot.estimate ? "~" : "") + formatNumber(loss, 1)),
  ], spots, choosing(openSpot));

  function showList(name) {
    now.list = name;
    for (const each of ["spots", "hands"]) {
      byId(each).parentElement.hidden = each !== name;
      byId(`${each}-tab`).setAttribute("aria-pressed", each === name);
    }
    search();
  }

  function search() {
    const query = byId("search").value.trim();
    const matches = searchFor(query);
    hands.filter(matches);
    mistakes.filter((spot) => matches(handAt.get(spot.place)));
    const [list, noun] = now.list === "spots" ? [mistakes, "mistake"] : [hands, "hand"];
    const [found, all] = [list.visible().length, counted(list.items.length, noun)];
    byId("found").textContent = !query ? (list === hands ? aboutHands() : aboutReview(data.review))
      : found ? `“${query}” is in ${formatNumber(found)} of the ${all} listed.`
        : `“${query}” is in none of the ${all} listed. Try a name, a hand's number, AA, AKs or As Ks.`;
  }

  function aboutHands() {
    const reviewed = data.listed.length > data.largest ? ", and the hands with a mistake" : "";
    const which = data.listed.length < data.hands ? `The ${counted(data.largest, "largest pot")}${reviewed}. ` : "";
    return `${which}Cards and net are ${now.side}'s.`;
  }

  function aboutReview({ player, decisions, disagreements, against, ev_loss_bb: lost, left_out: leftOut }) {
    const left = Object.entries(leftOut).map(([reason, count]) => ` Left out, ${counted(count, "hand")}: ${reason}.`);
    const listed = spots.length < disagreements ? ` The worst ${spots.length} are listed.` : "";
    return `${player} made ${counted(disagreements, "mistake")} in ${counted(decisions, "decision")}, `
      + `${lost ? `costing ${formatNumber(lost, 1)} bb ` : ""}against ${against}.${listed}${left.join("")}`;
  }

  function walk(by) {
    const [list, show] = now.list === "spots" ? [mistakes, openSpot] : [hands, open];
    const next = list.neighbour(by);
    if (next) show(next);
  }

  // The whole log

  function showCounts() {
    byId("counts").textContent = [
      counted(data.hands, "hand"),
      data.skipped && `${formatNumber(data.skipped)} skipped${data.may_be_biased ? ", which may bias the totals" : ""}`,
      data.irregular && `${formatNumber(data.irregular)} read by looser rules`,
      data.duplicates && `${counted(data.duplicates, "duplicate")} left out`,
    ].filter(Boolean).join(" · ");
  }

  function showTotals() {
    const money = (amount, { currency }) => {
      const units = currency === "chips" ? {} : { currency, chips_per_unit: 100 };
      return tinted(amount, formatAmount(amount * (units.chips_per_unit || 1), units, { signed: true }));
    };
    const rate = (title, key, interval) => figures(title, key, (mean, row) =>
      row.blinds_vary ? "–" : `${formatSigned(mean)} ±\u00a0${row[interval] == null ? "?" : formatNumber(row[interval])}`);
    new SortableList(byId("totals"), [
      words("Player", "player"),
      figures("Hands", "hands", (count) => formatNumber(count)),
      figures("Net", "net", money),
      rate("mbb/hand", "mbb_per_hand", "ci95"),
      rate("All-in adjusted", "adjusted_mbb_per_hand", "adjusted_ci95"),
    ], data.results);
    if (data.rows > data.results.length) {
      byId("totals-cut").textContent = `the ${data.results.length} most seen of ${counted(data.rows, "player")}`;
    }
  }

  function showGraph() {
    const series = [...new Set([now.side, ...data.graphed])].flatMap((name) => {
      const { points } = data.curves.find((curve) => curve.name === name);
      const actual = { name, points: points.map(([hand, total]) => [hand, total]) };
      if (!byId("adjusted").checked || points.every(([, total, fair]) => total === fair)) return [actual];
      const adjusted = points.map(([hand, , fair]) => [hand, fair]);
      return [actual, { name: "adjusted", points: adjusted, dashed: true }];
    });
    graph.draw(series, { unit: data.unit });
    byId("graph-unit").textContent = data.unit === "bb" ? "big blinds" : "chips";
  }

  function takeSide(name) {
    const changed = name !== now.side;
    byId("side").value = now.side = name;
    if (changed) hands.redraw();
    showGraph();
    search();
  }

  // The address holds the moment on show, for a reload or a link.

  function rememberInAddress() {
    clearTimeout(now.remembering);
    now.remembering = setTimeout(() => {
      const switches = SWITCHES.map((id) => [id, Number(byId(id).checked)]);
      const state = { place: now.hand.place, step: now.at, side: now.side, list: now.list };
      history.replaceState(null, "", `#${new URLSearchParams([...Object.entries(state), ...switches])}`);
    }, ADDRESS_MILLISECONDS);
  }

  function followAddress() {
    const state = new URLSearchParams(location.hash.slice(1));
    for (const id of SWITCHES) if (state.has(id)) byId(id).checked = state.get(id) === "1";
    showList(data.review && state.get("list") !== "hands" ? "spots" : "hands");
    takeSide(data.curves.some(({ name }) => name === state.get("side")) ? state.get("side") : data.side);
    const hand = handAt.get(Number(state.get("place")));
    if (hand) open(hand, parseInt(state.get("step"), 10) || 0);
    else if (spots.length) openSpot(spots[0]);
    else open(data.listed[0]);
  }

  // The controls

  const KEYS = new Map([
    ["ArrowRight", () => goTo(now.at + 1)],
    ["ArrowLeft", () => goTo(now.at - 1)],
    ["ArrowDown", () => walk(1)],
    ["ArrowUp", () => walk(-1)],
    ["Home", () => goTo(0)],
    ["End", () => goTo(Infinity)],
    [" ", () => setPlaying(!now.timer)],
  ]);

  let tabbed = false; // a control keeps its own keys only if the keyboard went to it
  document.addEventListener("pointerdown", () => (tabbed = false));
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    tabbed ||= key === "Tab";
    const typing = target === byId("search") && !["ArrowDown", "ArrowUp"].includes(key);
    const working = tabbed && target.matches(key === " " ? "button, input, select" : "select");
    if (!KEYS.has(key) || typing || working || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!tabbed || target === byId("search")) target.blur();
    KEYS.get(key)();
  });

  const on = (id, type, act) => byId(id).addEventListener(type, act);
  on("back", "click", KEYS.get("ArrowLeft"));
  on("forward", "click", KEYS.get("ArrowRight"));
  on("play", "click", KEYS.get(" "));
  on("previous", "click", KEYS.get("ArrowUp"));
  on("next", "click", KEYS.get("ArrowDown"));
  on("progress", "input", (event) => goTo(Number(event.target.value)));
  on("adjusted", "change", showGraph);
  on("search", "input", search);
  on("side", "change", (event) => {
    takeSide(event.target.value);
    goTo(now.at);
  });
  for (const id of SWITCHES) on(id, "change", () => goTo(now.at));
  for (const name of ["spots", "hands"]) {
    on(`${name}-tab`, "click", () => {
      showList(name);
      hands.mark(now.hand);
      goTo(now.at);
    });
  }
  window.addEventListener("hashchange", followAddress);

  byId("side").append(...data.curves.map(({ name }) => new Option(name, name)));
  byId("big-blinds").checked = Boolean(data.review); // a review speaks in big blinds
  byId("spots-tab").hidden = !data.review;
  document.body.classList.toggle("review", Boolean(data.review));
  byId("note").hidden = !spots.length && !data.listed.some(hasNotes);
  showCounts();
  showTotals();
  followAddress();
})();
