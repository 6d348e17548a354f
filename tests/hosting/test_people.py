"""People who leave, come back, close their tab, or take their time."""

import asyncio
import json
import shutil

import pytest

from regretless.adapters.websocket.messages import Refusal
from regretless.adapters.websocket.requests import name_key, player_name
from regretless.bot.hosting.people import People, person_of
from regretless.bot.hosting.settings import Stacks, with_players
from regretless.bot.hosting.study import explain_decisions
from regretless.games.record import DecisionNote
from regretless.games.rules.actions import CALL
from regretless.games.rules.presets import HUNL, SIX_MAX
from regretless.games.support.user_data import people_path
from tests.hosting.support import Wire, eventually, in_loop, serving, won_by_position
from tests.support import ROOT

THREE = with_players(HUNL.with_depth(10), 3)


def sit(server, name, key=None, table="main", **more):
    key = (key or name.casefold()).ljust(16, "_")
    return Wire.join(server.url(table), name=name, person=True, key=key, **more)


async def act(wire, action, **more):
    await wire.send("act", id=(await wire.until("turn"))["id"], action=action, **more)


async def state_where(wire, wanted):
    while not wanted(state := await wire.until("state")):
        pass
    return state


def news(state):
    return [it["words"] for it in state["news"]]


@in_loop
async def test_leaving_and_sitting_keeps_the_loss_and_the_stack_under_any_name():
    async with serving(bots=("call",), stacks=Stacks.CARRY) as server:
        ada = await sit(server, "Ada")
        await ada.until("turn")
        await ada.send("leave")
        await eventually(lambda: server.hands)
        back = await sit(server, "Zoe", key="ada")
        assert (await back.until("winnings"))["points"][-1] == [1, -0.5]
        state = await state_where(back, lambda it: it["hand"] == 1)
        assert [(it["name"], it["net"]) for it in state["standings"]] == [
            ("call", 50),
            ("Zoe", -50),
        ]
        assert (await back.until("turn"))["view"]["game"]["stacks"] == [19_950, 20_050]


@in_loop
async def test_the_totals_count_each_players_own_hands_and_a_rebuy_is_announced():
    rules = {"stacks": Stacks.CARRY, "lobby": won_by_position(1)}
    async with serving(THREE, bots=("call",), **rules) as server:
        ada = await sit(server, "Ada", hands=1)
        await act(ada, "raise", to=1000)
        assert news(await state_where(ada, lambda it: it["finished"])) == ["call rebuys for 1,000"]
        await ada.socket.close()
        await (await Wire.join(server.url(), name="Bob", hands=2)).play()
    assert server.lobby.results()["main"]["hands_played"] == {"Ada": 1, "Bob": 2, "call": 3}


@in_loop
async def test_one_who_sits_in_mid_hand_is_shown_as_themselves():
    async with serving(THREE, start_at=3) as server:
        ada, bob, cy = [await sit(server, name) for name in ("Ada", "Bob", "Cy")]
        await ada.until("turn")
        await cy.send("leave")
        await cy.until("bye")
        dan = await sit(server, "Dan")
        state = await dan.until("state")
        assert state["frame"]["seats"][2] == {"name": "Dan", "stack": 1000, "away": False}
        assert state["awaits_big_blind"]
        await bob.send("ping")
        await bob.until("pong")
        assert json.loads(bob.frames[-2])["frame"]["seats"][2]["name"] == "Cy"  # still to act


@pytest.mark.parametrize(("best", "winner"), [(1, "Ada"), (0, "Bob")])
@in_loop
async def test_a_knockout_has_a_winner_when_someone_leaves_all_in(best, winner):
    async with serving(stacks=Stacks.KNOCKOUT, lobby=won_by_position(best)) as server:
        ada, bob = await sit(server, "Ada"), await sit(server, "Bob")
        await act(ada, "raise", to=20_000)
        await ada.send("leave")
        await ada.until("bye")
        await act(bob, "call")
        state = await state_where(bob, lambda it: it["rematch"])
    assert state["ended"] == f"{winner} wins the knockout"
    assert [it["place"] for it in state["standings"]] == [1, 2]


