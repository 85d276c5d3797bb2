"""`autograder mark`."""

import contextlib
import signal
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import api
from autograder.cli.terminal import say
from autograder.common.text import counted, listing

SUMMARY = "mark written answers and override scores, in a local page or from a sheet"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument(
        "--from", dest="sheet", metavar="SHEET", type=Path, help="enter the marks of a CSV or .xlsx file"
    )
    parser.add_argument("--anonymous", action="store_true", help="start with names hidden")
    parser.add_argument("--port", type=int, default=0, help="default: any free port")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def run(arguments: Namespace) -> int:
    if arguments.sheet:
        count, unused = api.import_marks(arguments.out, arguments.sheet)
        say(f"Entered {counted(count, 'mark')}." + (f" Columns not used: {listing(unused, 20)}." if unused else ""))
        return 0
    import threading
    import webbrowser

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with api.marking_server(arguments.out, port=arguments.port, anonymous=arguments.anonymous, say=say) as server:
        say(f"Marking page: {server.url}")
        say("Every entry is saved at once. Press Ctrl-C to stop.")
        if not arguments.no_browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0
