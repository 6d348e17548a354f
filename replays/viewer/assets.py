"""The scripts and styles that any page with a table or a graph needs, in the order to load them."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")

ASSETS = {
    name: STATIC / name for name in ("amounts.js", "table.js", "table.css", "graph.js", "graph.css")
}
