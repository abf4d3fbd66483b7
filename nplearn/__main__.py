"""The ``nplearn`` command."""

import argparse
import os
import sys

from ._command import verify

CLOSED_PIPE = 141  # What a shell reports for any program that a closed pipe stops.
INTERRUPTED = 130  # And for one that Ctrl-C stops.


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    try:
        status = _run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return CLOSED_PIPE
    except KeyboardInterrupt as stop:  # A command may give it a message in the user's language.
        print(f"nplearn: {str(stop) or 'Stopped.'}", file=sys.stderr)
        return INTERRUPTED
    return status


def _run(arguments: list[str] | None) -> int:
    parser = argparse.ArgumentParser(
        prog="nplearn", description="Check the book's worked example, or print practice problems."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    verifying = commands.add_parser(
        "verify",
        help="recompute the fraud example",
        description="Recompute each number that the course notes print for the fraud example.",
        epilog="Exit status: 0 if all are reproduced, 1 if one is not, 2 if the table is unusable.",
    )
    verifying.add_argument(
        "table", nargs="?", metavar="TABLE.csv", help="your copy of the table (default: the book's)"
    )
    # This command has its own parser, so that `verify` need not import the problems.
    commands.add_parser("practice", help="make sheets of problems to do by hand", add_help=False)
    options, rest = parser.parse_known_args(arguments)
    if options.command == "practice":
        from .book.practice import command

        return command.main(rest)
    return verify(parser.parse_args(arguments).table)


if __name__ == "__main__":
    sys.exit(main())
