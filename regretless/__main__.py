"""`python -m regretless`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # `-m` puts the current folder first, where a user's bot.py would hide our package `bot`.
    if Path(sys.path[0], "bot.py").is_file():
        sys.path.append(sys.path.pop(0))

    from regretless.cli.main import main

    main()
