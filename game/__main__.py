"""Entry point for `python -m game`, equivalent to the `undervault` command."""

from game.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
