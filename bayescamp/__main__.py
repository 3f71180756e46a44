"""Where the `bayescamp` command starts."""

import gc
import sys


def main() -> None:
    # Imports make hundreds of thousands of objects that are never garbage. Looking through them again and again, and
    # once more at the exit, would take a quarter of a short command's time.
    gc.set_threshold(100_000)
    try:
        from bayescamp import cli

        cli.main()
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        sys.exit(130)
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
