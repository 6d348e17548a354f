"""The live session: policies at tables, on the clock. It needs only numpy."""
