"""A Chipzen `action_history`: the posts, the moves, and what each seat has paid."""

from collections import Counter
from collections.abc import Mapping

from regretless.adapters.venues.common.frames import Frame, chips
from regretless.adapters.venues.common.hands import Mismatch, Move, Stakes, clockwise

_SMALL, _BIG, _ANTE = _POSTS = ("post_small_blind", "post_big_blind", "post_ante")


class History:
    def __init__(self, entries: list[Frame]) -> None:
        self._entries = [
            (int(it["seat"]), str(it["action"]), chips(it.get("amount")), str(it.get("phase")))
            for it in entries
        ]

    def seats(self, *actions: str) -> list[int]:
        """Who took these actions, or any action, in order."""
        return [seat for seat, action, _, _ in self._entries if action in actions or not actions]

    def posted(self, *kinds: str) -> Counter[int]:
        posts = Counter[int]()
        for seat, action, amount, _ in self._entries:
            if action in (kinds or _POSTS):
                posts[seat] += amount
        return posts

    def moves(self) -> list[Move]:
        moves = []
        for seat, action, amount, _ in self._entries:
            if action in ("check", "call"):
                moves.append(Move(seat, "call"))
            elif action == "raise":
                moves.append(Move(seat, "raise_to", amount))
            elif action in ("fold", "all_in"):
                moves.append(Move(seat, "fold" if action == "fold" else "all_in"))
            elif action not in _POSTS:
                raise Mismatch(f"{action!r} is not an action")
        return moves

    def paid(self, pot: int) -> Counter[int]:
        """A call's amount is the chips added or, in older documents, the total. `pot` tells."""
        for totals in (("raise", "all_in"), ("raise", "all_in", "call")):
            on_street = Counter[tuple[int, str]]()
            for seat, action, amount, phase in self._entries:
                if action in totals:
                    on_street[seat, phase] = amount
                elif action != _ANTE:
                    on_street[seat, phase] += amount
            paid = self.posted(_ANTE)
            for (seat, _), amount in on_street.items():
                paid[seat] += amount
            if paid.total() == pot:
                return paid
        raise Mismatch(f"the actions do not add up to the pot of {pot}")

    def button(self, stacks: Mapping[int, int]) -> int:
        """From the small blind, since the frame that names the button may have been lost."""
        if not (posters := self.seats(_SMALL)):
            raise Mismatch("nobody posts the small blind")
        order = clockwise([seat for seat, stack in stacks.items() if stack], after=posters[0] - 1)
        return posters[0] if len(order) == 2 else order[-1]

    def stakes(self, stacks: Mapping[int, int], earlier: Stakes) -> Stakes:
        """This hand's level. A post that takes a whole stack may fall short of it."""
        posts = self.posted()
        small, big = self.posted(_SMALL).total(), self.posted(_BIG).total()
        if all(stacks[seat] <= posts[seat] for seat in self.seats(_BIG)):
            big = max(big, 2 * small, earlier.big_blind)
        if all(stacks[seat] <= posts[seat] for seat in self.seats(_SMALL)):
            small = max(small, big // 2)
        return Stakes(small, big, max(self.posted(_ANTE).values(), default=0))
