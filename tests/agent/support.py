from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.rules.presets import HUNL
from regretless.policies.registry import load_policy


def play(policy, *opponents, hands, game=HUNL, seed=1):
    """The records of a match in which nobody failed. We are `us`, then come `them`, `them2`..."""
    names = ["us", "them", *(f"them{number}" for number in range(2, game.players))]
    policies = [load_policy(it) if isinstance(it, str) else it for it in (policy, *opponents)]
    seats = [Seat(*pair, seed + at) for at, pair in enumerate(zip(names, policies, strict=True))]
    for seat in seats:  # a Seat would only log what goes wrong in `observe`
        seat.observe = lambda hand, at, it=seat.policy: it.observe(hand.seen_by(at), at)
    records = list(play_hands(game, seats, hands, seed))
    assert not any(seat.fallbacks for seat in seats)
    return records


def big_blinds_a_hand(records):
    won = sum(hand.net[hand.names.index("us")] / hand.game.big_blind for hand in records)
    return won / len(records)
