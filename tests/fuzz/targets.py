"""Each of our parsers, with clean samples. Any bytes are refused, or give something usable.

A target raises BadInput to refuse. Any other error is a fault.
"""

import contextlib
import io
import json
import tempfile
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from regretless.adapters.acpc.protocol import AcpcProtocol
from regretless.adapters.acpc.replies import judge_reply
from regretless.adapters.table import Turn
from regretless.adapters.websocket.conversation import Conversation
from regretless.adapters.websocket.messages import encode
from regretless.adapters.websocket.requests import Act, parse_hello, parse_request
from regretless.adapters.websocket.turns import turn_message
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.coequal.classes import Classes
from regretless.coequal.contest.drawing import draw_schedule
from regretless.coequal.contest.ranking import standings
from regretless.coequal.contest.schedule import Schedule
from regretless.games.notation.gamefile import format_game, parse_game
from regretless.games.notation.json_hands import hand_from_json, hand_to_json
from regretless.games.notation.pictures import picture_of_view, story_of_hand
from regretless.games.notation.states import MatchState, format_match_state, parse_match_state
from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL, LEDUC, LIMIT, SIX_MAX
from regretless.games.support.errors import BadInput
from regretless.games.support.text import printable
from regretless.games.tendencies import tendencies_of
from regretless.games.view import View
from regretless.policies.artefact import Artefact
from regretless.policies.registry import load_policy
from regretless.policies.sparring.baselines import AlwaysCall
from regretless.replays.files import LogFile, read_file
from regretless.replays.formats.acpc import acpc_text
from regretless.replays.formats.ohh_writer import ohh_text
from regretless.replays.formats.phh_writer import phh_text
from regretless.replays.formats.registry import OUTPUTS
from regretless.replays.hand_log import json_line
from regretless.replays.reading import read_hands
from regretless.replays.statistics.totals import HandResult, Totals
from regretless.replays.viewer.frames import hand_frames
from tests.logs.hands import random_hands
from tests.logs.sites import (
    gg_text,
    plain_ohh_text,
    pokernow_download,
    pokernow_entries,
    stars_text,
)
from tests.logs.written import GG_CASH_OUT, POKERNOW, STARS_CAPPED_TWICE
from tests.support import FORMAT_1, view_from

ASKED = "1:7:r300c/c:|AsKd/2c7h9d"
HANDS = random_hands(4, seed=3)
CASINO_HANDS = [hand for hand in random_hands(12, seed=5) if hand.game.rules == "casino"][:4]


class Target(NamedTuple):
    check: Callable[[bytes], None]
    samples: list[bytes]


@cache
def _folder():
    return tempfile.TemporaryDirectory()


def _saved(data, name="input"):
    path = Path(_folder().name, name)
    path.unlink(missing_ok=True)
    path.write_bytes(data)
    return path


def _texts(*texts):
    return [text.encode() for text in texts]


def _fixtures(*names):
    return [(FORMAT_1 / name).read_bytes() for name in names]


def _use_hand(hand):
    """Everything that the commands do with a hand once it has been read."""
    (totals := Totals()).add(HandResult.of(hand))
    json.dumps([totals.to_json(), hand_frames(hand), tendencies_of(hand.betting)])
    assert printable(story := "".join(story_of_hand(hand)).replace("\n", "")) == story
    for output in OUTPUTS.values():
        with contextlib.suppress(BadInput):  # PHH holds only hold'em
            output.render(hand)
    assert hand_from_json(json.loads(json_line(hand))).net == hand.net


def acpc_state(data):
    line = data.decode("ascii", "replace")
    action, warning = judge_reply(line, f"MATCHSTATE:{ASKED}", view := view_from(ASKED))
    assert view.betting.allows(action) if action else warning
    for event in AcpcProtocol(HUNL, ("a", "b")).feed(data + b"\n"):
        if isinstance(event, View):
            picture_of_view(event)
            state = parse_match_state(HUNL, format_match_state(_state_of(event)))
            assert state.view(event.names) == event
        else:
            _use_hand(event.hand)


def _state_of(view):
    holes = tuple(view.hole if at == view.position else () for at in range(view.game.players))
    return MatchState(view.position, view.hand, view.betting, holes, view.board)


def game_file(data):
    game = parse_game(data.decode(errors="replace").splitlines())
    assert parse_game(format_game(game).splitlines()) == game
    [hand] = _played(game, [AlwaysCall()] * game.players, 1)
    assert abs(sum(hand.net)) <= 1e-6 * hand.betting.pot


def _played(game, policies, hands):
    seats = [Seat(f"p{at}", policy, at) for at, policy in enumerate(policies)]
    return list(play_hands(game, seats, hands, 0))


