import subprocess
import time
from pathlib import Path

import pytest

from regretless.adapters.acpc.clock import TimeLimits
from regretless.adapters.acpc.dealer import Dealer
from regretless.adapters.acpc.match_files import Transaction
from regretless.adapters.acpc.protocol import GREETING, AcpcProtocol
from regretless.adapters.acpc.remote import RemoteSeat, SeatFailed
from regretless.adapters.table import HandEnded
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.notation.gamefile import format_game
from regretless.games.policy import Decision, Policy
from regretless.games.rules.actions import CALL
from regretless.games.rules.presets import HUNL, KUHN, SIX_MAX
from regretless.games.support.errors import BadInput
from regretless.games.support.seeds import uniform
from regretless.policies.sparring.baselines import RandomPlayer
from tests.acpc.support import WAIT, connect, in_background, play_seat, running
from tests.support import REGRETLESS, reference_dealer, run

NAMES = ["Alice", "Bob"]


def varied(view):
    """Depends only on the state, so that a resumed match plays as an unbroken one does."""
    betting = view.betting
    options = [betting.check_or_fold(), CALL, CALL, betting.pot_raise(0.7)]
    return options[int(4 * uniform(view.hand, len(betting.steps())))]


def deal_by_command(folder, *options, choose=varied, program=(*REGRETLESS, "dealer")):
    (folder / "h.game").write_text(format_game(HUNL))
    with running("m", "h.game", 20, 5, *NAMES, *options, program=program, cwd=folder) as dealer:
        for port in dealer.stdout.readline().split():
            in_background(play_seat, int(port), HUNL, choose)
        stdout, stderr = dealer.communicate(timeout=WAIT)
    return subprocess.CompletedProcess([], dealer.returncode, stdout, stderr)


def test_an_aborted_match_resumes_in_mid_hand_and_ends_as_an_unbroken_one(tmp_path):
    whole = deal_by_command(tmp_path, "-T")
    lines = (tmp_path / "m.log").read_text().splitlines()
    assert lines[:2] == ["# name/game/hands/seed m h.game 20 5", "#--t_response 600000"]
    assert (whole.returncode, whole.stdout) == (0, lines[-1] + "\n")
    assert "TO 1 at " in whole.stderr and "FROM 2 at " in whole.stderr

    def quits(view):
        if view.hand >= 10 and view.round:
            raise ConnectionError
        return varied(view)

    aborted = deal_by_command(tmp_path, "-T", "-q", choose=quits)
    assert (aborted.returncode, aborted.stdout) == (1, "")
    assert aborted.stderr.splitlines()[-1].startswith("ERROR: could not get action from seat")
    journal = tmp_path / "m.tlog"
    journal.write_text(journal.read_text().rstrip(), newline="\r\n")  # as an editor may save it
    assert deal_by_command(tmp_path, "-qTa").stdout == whole.stdout
    again = (tmp_path / "m.log").read_text().splitlines()
    assert [line for line in again if line[0] != "#"] == lines[4:]
    assert {len(line.split()) for line in journal.read_text().splitlines()} == {4}


@pytest.mark.parametrize("options", [("-T",), ("-T", "-f", "--t_per_hand", "900", "-p", "0,0")])
def test_output_is_the_reference_dealers_but_for_the_times(tmp_path, options):
    def outcome(**program):
        done = deal_by_command(tmp_path, *options, **program)
        said = [line.split() for line in done.stderr.splitlines() if line]
        timeless = [[word for word in line if not word.replace(".", "").isdigit()] for line in said]
        actions = [line.split()[:2] for line in (tmp_path / "m.tlog").read_text().splitlines()]
        return done.stdout, (tmp_path / "m.log").read_text(), actions, timeless

    assert outcome(program=[reference_dealer()]) == outcome()


def test_a_mistyped_command_leaves_an_earlier_log_alone(tmp_path):
    (tmp_path / "m.log").write_text("precious")
    done = run("dealer", "m", "hunl", 5, 1, "Alice", status=2, cwd=tmp_path)
    assert "2 seats" in done.stderr
    assert (tmp_path / "m.log").read_text() == "precious"


@pytest.mark.parametrize("names", [("bot", "bot"), ("Team #1", "Bob"), ("a|b", "c")], ids=str)
def test_names_that_would_spoil_the_log_are_refused(names):
    with pytest.raises(BadInput, match="name"):
        Dealer(HUNL, names, 1, 1)


def test_a_full_disk_is_one_line(tmp_path):
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    (tmp_path / "m.log").symlink_to("/dev/full")
    done = run("dealer", "m", "kuhn", 5, 1, *NAMES, status=1, cwd=tmp_path)
    assert done.stderr == "error: cannot write m.log: No space left on device\n"


def test_a_seat_that_never_connects_times_out():
    with pytest.raises(SeatFailed, match="timed out waiting for seat 1"):
        Dealer(KUHN, NAMES, 1, 1).run(start_timeout=0.01)


@pytest.mark.parametrize(
    ("says", "cause"),
    [(b"version:2.0.0\n", "invalid version string"), (GREETING + b"# wait\n", "out of time")],
)
def test_a_wrong_greeting_or_silence_aborts_the_match(says, cause):
    dealer = Dealer(KUHN, NAMES, 1, 1, limits=TimeLimits(response=0.05))
    with connect(dealer.ports[0]) as first, connect(dealer.ports[1]) as second:
        first.sendall(says)
        second.sendall(GREETING)
        with pytest.raises(SeatFailed, match=cause):
            dealer.run(WAIT)


@pytest.mark.parametrize("limits", [TimeLimits(hand=0.01), TimeLimits(per_hand=0.002)])
def test_the_hand_limit_and_the_pool_abort_the_match(limits):
    def slowly(view):
        time.sleep(0.02)
        return CALL

    dealer = Dealer(KUHN, NAMES, 5, 1, limits=limits)
    for port in dealer.ports:
        in_background(play_seat, port, KUHN, slowly)
    with pytest.raises(SeatFailed, match="seat 1 ran out of time"):
        dealer.run(WAIT)


def test_transactions_of_another_match_are_refused():
    with Dealer(KUHN, NAMES, 5, 1) as dealer, pytest.raises(BadInput, match="transaction 2"):
        dealer.resume([Transaction("c", 0, 0, 0), Transaction("r300", 0, 0, 0)])


def test_a_remote_seat_can_be_driven_by_turns_and_finished_hands_alone():
    wire, heard = RemoteSeat(), []

    class Remote(Policy):
        def decide(self, view, context):
            return Decision.always(wire.ask(view, WAIT))

        def observe(self, hand, position):
            wire.finish(hand, position)

    def listen():
        protocol = AcpcProtocol(SIX_MAX, tuple("012345"))
        with connect(wire.port) as connection, connection.makefile("rb") as lines:
            connection.sendall(GREETING)
            for line in lines:
                heard.append(line)
                for event in protocol.feed(line):
                    if isinstance(event, HandEnded):
                        yield event.hand
                    else:
                        connection.sendall(protocol.reply(varied(event)))

    seen = in_background(list, listen())
    wire.accept(WAIT)
    seats = [Seat(str(at), RandomPlayer() if at else Remote(), at) for at in range(6)]
    hands = list(play_hands(SIX_MAX, seats, 30, seed=1))
    wire.close()
    assert seen.result(WAIT) == [hand.seen_by(hand.names.index("0")) for hand in hands]
    assert len(heard) == sum(len(hand.betting.steps()) + 1 for hand in hands)
    assert seats[0].fallbacks == wire.warnings == 0
