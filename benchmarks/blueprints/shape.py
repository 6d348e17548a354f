"""How the shipped no-limit blueprints play before the flop, against themselves."""

from benchmarks.support import print_markdown
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.rules.presets import HUNL
from regretless.games.support.jit import accelerate
from regretless.games.tendencies import Tendencies, tendencies_of
from regretless.policies.blueprint.library import DEPTHS
from regretless.policies.blueprint.policy import BlueprintPolicy

HANDS, SEED = 20_000, 43


def row(depth):
    seats = [Seat(name, BlueprintPolicy(), SEED + number) for number, name in enumerate("ab")]
    total = Tendencies()
    for hand in play_hands(HUNL.with_depth(depth), seats, HANDS, SEED):
        total = sum(tendencies_of(hand.betting), total)
    return depth, *(f"{share:.0f}" for share in (total.vpip, total.pfr, total.three_bet))


if __name__ == "__main__":
    accelerate()
    print_markdown(("Big blinds", "VPIP", "PFR", "3-bet"), map(row, reversed(DEPTHS)))
