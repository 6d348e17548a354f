"""Rerun the figures in the docs, and write their tables there.

    python -m benchmarks.figures [NAME...] [--list]

A table lies between `<!-- figures: NAME -->` and `<!-- end -->`. Its commands are the `sh` block
that opens it, and their output replaces the rest. Without a block it repeats the table of that
name. Commands may use variables, for outside data; where one is not set, the table is left alone.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
_TABLE = re.compile(
    r"(?P<start><!-- figures: (?P<name>[\w-]+) -->\n(```sh\n(?P<commands>.*?)```\n)?)"
    r".*?(?=<!-- end -->)",
    re.DOTALL,
)


def commands_in(pages: list[Path]) -> dict[str, list[str]]:
    tables = (it for page in pages for it in _TABLE.finditer(page.read_text(encoding="utf-8")))
    return {it["name"]: it["commands"].splitlines() for it in tables if it["commands"]}


def output_of(command: str) -> str:
    _python, *words = map(os.path.expandvars, shlex.split(command))
    run = subprocess.run([sys.executable, *words], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if run.returncode:
        sys.exit(f"{run.stdout}`{command}` failed, so its table is left alone")
    return run.stdout


def write(pages: list[Path], name: str, tables: str) -> None:
    def renewed(old: re.Match[str]) -> str:
        return f"{old['start']}\n{tables.strip()}\n\n" if old["name"] == name else old[0]

    for page in pages:
        text = page.read_text(encoding="utf-8")
        if (new := _TABLE.sub(renewed, text)) != text:
            page.write_text(new, encoding="utf-8")


def rerun(pages: list[Path], names: list[str]) -> None:
    known = commands_in(pages)
    if unknown := set(names) - set(known):
        sys.exit(f"no table is named {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    for name in names or known:
        if unset := set(re.findall(r"\$(\w+)", " ".join(known[name]))) - set(os.environ):
            print(f"{name}: left alone, since it needs {', '.join(sorted(unset))}")
            continue
        tables = "".join(map(output_of, known[name]))
        write(pages, name, tables)
        print(f"{name}:\n{tables}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="of tables; by default all")
    parser.add_argument("--list", action="store_true", help="only show the commands")
    options = parser.parse_args()
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if options.list:
        for name, commands in commands_in(pages).items():
            print(name, *commands, sep="\n    ")
    else:
        rerun(pages, options.names)


if __name__ == "__main__":
    main()