@in_loop
async def test_a_knockout_goes_on_when_its_last_person_closes_the_tab():
    rules = {"stacks": Stacks.KNOCKOUT, "blinds_up": 2, "clock": 0.3}
    async with serving(THREE, bots=("call", "call"), seed=1, **rules) as server:
        ada = await sit(server, "Ada")
        await ada.until("turn")
        await ada.socket.close()
        await eventually(lambda: server.table.ended)
    assert sorted(server.lobby.results()["main"]["places"].values()) == [1, 2, 3]


@in_loop
async def test_a_knockout_of_bots_waits_to_be_watched_and_says_when_blinds_rise():
    rules = {"stacks": Stacks.KNOCKOUT, "blinds_up": 2, "seed": 2}
    async with serving(THREE, bots=("call",) * 3, **rules) as server:
        await asyncio.sleep(0.1)
        assert server.hands == []
        rail = await Wire.join(server.url(), watch=True)
        first = await state_where(rail, lambda it: it["hand"] == 0)
        assert first["next_level"] == {"blinds": "100/200", "hands": 2}
        assert news(await state_where(rail, lambda it: it["hand"] == 2)) == [
            "The blinds are now 100/200"
        ]
        await state_where(rail, lambda it: it["rematch"])
        played = len(server.hands)
        again = await Wire.join(server.url(), watch=True, rematch=True)
        assert (await rail.until("bye"))["reason"] == "a rematch has begun"
        await again.until("hand")
    assert server.hands[0].holes != server.hands[played].holes


@in_loop
async def test_a_closed_tab_does_not_stop_the_bots_for_a_spectator():
    async with serving(THREE, bots=("call", "call"), clock=0.05) as server:
        (await sit(server, "Ada")).cut()
        await eventually(lambda: server.hands and not server.table.screen.scene.players)
        rail = await Wire.join(server.url(), watch=True)
        assert "Ada" not in (await rail.until("hand"))["hand"]["names"]


@in_loop
async def test_a_study_table_goes_on_without_one_who_is_still_reading():
    async with serving(THREE, bots=("fold",), start_at=3, study=True, clock=1) as server:
        ada, bob = await sit(server, "Ada"), await sit(server, "Bob")
        await act(ada, "fold")
        await act(bob, "fold")
        await ada.until("reads")
        await ada.send("next")
        state = await state_where(bob, lambda it: it["hand"] == 1)
        assert state["sitting_out"] and "Bob is sat out" in news(state)[0]
        assert "cards" not in state["frame"]["seats"][1]


@in_loop
async def test_a_pause_stops_the_clock_only_of_one_who_keeps_nobody_waiting():
    async with serving(THREE, bots=("call",), clock=0.3) as server:
        ada = await sit(server, "Ada")
        await ada.send("pause")
        await asyncio.sleep(0.7)
        assert server.hands == [] and server.table.screen.scene.hand.step == 0
        await sit(server, "Bob")
        assert (await ada.until("timeout"))["id"] == "0-0"


@in_loop
async def test_a_key_opens_only_its_own_hands_and_those_hold_no_hidden_card():
    async with serving(bots=("raise",), profiles=True) as server:
        ada = await sit(server, "Ada", hands=1)
        await act(ada, "fold")
        await ada.until("hand")
        lookup = {"sitting": ada.welcome["sitting"], "number": 0}
        other = await Wire.join(server.url(), lobby=True, name="Ada", key="another-persons-key")
        for kind in ("sitting", "replay", "review"):
            await other.send(kind, **lookup)
            assert (await other.refusal())[0] == "no_review"
        await ada.send("replay", **lookup)
        for frame in (await ada.until("replay"))["frames"]:
            assert [all(seat["cards"]) for seat in frame["seats"]] == [False, True]
    assert b"ada_____" not in people_path().read_bytes()


