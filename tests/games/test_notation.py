import gzip

import pytest

from regretless.games.cards import parse_cards
from regretless.games.notation.gamefile import format_game, load_game, parse_game
from regretless.games.notation.states import format_match_state, parse_match_state
from regretless.games.rules.presets import HUNL, LEDUC, LIMIT, NAMED_GAMES
from regretless.games.support.errors import BadInput
from tests.support import shared_data

STATE = "MATCHSTATE:0:7:r300c/r900:AhAs|/9d8dJd"


def test_cards_as_people_type_them():
    assert parse_cards("10h, aS  Kd") == parse_cards("ThAsKd")
    with pytest.raises(BadInput, match="'1x'"):
        parse_cards("As1x")


def test_a_match_state_survives_a_round_trip():
    state = parse_match_state(HUNL, STATE)
    assert (state.hand, state.betting.actor, state.view().to_call) == (7, 1, 600)
    assert format_match_state(state) == STATE


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("MATCHSTATE:0:0:cc/:AhAs|9d8dJd", "cards field"),
        ("MATCHSTATE:0:0:cc/:AhAs|/9d8dAs", "As appears twice"),
        ("MATCHSTATE:0:0::AhAs||", "3 players"),
        ("MATCHSTATE:2:0::AhAs|", "position is 2"),
        ("MATCHSTATE:1:0::AhAs|", "none for position 1"),
        ("MATCHSTATE:0:x::AhAs|", "hand field"),
        ("STATE:0", "is not MATCHSTATE"),
    ],
)
def test_a_bad_state_names_its_field(line, cause):
    with pytest.raises(BadInput, match=cause):
        parse_match_state(HUNL, line)


def test_a_card_from_outside_a_small_deck_is_refused():
    with pytest.raises(BadInput, match="not in this game's deck"):
        parse_match_state(LEDUC, "MATCHSTATE:0:0::2c|")


@pytest.mark.parametrize("name", NAMED_GAMES)
def test_game_files_survive_a_round_trip(name):
    assert parse_game(format_game(NAMED_GAMES[name]).splitlines()) == NAMED_GAMES[name]


@pytest.mark.parametrize(
    ("file", "game"), [("holdem-nolimit-2p", HUNL), ("holdem-limit-2p", LIMIT), ("leduc-2p", LEDUC)]
)
def test_named_games_are_the_dealers(file, game):
    assert load_game(str(shared_data("acpc-dealer", f"{file}.game"))) == game


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: f"Mon café\n\n{text.upper()}".encode("latin-1"),
        lambda text: text.replace("\n", " # note\n  ").replace("100 50", "100, 50").encode(),
        lambda text: gzip.compress(text.replace("nolimit", "no-limit").encode()),
    ],
)
def test_a_game_file_reads_the_same_however_it_was_saved(tmp_path, save):
    path = tmp_path / "my.game"
    path.write_bytes(save(format_game(HUNL)))
    assert load_game(str(path)) == HUNL


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("blind =", "blinds =", "line 6: unknown setting 'blinds'"),
        ("100 50", "100", "blind needs 2 values"),
        ("100 50", "100 fifty", "whole numbers, not 'fifty'"),
        ("100 50", "0 0", "nothing to win"),
        ("numRanks = 13", "numRanks = 2", "needs 9 cards"),
        ("numSuits = 4\n", "", "numSuits is missing"),
        ("0 3 1 1", "1 3 1 1", "first round cannot have board cards"),
    ],
)
def test_a_bad_game_file_names_its_fault(old, new, cause):
    with pytest.raises(BadInput, match=cause):
        parse_game(format_game(HUNL).replace(old, new).splitlines())
