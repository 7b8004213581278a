"""The `app` command."""

from argparse import Namespace

from chordsmith.cli.options import Parser, within

SUMMARY = "all of this on a page in your browser"
_HIGHEST_PORT = 65535


def add_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="0.0.0.0 lets anyone on your network use it")
    add("--port", type=within(int, 1, _HIGHEST_PORT), help="default: the first free one from 7860")
    add("--open", action="store_true", help="open it in your browser")


def run(args: Namespace) -> bool:
    from chordsmith.app.server import serve  # `chordsmith --help` does not wait for it

    serve(args.host, args.port, args.open)
    return False
