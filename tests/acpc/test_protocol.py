import pytest

from regretless.adapters.acpc.client import parse_address
from regretless.adapters.acpc.clock import TimeAccount, TimeLimits
from regretless.adapters.acpc.protocol import MAX_LINE_BYTES, AcpcProtocol, seat_names
from regretless.adapters.acpc.replies import judge_reply
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.presets import HUNL, KUHN, LIMIT, SIX_MAX
from regretless.games.support.errors import BadInput
from tests.acpc.support import on_the_wire
from tests.support import view_from


def events_of(*states, game=HUNL):
    protocol = AcpcProtocol(game, seat_names(game.players, "me"))
    return list(protocol.feed(on_the_wire(*(f"MATCHSTATE:{state}" for state in states))))


def test_comments_blank_lines_bare_line_feeds_and_repeats_are_harmless():
    protocol = AcpcProtocol(HUNL, ("me", "them"))
    ended = b"MATCHSTATE:0:0:f:3h7d|\n"
    [event] = protocol.feed(b"# hello\r\n;\n\r\nMATCHSTATE:0:0::3h7d|\n" + ended + ended)
    assert (event.hand.net, event.hand.names) == ((50, -50), ("me", "them"))


@pytest.mark.parametrize(
    ("game", "states", "cause"),
    [
        (HUNL, ["0:0:r:3h7d|"], "no-limit"),
        (LIMIT, ["0:0:r300:3h7d|"], "limit game"),
        (HUNL, ["0:0::3h7d||"], "3 players"),
        (SIX_MAX, ["0:0::3h7d|"], "2 players"),
        (KUHN, ["0:0::3h7d|"], "hole cards"),
        (HUNL, ["0:0:r50000:3h7d|"], "20000"),
        (HUNL, ["0:0:r5000c///:3h7d|AsAd/2c2d2h/5s/9s"], "before the round is over"),
        (HUNL, ["0:0:c:3h7d|", "1:1::|AsAd"], "goes on"),
        (HUNL, ["0:0:f:3h7d|", "0:0:c:3h7d|"], "already over"),
        (HUNL, ["0:0:r20000c///:3h7d|/2c2d2h/5s/9s"], "hidden"),
    ],
)
def test_a_game_that_contradicts_the_dealer_is_named_as_such(game, states, cause):
    with pytest.raises(BadInput, match=f"the game contradicts the dealer.*{cause}.*--game"):
        events_of(*states, game=game)


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ("0:0", "is not MATCHSTATE"),
        ("x:0::3h7d|", "position field"),
        ("0:0:cx:3h7d|", "not an action"),
        ("0:0::3h7x|", "cards field"),
    ],
)
def test_a_malformed_state_names_its_field(state, cause):
    with pytest.raises(BadInput, match=f"malformed state.*{cause}"):
        events_of(state)


def test_a_board_without_its_slash_names_the_cards_field():
    with pytest.raises(BadInput, match="cards field"):
        events_of("0:0:cc/:3h7d|2c2d2h")


def test_an_endless_line_is_refused_before_it_ends():
    with pytest.raises(BadInput, match="16,384 bytes"):
        list(AcpcProtocol(HUNL, ("a", "b")).feed(b"M" * (MAX_LINE_BYTES + 1)))


@pytest.mark.parametrize(
    ("reply", "action", "warns"),
    [
        ("MATCHSTATE:1:0::|AsKd:k", CALL, False),
        ("MATCHSTATE:1:0::|AsKd:B250", raise_to(250), False),
        ("MATCHSTATE:1:0::|AsKd:fold", FOLD, False),
        ("MATCHSTATE:1:0::|AsKd:r207.9", raise_to(207), False),
        ("MATCHSTATE:1:0::2c2d|aSkD:f", FOLD, False),
        ("MATCHSTATE:1:0::|AsKd:raise 500", CALL, True),
        ("MATCHSTATE:1:0::|AsKd", CALL, True),
        ("MATCHSTATE:1:0::|AsKh:f", None, True),
        ("MATCHSTATE:1:1::|AsKd:f", None, True),
        ("c", None, True),
    ],
)
def test_irregular_replies_are_read_as_the_reference_dealer_reads_them(reply, action, warns):
    verdict = judge_reply(reply, "MATCHSTATE:1:0::|AsKd", view_from("1:0::|AsKd"))
    assert (verdict.action, bool(verdict.warning)) == (action, warns)


def test_seats_are_named_from_our_left():
    assert seat_names(2, "me") == ("me", "opponent")
    assert seat_names(3, "me", ["Ann"]) == ("me", "Ann", "opponent-2")
    for opponents in (["a", "b"], ["me"], [""]):
        with pytest.raises(BadInput):
            seat_names(2, "me", opponents)


@pytest.mark.parametrize("url", ["acpc://host", "acpc://:1", "acpc://h:99999", "acpc://h:1/x"])
def test_an_address_needs_a_host_and_a_port(url):
    with pytest.raises(BadInput, match="acpc://HOST:PORT"):
        parse_address(url)


def test_using_every_allowance_never_overdraws_the_clock():
    account = TimeAccount(TimeLimits(response=3, hand=5, per_hand=1))
    for hands in range(1, 200):
        account.new_hand()
        for _ in range(hands % 7 if hands > 50 else 0):
            seconds = account.allowance(hands)
            assert 0 < seconds < 3
            account.charge(seconds)
        assert not account.overdrawn(hands)
    assert account.in_match > 190, "time saved in quick hands is there for later ones"
