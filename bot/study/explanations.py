"""A verdict's reason in words: the price, what the range does, and the size."""

from collections.abc import Iterable

from regretless.bot.study.options import main_choices
from regretless.bot.study.verdicts import Verdict
from regretless.games.notation.pictures import move_of
from regretless.games.rules.actions import CALL, Action
from regretless.games.rules.betting import Betting

_ALWAYS, _SELDOM = 0.98, 0.005


def explain(verdict: Verdict, subject: str, usual: bool, equity: object, read: object) -> str:
    """`subject` names the judge, and `usual` is whether it takes the action that was played.

    `equity` and `read` come from its reasons, where a user's policy may put anything.
    """
    sentences = [_price(verdict, equity), _range(verdict, subject), _size(verdict, subject)]
    if isinstance(read, str):
        sentences.append(f"Its read of the opponent: {read}.")
    if not (usual or verdict.disagrees):
        sentences.append("Your choice is unusual, but it is not clearly worse.")
    return " ".join(filter(None, sentences))


def _price(verdict: Verdict, equity: object) -> str:
    betting = verdict.view.betting
    if not isinstance(equity, float) or not (betting.round or betting.raises):
        return ""
    has = f"hand has {equity:.0%} equity against what they are likely to hold"
    if not (owed := betting.to_call):
        return f"The {has}."
    most = betting.put[betting.actor] + owed
    needed = owed / (betting.pot - sum(max(put - most, 0) for put in betting.put) + owed)
    folds, caveat = verdict.advised.action.kind == "f", ""
    if folds == (equity > needed) and not betting.after(CALL).finished:
        later = "cost it too much of that" if folds else "make up for it"
        caveat = f", but the bets still to come {later}"
    return f"A call needs {needed:.0%}. The {has}{caveat}."


def _range(verdict: Verdict, subject: str) -> str:
    betting, grid = verdict.view.betting, verdict.grid
    own = _by_verb(betting, ((it.action, it.probability) for it in verdict.options))
    hand = f"always {next(iter(own))}" if max(own.values()) >= _ALWAYS else _listed(own)
    if grid is None:
        return f"With this hand {subject} {hand}."
    whole = _by_verb(betting, zip(grid.actions, grid.overall.tolist(), strict=True))
    return f"Of its whole range here, {subject} {_listed(whole)}; with this hand it {hand}."


def _by_verb(betting: Betting, mix: Iterable[tuple[Action, float]]) -> dict[str, float]:
    """The commonest first."""
    shares: dict[str, float] = {}
    for action, share in mix:
        verb = f"{move_of(betting, action).verb}s"
        shares[verb] = shares.get(verb, 0) + share
    return {it: shares[it] for it in sorted(shares, key=shares.__getitem__, reverse=True)}


def _listed(shares: dict[str, float]) -> str:
    *first, last = [f"{verb} {share:.0%}" for verb, share in shares.items() if share >= _SELDOM]
    return f"{', '.join(first)} and {last}" if first else last


def _size(verdict: Verdict, subject: str) -> str:
    betting, played = verdict.view.betting, verdict.played
    raises = [it for it in main_choices(verdict.options) if it.action.kind == "r"]
    if played.kind != "r" or not raises or not verdict.disagrees:
        return ""
    ours, usual = (
        (action.to - betting.top) / (betting.pot + betting.to_call)
        for action in (played, max(raises, key=lambda it: it.probability).action)
    )
    return f"The size was {ours:.0%} of the pot, where {subject} makes it {usual:.0%}."
