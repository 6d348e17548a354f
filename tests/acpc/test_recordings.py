"""Both ends reproduce the matches that the reference dealer recorded."""

import pytest

from regretless.adapters.acpc.dealer import Dealer
from regretless.adapters.acpc.protocol import AcpcProtocol, seat_names
from regretless.adapters.table import HandEnded
from regretless.games.notation.betting import parse_betting
from regretless.games.notation.states import format_score_line, format_state_line, parse_match_state
from tests.acpc.support import (
    RECORDINGS,
    WAIT,
    Recording,
    connect,
    in_background,
    on_the_wire,
    play_seat,
)
from tests.support import shared_data


@pytest.mark.parametrize("name", RECORDINGS)
def test_client_replies_at_the_recorded_turns_and_agrees_with_the_log(name):
    match = Recording.load(name)
    names, seat = match.names, match.seat
    ours = seat_names(len(names), names[seat], names[seat + 1 :] + names[:seat])
    protocol, hands = AcpcProtocol(match.game, ours), []
    states = iter(match.sent_by("S")[1:])
    for (sender, line), (next_sender, _) in zip(
        match.wire, [*match.wire[1:], ("S", "")], strict=True
    ):
        if sender == "S":
            following = next(states, None)
            events = list(protocol.feed(on_the_wire(line)))
            hands += [event.hand for event in events if isinstance(event, HandEnded)]
            turns = [event for event in events if not isinstance(event, HandEnded)]
            assert len(turns) == (next_sender == "C"), line
            for view in turns:
                assert view.names[view.position] == names[seat]
                played = parse_match_state(match.game, following).betting.last
                assert protocol.reply(played).startswith(f"{line}:".encode())
    results = [format_state_line(hand).split(":")[4:] for hand in hands]
    assert results == [line.split(":")[4:] for line in match.states]


def test_client_writes_the_recorded_replies_byte_for_byte():
    for name in ("holdem-nolimit-3p-unequal", "leduc-2p"):
        match = Recording.load(name)
        protocol = AcpcProtocol(match.game, seat_names(match.game.players, "me"))
        for index, (sender, line) in enumerate(match.wire[1:], 1):
            if sender == "S":
                list(protocol.feed(on_the_wire(line)))
            else:
                played = parse_match_state(match.game, match.wire[index + 1][1]).betting.last
                assert protocol.reply(played) == on_the_wire(line)


def send_recorded_replies(port, match):
    """All at once: the dealer reads a seat only when it is to act, so each waits for its turn."""
    with connect(port) as connection, connection.makefile("rb") as states:
        sending = in_background(connection.sendall, on_the_wire(*match.sent_by("C")))
        heard = states.read()
        sending.result(WAIT)
    return heard


@pytest.mark.parametrize("name", RECORDINGS)
def test_dealer_writes_the_recorded_log_and_messages(name):
    match, hands, said = Recording.load(name), [], []
    played = [parse_betting(match.game, line.split(":")[2]).actions() for line in match.states]
    dealer = Dealer(
        match.game, match.names, len(played), match.seed, sink=hands.append, say=said.append
    )

    def as_logged(view):
        return played[view.hand][len(view.betting.steps())]

    for seat, port in enumerate(dealer.ports):
        if seat == match.seat:
            heard = in_background(send_recorded_replies, port, match)
        else:
            in_background(play_seat, port, match.game, as_logged)
    totals = dealer.run(WAIT)

    assert list(map(format_state_line, hands)) == match.states
    assert format_score_line(totals, match.names) == match.score
    assert heard.result(WAIT) == on_the_wire(*match.sent_by("S"))
    stderr = shared_data("acpc-dealer") / f"{name}.stderr"
    recorded = stderr.read_text().splitlines() if stderr.exists() else []
    assert said == [line for line in recorded if line.startswith("WARNING")]
