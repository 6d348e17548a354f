"""The same game at a prompt."""

from regretless.bot.hosting.terminal.game import play_terminal

__all__ = ["play_terminal"]
