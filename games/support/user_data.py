"""Where the product keeps what a user has played."""

import os
import sys
from pathlib import Path

from regretless.games.support.product import NAME

_USUAL = {"win32": "AppData/Local", "darwin": "Library/Application Support"}


def data_folder() -> Path:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home fails where there is no home)
    usual = home / _USUAL.get(sys.platform, ".local/share")
    return Path(os.environ.get("XDG_DATA_HOME") or usual, NAME)


def hands_folder() -> Path:
    return data_folder() / "hands"


def people_path() -> Path:
    return data_folder() / "people.sqlite"


def profiles_path() -> Path:
    return Path(os.environ.get("REGRETLESS_PROFILES") or data_folder() / "profiles.sqlite")
