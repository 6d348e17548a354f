// Draws frames (see frames.py) as a poker table. Nodes are kept, so only what changed is animated.
(() => {
  "use strict";

  const { element, formatAmount, cardElement } = window.Regretless;

  // A place is [x, y, bet x, bet y], in hundredths of the table's width. `left` lists, by the
  // number of seats, those between the bottom and the top; the right side is their mirror image.
  const WIDE = {
    bottom: [50, 54, 50, 41.5],
    top: [50, 10, 50, 18.5],
    left: {
      2: [],
      3: [[14, 18, 28, 23]],
      4: [[9, 33, 24, 31]],
      5: [[11, 43, 26, 37], [27, 11, 32, 19.5]],
      6: [[13, 46, 28, 38], [13, 19, 28, 23]],
      7: [[18, 50, 31, 39], [9, 28, 24, 28], [35, 10, 37, 18.5]],
      8: [[24, 52, 35, 40], [9, 33, 24, 31], [24, 12, 32, 20]],
      9: [[27, 53, 36, 40], [9, 40, 24, 35], [12, 20, 26, 25], [37, 10, 38, 18.5]],
      10: [[28, 53, 36, 40], [9.5, 42, 24, 36], [9.5, 23, 24, 26], [27, 11, 33, 19.5]],
    },
  };
  const TALL = {
    bottom: [50, 119, 50, 96.5],
    top: [50, 16, 50, 31],
    left: {
      2: [],
      3: [[16, 34, 36, 44]],
      4: [[13.5, 46, 37, 46]],
      5: [[13.5, 86, 37, 82], [22, 22, 34, 38]],
      6: [[13.5, 90, 37, 84], [13.5, 42, 37, 43]],
      7: [[13.5, 92, 37, 85], [13.5, 48, 37, 47], [31, 17, 38, 32]],
      8: [[15, 108, 31, 89], [13.5, 81, 37, 80], [13.5, 42, 37, 43]],
      9: [[15, 108, 31, 89], [13.5, 81, 37, 80], [13.5, 48, 37, 47], [31, 17, 38, 32]],
      10: [[15, 108, 31, 89], [13.5, 81, 37, 80], [13.5, 53, 37, 48], [15, 27, 36, 39]],
    },
  };

  function placesFor(layout, count) {
    const left = layout.left[count];
    const right = left.map(([x, y, betX, betY]) => [100 - x, y, 100 - betX, betY]).reverse();
    return [layout.bottom, ...left, ...(count % 2 ? [] : [layout.top]), ...right];
  }

  function place(node, wide, tall) {
    const values = { "--wide-x": wide[0], "--wide-y": wide[1], "--tall-x": tall[0], "--tall-y": tall[1] };
    for (const [name, value] of Object.entries(values)) node.style.setProperty(name, value);
  }

  function setText(node, text) {
    if (node.textContent !== text) node.textContent = text;
    node.hidden = !text;
  }

  function setCards(row, names) {
    names.forEach((name, index) => {
      const old = row.children[index];
      if (!old) row.append(cardElement(name));
      else if (old.dataset.card !== (name || "")) old.replaceWith(cardElement(name));
    });
    while (row.children.length > names.length) row.lastChild.remove();
  }

  // A pile of chips with its amount: the bigger the amount, the taller the pile.
  class Pile {
    constructor(className) {
      this.chips = element("span", "rt-chips");
      this.amount = element("span", "rt-amount");
      this.node = element("div", className, this.chips, this.amount);
    }

    draw(chips, bigBlind, text) {
      this.node.hidden = !(chips > 0);
      if (this.node.hidden) return;
      const height = Math.min(Math.max(Math.ceil(Math.log(chips / bigBlind) / Math.log(3)) + 1, 1), 5);
      if (this.chips.children.length !== height) {
        this.chips.replaceChildren(...Array.from({ length: height }, () => element("i")));
        this.chips.dataset.height = height;
      }
      setText(this.amount, text);
    }
  }

  class SeatView {
    constructor() {
      for (const part of ["cards", "name", "stack", "position", "action", "badge", "clock"]) {
        this[part] = element("div", `rt-${part}`);
      }
      this.button = element("div", "rt-button", "D");
      this.bet = new Pile("rt-bet");
      const plate = element("div", "rt-plate", this.name, this.stack, this.clock);
      this.tags = element("div", "rt-tags", this.action, this.badge);
      this.node = element("div", "rt-seat", this.cards, plate, this.button, this.tags);
    }

    // The near seat's cards are larger, and leave no room for its position beside them.
    setNear(near) {
      this.node.classList.toggle("rt-near", near);
      (near ? this.tags : this.node).append(this.position);
    }

    draw(seat, frame, money) {
      const taken = Boolean(seat);
      seat = seat || { name: "Empty" };
      const states = {
        empty: !taken, folded: seat.folded, acting: seat.acting, away: seat.away,
        "all-in": seat.all_in, winner: seat.won > 0,
      };
      for (const [state, on] of Object.entries(states)) {
        this.node.classList.toggle(`rt-${state}`, Boolean(on));
      }
      setCards(this.cards, (seat.cards || []).filter((card) => card || !seat.folded));
      setText(this.name, seat.name);
      this.name.title = seat.name;
      setText(this.stack, seat.all_in ? "All-in" : seat.stack == null ? "" : money(seat.stack));
      setText(this.position, seat.button ? "" : seat.position || "");
      setText(this.badge, seat.badge || "");
      setText(this.action, seat.hand?.replaceAll(" / ", "\n") || (seat.away ? "away" : seat.action?.verb) || "");
      this.action.dataset.verb = seat.hand ? "hand" : seat.action?.verb || "";
      this.button.hidden = !seat.button;
      const chips = seat.won || seat.bet;
      this.bet.draw(chips, frame.big_blind, chips ? money(chips) : "");
      this.bet.node.classList.toggle("rt-won", seat.won > 0);
      this.runClock(seat.clock);
    }

    runClock(clock) {
      this.draining?.cancel();
      this.clock.hidden = !clock;
      if (!clock) return;
      const share = Math.min(Math.max(clock.left / clock.total, 0), 1) || 0;
      const keyframes = [
        { transform: `scaleX(${share})` },
        { transform: "scaleX(0)", backgroundColor: "#f0564a" },
      ];
      const duration = Math.max(clock.left, 0) * 1000;
      this.draining = this.clock.animate(keyframes, { duration, fill: "forwards" });
    }
  }

  class TableView {
    constructor(host) {
      this.seats = [];
      this.total = element("div", "rt-total");
      this.boards = element("div", "rt-boards");
      this.pot = new Pile("rt-pot");
      const middle = element("div", "rt-middle", this.total, this.boards, this.pot.node);
      this.room = element("div", "rt-room", element("div", "rt-felt"), middle);
      this.room.hidden = true;
      host.append(element("div", "rt-table", this.room));
    }

    seatElement(index) {
      return this.seats[index]?.node;
    }

    draw(frame, { bigBlinds = false } = {}) {
      const money = (chips) => formatAmount(chips, frame, { bigBlinds });
      const count = Math.max(frame.seats.length, 2);
      const [wide, tall] = [placesFor(WIDE, count), placesFor(TALL, count)];
      this.room.hidden = false;
      this.setSeatCount(count);
      this.seats.forEach((view, index) => {
        const slot = (index - (frame.bottom || 0) + count) % count;
        place(view.node, wide[slot], tall[slot]);
        place(view.bet.node, wide[slot].slice(2), tall[slot].slice(2));
        view.setNear(slot === 0);
        view.node.classList.toggle("rt-right", slot > count / 2);
        view.draw(frame.seats[index], frame, money);
      });
      this.drawBoards([frame.board || [], ...(frame.other_boards || [])]);
      setText(this.total, frame.total ? `Pot ${money(frame.total)}` : "");
      const swept = frame.pot < frame.total ? frame.pot : 0; // else it would repeat the total
      const [main, ...sides] = frame.pots || [];
      const amount = main ? `Main ${money(main)} · Side ${sides.map(money).join(" · ")}` : money(swept);
      this.pot.draw(main || swept, frame.big_blind, amount);
    }

    setSeatCount(count) {
      while (this.seats.length < count) {
        const view = new SeatView();
        this.seats.push(view);
        this.room.append(view.node, view.bet.node);
      }
      for (const view of this.seats.splice(count)) {
        view.node.remove();
        view.bet.node.remove();
      }
    }

    drawBoards(boards) {
      const rows = this.boards.children;
      while (rows.length < boards.length) this.boards.append(element("div", "rt-board"));
      while (rows.length > boards.length) this.boards.lastChild.remove();
      boards.forEach((cards, index) => setCards(rows[index], cards));
      this.boards.classList.toggle("rt-several", boards.length > 1);
    }
  }

  window.Regretless.TableView = TableView;
})();
