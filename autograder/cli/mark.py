"""`autograder mark`."""

import contextlib
import signal
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import api
from autograder.cli.terminal import say
from autograder.common.text import counted, listing

SUMMARY = "open the staff application, to mark and review a class, or enter marks from a sheet"
_ENDINGS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]  # Windows lacks the last


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument(
        "--from", dest="sheet", metavar="SHEET", type=Path, help="enter the marks of a CSV or .xlsx file"
    )
    parser.add_argument("--anonymous", action="store_true", help="start with names hidden, for every marker")
    parser.add_argument("--name", default="", help="your name on your marks; default: your login")
    parser.add_argument(
        "--invite", metavar="NAME", action="append", default=[], help="print a link for another marker; repeatable"
    )
    parser.add_argument("--port", type=int, default=0, help="default: the same as last time, or any free port")
    parser.add_argument(
        "--url", default="", help="the address at which a proxy shows the application; {port} stands for the port"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the application's address")


def run(arguments: Namespace) -> int:
    if arguments.sheet:
        count, unused = api.import_marks(arguments.out, arguments.sheet, say=say)
        say(f"Entered {counted(count, 'mark')}." + (f" Columns not used: {listing(unused, 20)}." if unused else ""))
    else:
        _serve(arguments)
    return 0


def _serve(arguments: Namespace) -> None:
    import threading
    import webbrowser

    options = {name: getattr(arguments, name) for name in ("port", "anonymous", "name", "invite")}
    # Under nohup, a hang-up stays ignored.
    endings = [each for each in _ENDINGS if signal.getsignal(each) != signal.SIG_IGN]
    with api.marking_server(arguments.out, public_url=arguments.url, say=_say_if_possible, **options) as server:
        with contextlib.suppress(KeyboardInterrupt):
            for ending in endings:
                signal.signal(ending, _stop_once)
            say(f"Marking page: {server.url}")
            for name, link in server.links.items():
                if link != server.url:
                    say(f"Link for {name}: {link}")
            say("A link is as good as a password. Press Ctrl-C to stop.")
            if not arguments.no_browser and not arguments.url and sys.stdout.isatty():
                threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
            server.serve_forever()
        _say_if_possible("Bringing the table and the feedback up to date.")


def _stop_once(*_: object) -> None:
    """A closing terminal hangs up more than once, which must not cut short the last writing of the feedback."""
    for ending in _ENDINGS:
        signal.signal(ending, signal.SIG_IGN)
    raise KeyboardInterrupt


def _say_if_possible(text: str) -> None:
    with contextlib.suppress(OSError):  # the terminal may be gone
        say(text)
