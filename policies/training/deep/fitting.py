"""The two losses, and the compiled loop that lowers them."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from regretless.games.support.arrays import Bools, Floats
from regretless.games.support.errors import RegretlessError
from regretless.policies.network.perceptron import Layers, forward

_MASKED = -1e9  # finite, so that an illegal action adds 0 to the entropy and not NaN
_WARM_UP = 0.1  # the share of a fit in which the learning rate rises
_STEPS_PER_CALL = 100  # bounds the memory that batches take
_OPTIMISER = optax.scale_by_adam(b2=0.99)


class Diverged(RegretlessError):
    """A loss or a weight is no longer a number."""


class Batch(NamedTuple):
    """`fit` takes a stack of these, with one more axis in front, and visits them in turn."""

    features: Floats  # [row, feature]
    legal: Bools  # [row, slot]
    targets: Floats  # [row, slot]
    weights: Floats  # [row], summing to 1


Loss = Callable[[Layers, Batch, float], Any]


def regret_loss(layers: Layers, batch: Batch, _entropy: float = 0.0) -> Any:
    """The weighted mean of squared distances to the sampled regrets."""
    errors = (forward(layers, batch.features) - batch.targets) * batch.legal
    return batch.weights @ jnp.sum(errors**2, axis=1)


def strategy_loss(layers: Layers, batch: Batch, entropy: float = 0.0) -> Any:
    """The weighted mean of squared distances to the strategies, less `entropy` times our own."""
    logs = jax.nn.log_softmax(jnp.where(batch.legal, forward(layers, batch.features), _MASKED))
    predicted = jnp.exp(logs)
    terms = (predicted - batch.targets) ** 2 + entropy * predicted * logs
    return batch.weights @ jnp.sum(terms, axis=1)


class FitPlan(NamedTuple):
    steps: int
    peak_rate: float
    entropy: float = 0.0


@partial(jax.jit, static_argnames="loss")
def _descend(loss: Loss, state: Any, batches: Batch, plan: FitPlan, first: int) -> Any:
    def batch(index: Any) -> Batch:
        return Batch(*[part[index % len(part)] for part in batches])

    def step(index: Any, state: Any) -> Any:
        layers, moments = state
        gradients = jax.grad(loss)(layers, batch(index), plan.entropy)
        changes, moments = _OPTIMISER.update(gradients, moments)
        # The rate starts and ends near 0: a warm start is kept, and the fit settles.
        done = (index + 0.5) / plan.steps
        rate = plan.peak_rate * jnp.minimum(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        return jax.tree.map(lambda old, new: old - rate * new, layers, changes), moments

    last = jnp.minimum(first + _STEPS_PER_CALL, plan.steps)
    state = jax.lax.fori_loop(first, last, step, state)
    return state, loss(state[0], batch(last), plan.entropy)


_new_moments = jax.jit(_OPTIMISER.init)


def fit(
    loss: Loss, layers: Layers, draw: Callable[[int], Batch], plan: FitPlan
) -> tuple[Layers, float]:
    """Adam, from `layers`: the new layers and their loss. `draw(n)` gives up to n batches."""
    state = (layers, _new_moments(layers))
    for first in range(0, plan.steps, _STEPS_PER_CALL):
        batches = draw(min(plan.steps, _STEPS_PER_CALL))
        state, value = _descend(loss, state, batches, plan, first)
        layers, value = jax.device_get((state[0], value))
        if not all(np.isfinite(array).all() for array in (value, *jax.tree.leaves(layers))):
            raise Diverged(f"the {loss.__name__.replace('_', ' ')} turned NaN or infinite")
    return layers, float(value)
