"""One module per command. Each defines `app`, and imports heavy packages only when it runs."""
