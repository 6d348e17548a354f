"""The command that writes the docs' tables."""

import pytest

from benchmarks import figures
from tests.support import ROOT

PAGE = """Before.

<!-- figures: sums -->
```sh
python -c "print('| sum |', 1 + $ADDEND, '|')"
```

stale
<!-- end -->

After.
"""
COPY = "<!-- figures: sums -->\nstale\n<!-- end -->\n<!-- figures: other -->\nkept\n<!-- end -->\n"


@pytest.fixture
def pages(tmp_path):
    (tmp_path / "page.md").write_text(PAGE)
    (tmp_path / "copy.md").write_text(COPY)
    return [tmp_path / "page.md", tmp_path / "copy.md"]


def test_a_table_is_written_wherever_it_stands(pages, monkeypatch):
    monkeypatch.setenv("ADDEND", "2")
    figures.rerun(pages, [])
    assert pages[0].read_text() == PAGE.replace("stale", "| sum | 3 |\n")
    assert pages[1].read_text() == COPY.replace("stale", "\n| sum | 3 |\n")


def test_a_table_stays_when_its_data_is_absent_or_its_command_fails(pages, monkeypatch):
    figures.rerun(pages, [])
    monkeypatch.setenv("ADDEND", "1 / 0")
    with pytest.raises(SystemExit, match="failed"):
        figures.rerun(pages, ["sums"])
    assert [it.read_text() for it in pages] == [PAGE, COPY]


def test_every_table_in_the_docs_names_a_benchmark_that_exists():
    tables = figures.commands_in(sorted(ROOT.glob("docs/*.md")))
    modules = {command.split()[2] for commands in tables.values() for command in commands}
    assert modules
    assert [it for it in modules if not (ROOT / f"{it.replace('.', '/')}.py").exists()] == []
