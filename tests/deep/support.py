from functools import cache

import numpy as np

from games.rules.betting import Betting
from policies.blueprint.menu import MENUS
from policies.blueprint.tree import build_tree
from policies.network.layout import Layout
from policies.network.model import Network
from policies.network.perceptron import new_layers


@cache
def layout_of(game, menu="fcpa"):
    return Layout(game, build_tree(Betting(game), MENUS[menu]))


def random_network(game, seed):
    """Untrained, but with strong opinions."""
    layout, rng = layout_of(game), np.random.default_rng(seed)
    layers = new_layers((layout.features, 16, 16, layout.slots), rng)
    layers[-1][0][:] = rng.normal(size=layers[-1][0].shape)
    return Network(layout, [layers], np.zeros(len(layout.children), np.uint8), [{"seed": seed}])
