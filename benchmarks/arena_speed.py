"""Hands a second in the arena, beside PokerKit."""

import random
import time
import warnings

from pokerkit import Automation, NoLimitTexasHoldem

from benchmarks.support import best_seconds, print_markdown
from regretless.bot.arena.match import run_match
from regretless.bot.arena.plan import Match
from regretless.bot.arena.workers import Workers
from regretless.games.rules.presets import HUNL

POKERKIT_HANDS, PLAIN_HANDS, AIVAT_HANDS = 300, 24_000, 500


def pokerkit_random_play() -> None:
    """Both seats play like our `random`."""
    rng = random.Random(1)
    for _ in range(POKERKIT_HANDS):
        hand = NoLimitTexasHoldem.create_state(
            tuple(Automation), True, 0, (50, 100), 100, 20_000, 2
        )
        while hand.status:
            to_call, may_raise = (
                hand.checking_or_calling_amount,
                hand.can_complete_bet_or_raise_to(),
            )
            kind = rng.choice("c" + "f" * bool(to_call) + "r" * may_raise)
            if kind == "r":
                share = rng.choice((0.5, 1, 2, 1000))
                total = round(max(hand.bets) + share * (hand.total_pot_amount + to_call))
                least = hand.min_completion_betting_or_raising_to_amount
                most = hand.max_completion_betting_or_raising_to_amount
                hand.complete_bet_or_raise_to(min(max(total, least), most))
            elif kind == "f":
                hand.fold()
            else:
                hand.check_or_call()


def plain_rate(jobs: int) -> float:
    """By the wall clock, once the workers are up and have their tables loaded."""
    plain = {"duplicate": False, "equity": False, "aivat": False}
    run_match(Match(HUNL, ["blueprint"] * 2, 3000, seed=0, **plain), Workers(jobs))
    times = []
    for seed in (1, 2, 3):  # the best of three, as for the peer
        started = time.perf_counter()
        run_match(Match(HUNL, ["blueprint"] * 2, PLAIN_HANDS, seed=seed, **plain), Workers(jobs))
        times.append(time.perf_counter() - started)
    return PLAIN_HANDS / min(times)


def seconds_a_hand(match: Match, warm_up: Match) -> float:
    run_match(warm_up)
    return best_seconds(lambda: run_match(match), repeats=1) / match.hands


def main() -> None:
    warnings.simplefilter("ignore")
    peer = POKERKIT_HANDS / best_seconds(pokerkit_random_play)
    one, two = plain_rate(1), plain_rate(2)
    aivat = seconds_a_hand(*(Match(HUNL, ["blueprint"] * 2, n, seed=n) for n in (AIVAT_HANDS, 20)))
    rates = {
        "PokerKit, random play": peer,
        "`match blueprint blueprint --raw`": one,
        f"the same with `--jobs 2` ({two / one:.2f} times as fast)": two,
        "`match blueprint blueprint`, with AIVAT": 1 / aivat,
    }
    rows = [(name, f"{rate:,.0f}", f"{rate / peer:.1f}") for name, rate in rates.items()]
    print_markdown(("Heads-up no-limit", "Hands a second", "Times PokerKit"), rows)


if __name__ == "__main__":
    main()
