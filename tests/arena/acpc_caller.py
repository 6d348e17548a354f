"""An outside bot for Kuhn poker: `acpc_caller.py DIARY [HANDS] HOST PORT`. It always calls."""

import socket
import sys
from pathlib import Path


def main():
    diary, *patience, host, port = sys.argv[1:]
    with socket.create_connection((host, int(port))) as link, Path(diary).open("a") as notes:
        link.sendall(b"VERSION:2.0.0\r\n")
        for line in link.makefile():
            _, position, hand, betting, _ = line.split(":")
            if patience and hand == patience[0]:
                break
            if not betting:
                notes.write(f"{hand}:{position} ")
            if betting in (("", "cr") if position == "0" else ("c", "r")):
                link.sendall(f"{line.strip()}:c\r\n".encode())


if __name__ == "__main__":
    main()
