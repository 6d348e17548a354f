"""How much of each kind of luck to take off, fitted as a match goes on."""

import numpy as np

from regretless.bot.arena.variance.terms import FIRST_WEIGHTS, OUTCOME
from regretless.games.support.arrays import Floats

_PRIOR_DEALS = 100  # how many deals the first weights count for
_SHORTEST_STEP = 25
_LEAST, _MOST = -1.0, 4.0  # one freak pot must not set a weight for the next


class LuckRemover:
    """Least squares on earlier deals only: a weight that cannot see a deal cannot bias it."""

    def __init__(self) -> None:
        self._deals = self._fitted_on = 0
        self._weights = FIRST_WEIGHTS
        self._unused: list[Floats] = []
        self._products = np.zeros((len(FIRST_WEIGHTS) + 1,) * 2)

    def estimates(self, terms: Floats) -> Floats:
        """[deal, policy], from the next deals' terms, [deal, policy, term]."""
        found = []
        while len(terms):
            due = self._fitted_on + max(_SHORTEST_STEP, self._fitted_on // 10)
            step, terms = terms[: due - self._deals], terms[due - self._deals :]
            found.append(step[..., OUTCOME] - step[..., OUTCOME + 1 :] @ self._weights)
            self._unused.append(step)
            self._deals += len(step)
            if self._deals == due:
                self._refit()
        return np.concatenate(found)

    def _refit(self) -> None:
        terms = np.concatenate(self._unused)
        rows = (terms - terms.mean(axis=0)).reshape(-1, terms.shape[-1])
        self._products += rows.T @ rows
        self._unused, self._fitted_on = [], self._deals
        among_luck, with_outcome = self._products[1:, 1:], self._products[1:, OUTCOME]
        # Each weight is drawn toward its first value, hard while its term has hardly been seen.
        sizes = among_luck.diagonal()
        pull = (sizes + sizes.mean()) * _PRIOR_DEALS / self._deals / 2 + 1e-9
        fitted = np.linalg.solve(among_luck + np.diag(pull), with_outcome + pull * FIRST_WEIGHTS)
        self._weights = fitted.clip(_LEAST, _MOST)
