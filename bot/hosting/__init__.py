"""Tables that we host: for browsers, for other programs and for a terminal."""
