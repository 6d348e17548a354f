from functools import cache

import numpy as np

from regretless.games.rules.betting import Betting
from regretless.policies.network.layout import NetworkLayout
from regretless.policies.network.model import Network
from regretless.policies.network.perceptron import new_layers
from regretless.policies.solving.menu import MENUS
from regretless.policies.solving.tree import build_tree


@cache
def layout_of(game, menu="fcpa"):
    return NetworkLayout(game, build_tree(Betting(game), MENUS[menu]))


def random_network(game, seed):
    """Untrained, but with strong opinions."""
    layout, rng = layout_of(game), np.random.default_rng(seed)
    layers = new_layers((layout.features, 16, 16, layout.slots), rng)
    layers[-1][0][:] = rng.normal(size=layers[-1][0].shape)
    return Network(layout, [layers], np.zeros(len(layout.children), np.uint8), [{"seed": seed}])