def _zipped(*texts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, text in enumerate(texts):
            archive.writestr(zipfile.ZipInfo(f"hands/{number}.txt"), text, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def zipped_log(data):
    for hand in read_hands([_saved(data, "input.zip")], strict=True):
        _use_hand(hand)


def log(data):
    entries = read_file(LogFile(path := _saved(data), path))
    entries = [getattr(entry, "hand", entry) for entry in entries]
    for hand in filter(lambda entry: isinstance(entry, HandRecord), entries):
        assert (
            hand.cashed_out
            or abs(sum(hand.net) + hand.rake - hand.bonus) <= 1e-4 * hand.betting.pot
        )
        _use_hand(hand)
    if reasons := [entry.reason for entry in entries if not isinstance(entry, HandRecord)]:
        raise BadInput(reasons[0])


def table_request(data):
    frame = data.decode(errors="replace")
    with contextlib.suppress(BadInput):
        assert all(it >= " " for it in parse_hello(frame).name)
        return
    if isinstance(request := parse_request(frame), Act):
        betting = view_from(ASKED).betting
        betting.after(request.action_in(betting))


def table_message(data):
    conversation = Conversation("ada")
    for frame in data.decode(errors="replace").splitlines():
        event = conversation.feed(frame, now=0)
        if isinstance(event, Turn):
            assert event.view.betting.actor == event.view.position
            conversation.answer(event, event.view.pot_raise(1))
            encode([picture_of_view(event.view), conversation.take_replies()])
        elif event is not None:
            _use_hand(event.hand)


@cache
def _artefact(name):
    return Artefact.load(FORMAT_1 / name)


def _manifest_sample(name):
    """The first line says whose arrays go with the manifest."""
    with zipfile.ZipFile(FORMAT_1 / name) as archive:
        return f"{name}\n".encode() + archive.read("manifest.json")


_ARTEFACTS = ("blueprint.npz", "shared-cards.npz", "network.npz", "clone-trees.npz")


def artefact_manifest(data):
    """The checksum is made to match, as anyone who edits an artefact can do."""
    name, _, manifest = data.partition(b"\n")
    name = next((it for it in _ARTEFACTS if it.encode() == name), _ARTEFACTS[0])
    with contextlib.suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        stated = json.loads(manifest)
        rest = {key: it for key, it in stated.items() if key not in ("format", "kind", "checksum")}
        checksum = Artefact(stated["kind"], rest, _artefact(name).arrays).checksum
        manifest = json.dumps(stated | {"checksum": checksum}).encode()
    with zipfile.ZipFile(FORMAT_1 / name) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for member in old.namelist():
            new.writestr(member, manifest if member == "manifest.json" else old.read(member))
    policy = load_policy(str(_saved(file.getvalue(), "input.npz")))
    policy.prepare(game := Game.from_json(_artefact(name).manifest["game"]))
    _played(game, [policy, AlwaysCall()], 2)


def contest_file(data):
    with contextlib.suppress(BadInput):
        draw_schedule(Classes.load(_saved(data)), ["ada", "bo"], seed=1).check()
        return
    schedule = Schedule.load(_saved(data))
    standings(schedule, {name: {0: 1.0} for name in schedule.contestants})


_HAND_MESSAGE = {"type": "hand", "position": 0, "hand": hand_to_json(HANDS[0])}

TARGETS = {
    "acpc-state": Target(
        acpc_state,
        _texts(
            f"MATCHSTATE:{ASKED}",
            "MATCHSTATE:0:1:r300:Qh7c|\r\nMATCHSTATE:0:1:r300r20000c///:Qh7c|2s5c/2c7h9d/Ts/Ad",
        ),
    ),
    "game-file": Target(game_file, _texts(*map(format_game, (LIMIT, SIX_MAX, LEDUC)))),
    "acpc-log": Target(
        log, [*_fixtures("hands.log"), *_texts(*(acpc_text(it).after(None) for it in HANDS))]
    ),
    "lbr-log": Target(log, _texts("1:Ann,Bob:0r200c/cr400f:Qh7c,2s5c|/2c7h9d:-300,300(0.5)\n")),
    "jsonl-log": Target(log, [*_fixtures("hands.jsonl"), *_texts(*map(json_line, HANDS))]),
    "phh-log": Target(log, [*_fixtures("hands.phhs"), *_texts(*map(phh_text, HANDS))]),
    "pokerstars-log": Target(log, _texts(*map(stars_text, CASINO_HANDS), STARS_CAPPED_TWICE)),
    "ggpoker-log": Target(log, _texts(*map(gg_text, CASINO_HANDS), GG_CASH_OUT)),
    "pokernow-log": Target(
        log, _texts(*(pokernow_download(pokernow_entries(it)) for it in CASINO_HANDS), POKERNOW)
    ),
    "ohh-log": Target(log, _texts(*map(plain_ohh_text, CASINO_HANDS), *map(ohh_text, HANDS))),
    "zipped-log": Target(zipped_log, [_zipped(*map(stars_text, CASINO_HANDS))]),
    "table-request": Target(
        table_request,
        _texts(
            '{"type": "hello", "protocol": 1, "name": "Ann", "hands": 3, "person": true}',
            '{"type": "act", "id": "t", "action": "raise", "to": 900}',
        ),
    ),
    "table-message": Target(
        table_message,
        _texts(
            '{"type": "welcome", "token": "x", "table": {"name": "main"}}\n'
            + encode(turn_message("t", view_from(ASKED), 30) | {"deadline": 0}),
            encode(_HAND_MESSAGE),
        ),
    ),
    "artefact-manifest": Target(artefact_manifest, list(map(_manifest_sample, _ARTEFACTS))),
    "contest-file": Target(contest_file, _fixtures("classes.json", "schedule.json")),
}
