"""What the product is called and made of. An entry has these without the command line."""

NAME = "regretless"
VERSION = "0.1.0"
PACKAGES = ("regretless", "bot", "policies", "adapters", "replays", "games")
