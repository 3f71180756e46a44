"""Where the `bayescamp` command starts."""

import sys


def main() -> None:
    try:
        from bayescamp import cli

        cli.main()
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
