"""The table view and the winnings graph for browsers, and the page that replays a log."""
