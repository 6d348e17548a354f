"""From a log to a plot: how a player's winnings ran, and where the mistakes were made.

python examples/study.py replays/samples/six-max.phhs loose-aggressive study.png
"""

import sys

import matplotlib.pyplot as plt
import pandas as pd

from regretless import hand_rows, read_hands, review

if len(sys.argv) != 4:
    sys.exit(__doc__)
log, player, picture = sys.argv[1:]
hands = list(read_hands(log))

results = pd.DataFrame(hand_rows(hands)).query("player == @player").reset_index()
verdicts = pd.DataFrame(review(hands, player, think=0).rows())
losses = (
    verdicts.groupby(verdicts["street"] + ", " + verdicts["kind"])["ev_loss_bb"].sum().nlargest(6)
)
print(losses.round(1))

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
results["net_bb"].cumsum().plot(ax=left, title=f"{player}: big blinds won", xlabel="hand")
losses[::-1].plot.barh(ax=right, title="Big blinds lost to mistakes", ylabel="")
figure.savefig(picture)
