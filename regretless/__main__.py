"""`python -m regretless`."""

from regretless.cli.main import main

if __name__ == "__main__":
    main()
