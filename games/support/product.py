"""What the product is called. An entry has these without the command line."""

NAME = "regretless"
VERSION = "0.2.0"
