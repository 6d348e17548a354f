"""Nobody is sent a card that they may not see."""

import asyncio
import json
import random
import re

from regretless.bot.hosting.settings import shuffled_deals
from regretless.bot.hosting.study import public_read, reads_message
from regretless.games.cards import format_cards, parse_cards
from regretless.games.hand import Hand
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.presets import HUNL, SIX_MAX
from regretless.policies.registry import load_policy
from tests.hosting.support import Wire, at_random, in_loop, serving

SEED = 918_273_645_546
CARDS = re.compile(r"(?<![A-Za-z0-9])(?:[2-9TJQKA][cdhs])+(?![a-z])")
TOKEN = re.compile(r'"token":"[^"]*"')
SITTING = re.compile(r"\d{8}-\d{6}-[0-9a-f]{8}")  # its random part may begin like a card


def cards_in(frame):
    text = SITTING.sub("", TOKEN.sub("", frame))
    return {card for run in CARDS.findall(text) for card in parse_cards(run)}


def hand_and_moment(message):
    """Which hand a message is about, and how many actions it knows of: None once betting ends."""
    if message["type"] == "turn":
        return message["view"]["hand"], int(message["id"].split("-")[1])
    if message["type"] == "hand":
        return message["hand"]["number"], None
    if message["type"] == "verdict":
        return message["hand"], None
    if message["type"] == "state" and message["hand"] is not None:
        live = any(seat and seat.get("acting") for seat in message["frame"]["seats"])
        actions = sum(len(street["actions"]) for street in message["history"])
        return message["hand"], actions if live else None
    return None, None


def leaks(frames, name, hands, studied=()):
    """Each card, anywhere in the text of any frame, that `name` had no right to at the time."""
    found = []
    for frame in frames:
        number, actions = hand_and_moment(json.loads(frame))
        allowed = set()
        if number is not None:
            hand = hands[number]
            open_hands = {name}
            if actions is None:
                allowed |= {*hand.board}
                open_hands |= {*studied}
                if len(hand.betting.unfolded) > 1:
                    open_hands |= {hand.names[at] for at in hand.betting.unfolded}
            else:
                street = hand.betting.steps()[actions][0].round
                allowed |= {*hand.board[: (0, 3, 4, 5)[street]]}
            for player, hole in zip(hand.names, hand.holes, strict=True):
                allowed |= {*hole} if player in open_hands else set()
        found += [(number, format_cards([card])) for card in cards_in(frame) - allowed]
    return found


async def six_seat_match(hands, **rules):
    """Two bots, three programs, a person and a spectator. Returns everyone's frames by name."""
    bots, rng = ("random", "fold"), random.Random(1)
    async with serving(SIX_MAX, bots=bots, hands=hands, start_at=6, seed=SEED, **rules) as server:
        wires = {None: await Wire.join(server.url(), watch=True)}
        for name in ("p1", "p2", "p3", "hero"):
            wires[name] = await Wire.join(server.url(), name=name, person=name == "hero")

        async def play(wire):
            while not (last := await wire.play(at_random(rng), is_pause)).get("ended"):
                if last["type"] == "bye":
                    return
                if wire is wires["hero"]:
                    await wire.send("next")

        def is_pause(message):
            return message.get("ended") or (rules.get("study") and message.get("finished"))

        await asyncio.gather(*map(play, wires.values()))
    return server.hands, {name: wire.frames for name, wire in wires.items()}


@in_loop
async def test_no_frame_of_a_long_six_seat_match_leaks_a_card():
    hands, frames = await six_seat_match(80)
    assert len(hands) == 80
    assert 6 < sum(hand.betting.showdown for hand in hands) < 77
    for name, received in frames.items():
        assert leaks(received, name, hands) == []
        assert sum('"type":"hand"' in frame for frame in received) == 80
        assert not re.search(f"{SEED}|seed|deck|notes|reasons", TOKEN.sub("", "".join(received)))
    # The search does find cards: to anyone else, a player's own would be a leak.
    assert len(leaks(frames["hero"][:500], "p1", hands)) > 500
    tokens = [token for received in frames.values() for token in TOKEN.findall("".join(received))]
    assert len(tokens) == len(set(tokens)) == 4


@in_loop
async def test_a_study_table_shows_only_the_bots_cards_and_only_afterwards():
    hands, frames = await six_seat_match(12, study=True)
    for name, received in frames.items():
        assert json.loads(received[0])["table"]["study"]
        assert leaks(received, name, hands, studied=("random", "fold")) == []
        assert leaks(received, name, hands) != []
    explained = [it for frame in frames["hero"] for it in json.loads(frame).get("study", [])]
    assert {it["name"] for it in explained} == {"random", "fold"}
    assert all(sum(option["played"] for option in it["options"]) == 1 for it in explained)


def test_the_agents_read_does_not_depend_on_cards_that_it_never_showed():
    lines = [[raise_to(300), FOLD], [CALL, CALL, CALL, raise_to(200), FOLD]]
    lines += [[CALL, raise_to(400), CALL, CALL, CALL, raise_to(900), FOLD]]
    reads = []
    for pick in (0, 1):
        agent, rng = load_policy("agent"), random.Random(2)
        agent.prepare(HUNL)
        for number in range(30):
            deal = shuffled_deal(SIX_MAX, rng)
            deal = deal._replace(holes=(deal.holes[pick], deal.holes[2]))
            betting = Betting.of(HUNL, lines[number % 3])
            agent.observe(Hand(betting, deal, number, ("bot", "hero")).record().seen_by(0), 0)
        reads.append(public_read(agent.opponents()["hero"]))
    assert reads[0] == reads[1] and "is sound" in reads[0]["leak"]
    assert reads[0]["vpip"] == 100 and reads[0]["thresholds"]["flop"]["alpha"] > 0


def test_a_read_holds_only_known_fields_and_only_of_its_reader():
    profiles = {"hero": {"hands": 3, "vpip": float("nan"), "my_cards": "AsKs"}, "p1": {"hands": 9}}
    [read] = reads_message("hero", {"bot": profiles, "blind": {}})["reads"]
    assert (read["hands"], read["vpip"]) == (3, None)
    assert "my_cards" not in read


def test_only_a_seed_makes_deals_repeat(monkeypatch):
    def first(seed, table="main"):
        return shuffled_deals(seed, table)(SIX_MAX, 0)

    assert first(1) == first(1) != first(1, "side")
    assert first(None) != first(None)
    monkeypatch.setattr(random.SystemRandom, "random", lambda _: 0.0)
    assert first(None).holes[0] == SIX_MAX.holdings.deck[:2]