@pytest.mark.parametrize(("shared", "name"), [(False, "Ada"), (True, "Ada-2")])
@in_loop
async def test_a_stranger_does_not_get_the_read_that_goes_with_a_name(shared, name):
    async with serving(bots=("agent",), profiles=True, shared=shared) as server:
        await (await Wire.join(server.url(), name="Ada", hands=1)).play()
        await server.table.bots[0].thinker.opponents(limit=None)  # waits for its learning
        assert (await sit(server, "Ada", table="side")).welcome["name"] == name


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"bots": ["mine.py:Bot"]}, "the opponents are agent"),
        ({"bots": ["agent"] * 3}, "do not fit"),
        ({"seats": 10**9}, "2 to 9 seats"),
        ({"think": 60}, "at most 5 seconds"),
        ({"depth": 0}, "big blinds"),
        ({"blinds_up": 0}, "at least a hand"),
        ({"stacks": "none"}, "the stacks are reset"),
    ],
)
@in_loop
async def test_a_guest_chooses_only_what_the_house_offers(change, words):
    choice = {"seats": 2, "depth": 50, "bots": [], "think": 0, "stacks": "carry"}
    async with serving(SIX_MAX) as server:
        refused = await Wire.greet(server.url("new"), choice=choice | change)
        assert words in (await refused.refusal())[1]
        assert "already" in (await (await Wire.greet(server.url(), choice=choice)).refusal())[1]
        assert len(server.lobby.tables()) == 1


@in_loop
async def test_a_bots_reasons_are_words_with_one_equity_and_nothing_of_the_solver():
    async with serving(bots=("call",)) as server:
        await (await Wire.join(server.url(), hands=1)).play()
    [hand], reasons = server.hands, {"source": "search", "equity": 0.61, "range_equity": 0.4}
    hand.notes = (DecisionNote(1, {CALL: 1}, {}, reasons | {"iterations": 77, "lean": 0.5}, 0),)
    assert explain_decisions(hand, [0])[0]["reason"] == (
        "It solved this spot. The hand has 61% equity against what they are likely to hold."
    )


def test_names_may_hold_any_emoji_but_nothing_that_hides():
    for name in ("Dad 👨‍🍳", "❤️", "🏴󠁧󠁢󠁷󠁬󠁳󠁿 Rhys", "می‌خواهم"):
        assert player_name(name) == name
    for name in ("\u200d", "a\u202eb", "a\u200bb"):
        with pytest.raises(Refusal):
            player_name(name)
    assert name_key("Ada\u200d") == name_key("ada")


def test_the_first_format_of_histories_opens(tmp_path):
    people = People(shutil.copy(ROOT / "tests/release/people-1.sqlite", tmp_path / "people"))
    [sitting] = people.sittings(ada := person_of("ada".ljust(16, "_")))
    hands = people.hands(ada, sitting["id"], None, 9)
    assert sum(hand.net[at] for hand, at in hands) == sitting["net"] and len(hands) == 3
    assert people.reads(ada)[0]["hands"] == 3
    assert people.may_use("ada", ada) and not people.may_use("ada", None)
    people.close()


@in_loop
async def test_a_damaged_history_is_left_alone_and_play_goes_on(caplog):
    people_path().parent.mkdir(parents=True)
    people_path().write_text("my notes\n" * 50)
    async with serving(bots=("call",), profiles=True) as server:
        ada = await sit(server, "Ada")
        await act(ada, "fold")
        await ada.until("hand")
        await ada.send("history")
        assert (await ada.until("history"))["totals"] == {"cash": {"hands": 1, "net": -50}}
    assert people_path().read_text() == "my notes\n" * 50
    assert "histories cannot be kept" in caplog.text
