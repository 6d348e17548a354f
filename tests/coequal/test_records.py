"""Reading records as people write them."""

import re

import pytest

from regretless.coequal.records.reading import read_records
from regretless.coequal.records.source import Source
from regretless.coequal.records.writing import write_records
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import BadInput
from tests.coequal.support import CARDS

KEY = "334567789TJQKAA2D 344556889TTJQKK2X 345667899TJJQQA22 7KA"
HOLDEM_KEY = "AsKd|QhQc/7h4d2c/5s/Ts"


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "records").write_bytes(text.encode(encoding))
        return read_records(tmp_path / "records")

    return read_text


def games(records):
    return [
        (records.keys[at], score)
        for at, score in zip(records.patterns, records.scores, strict=True)
    ]


def backwards(group):
    return f"[{', '.join(reversed(group[1].split(', ')))}]"


@pytest.mark.parametrize(
    "line",
    [
        f"{CARDS.replace(' ', '')}-6",
        f"  {CARDS.replace(' ', '  ')}\t-6  ",
        f"{CARDS.replace(',', '')} -6",
        f"{CARDS.replace('T', '10')} -6",
        f"{CARDS.lower()} -6",
        f"{re.sub(r'.(.*?)] ?', backwards, CARDS)} -6",
        '"' + CARDS.replace("] [", ']","[') + '",-6',
        f"{CARDS} − 6,0",
        f"{CARDS} (6)",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_spelling_of_a_record_is_one_pattern(read, line, ending):
    records = read(f"{CARDS} 12{ending}{ending}{line}")
    assert games(records) == [(KEY, 12), (KEY, -6)] and len(records.keys) == 1
    assert (records.skipped, records.source.kind) == (0, "doudizhu")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"{CARDS.replace('[7, K', '[3, K')} 6", "3 appears 5 times, but the deck has 4"),
        (f"{CARDS.replace('D', 'X')} 6", "X appears 2 times, but the deck has 1"),
        (f"{CARDS.replace('3, 3,', '3,')} 6", "there are 16 cards in the first hand, not 17"),
        (f"{CARDS.replace('D', 'Z')} 6", "'Z' is not a card"),
        (f"{CARDS[:-10]} 6", "a record is four [groups] of cards and a score"),
        (CARDS, "it has no score"),
        (f"{CARDS} 1 2", "'1 2' is not a score"),
        (f"{CARDS} nan", "a score must lie within"),
        (f"{CARDS} 1,536", "is ambiguous"),
    ],
)
def test_an_impossible_record_is_skipped_counted_and_named(read, caplog, line, reason):
    records = read(f"{CARDS} 12\n\n{line}\n{CARDS} 6\n")
    assert games(records) == [(KEY, 12), (KEY, 6)] and records.skipped == 1
    assert records.first_skips[0].line == 3 and reason in records.first_skips[0].reason
    assert "skipped line 3" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "é,1.5\nb,-2\n",
        "Key;Score\r\né;1,5\r\nb;-2\r\n;\r\n",
        'deal\tpoints\n"é"\t1.5\n b \t -2\n',
        "score,deal\n1.5,é\n2-,b\n",
        "day,score,key\n1,1.5,é\n2,-2,b\n",
        "key,score\né,1.5\nkey,score\nb,-2",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_csv_of_keys_and_scores(read, text, encoding):
    records = read(text, encoding)
    assert games(records) == [("é", 1.5), ("b", -2)]
    assert (records.skipped, records.source.kind) == (0, "plain")


def test_holdem_keys_have_one_spelling_and_no_card_twice(read):
    records = read(f"{HOLDEM_KEY},1\nkd as|QcQh/2c7h4d/5s/10s,2\nAsAs|QhQc/7h4d2c/5s/Ts,3\n")
    assert games(records) == [(HOLDEM_KEY, 1), (HOLDEM_KEY, 2)]
    assert records.source.kind == "holdem" and [it.line for it in records.first_skips] == [3]


def test_a_stray_row_among_holdem_deals_is_skipped(read):
    records = read(f"{HOLDEM_KEY},1\n{HOLDEM_KEY},2\n{HOLDEM_KEY[:-1]},3\nTotal,6\n")
    assert records.source.kind == "holdem" and [it.line for it in records.first_skips] == [3, 4]


def test_keys_that_look_the_same_are_the_same(read):
    assert games(read("é 1,1\xa0536\ne\u0301\xa01,2\n")) == [("é 1", 1536), ("é 1", 2)]


@pytest.mark.parametrize("text", ["", "key,score\n", "a,b,c\n1,2,3\n", "\x00\x01\x02"])
def test_a_file_with_no_record_is_refused(read, text):
    with pytest.raises(BadInput, match="has no Doudizhu record, nor a key and a score"):
        read(text)


@pytest.mark.parametrize("name", ["records.csv", "records.csv.gz"])
def test_written_records_keep_their_scores_and_their_game(tmp_path, name):
    source = Source("holdem", HUNL, seeded=True)
    write_records(tmp_path / name, source, [(HOLDEM_KEY, [-0.5, 123.45])])
    records = read_records(tmp_path / name)
    assert games(records) == [(HOLDEM_KEY, -0.5), (HOLDEM_KEY, 123.45)]
    assert records.source == source
