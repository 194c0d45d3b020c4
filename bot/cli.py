"""The `warcouncil` command.

Every worker imports this module afresh, so what is large is imported only once it is needed.
"""

import argparse
import asyncio
import os
import sys
from pathlib import Path

_NO_TOKEN = "No token is set, so this is the console. Set DISCORD_TOKEN to run in Discord."


def main(argv: list[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    args = _parser().parse_args(argv)
    from bot.errors import StartError

    try:
        return _run(args)
    except (StartError, ConnectionError) as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, StartError) else 1
    except KeyboardInterrupt:
        return 130


def _run(args: argparse.Namespace) -> int:
    from bot.config import load_config
    from bot.logs import start_logging

    config = load_config(getattr(args, "config", None))
    token = config.token.get_secret_value()
    action = args.action or ("serve" if token else "console")
    start_logging(config.log_level if action == "serve" else "warning", token=token)

    if action == "serve":
        from bot.serve import serve

        asyncio.run(serve(config))
        return 0
    if action == "backup":
        from bot.storage.database import backup

        copy = args.file or _dated(config.database)
        backup(config.database, copy)
        print(copy)
        return 0

    from bot.console.terminal import run_terminal

    if not args.action:
        print(_NO_TOKEN, file=sys.stderr)
        args = _parser().parse_args(["console"])
    commands = getattr(args, "commands", None)
    return asyncio.run(run_terminal(config, commands, args.out, args.server, admin=not args.member))


def _dated(database: Path) -> Path:
    from datetime import UTC, datetime

    return database.with_name(f"{database.name}.{datetime.now(UTC):%Y%m%d-%H%M%S}")


def _server_id(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**63):
        raise argparse.ArgumentTypeError("must be a server's id, or any number from 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        default=argparse.SUPPRESS,
        help="the settings (default: config.toml, if there is one)",
    )
    offline = argparse.ArgumentParser(add_help=False, parents=[common])
    offline.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        default=Path("warcouncil-out"),
        help="where charts and files are saved (default: %(default)s)",
    )
    offline.add_argument(
        "--server",
        type=_server_id,
        metavar="N",
        default=1,
        help="the server to act in (default: 1)",
    )
    offline.add_argument("--member", action="store_true", help="act without admin rights")

    parser = argparse.ArgumentParser(
        prog="warcouncil",
        description="With no action: serve if a token is set, and otherwise console.",
        parents=[common],
    )
    actions = parser.add_subparsers(dest="action")
    actions.add_parser("serve", parents=[common], help="connect to Discord")
    actions.add_parser("console", parents=[offline], help="type slash commands in the terminal")
    ask = actions.add_parser(
        "ask", parents=[offline], help="run slash commands and print the replies"
    )
    ask.add_argument("commands", nargs="+", metavar="CMD", help="such as '/odds dice:2d6>=7'")
    backup = actions.add_parser(
        "backup", parents=[common], help="copy the database, even while in use"
    )
    backup.add_argument("file", nargs="?", type=Path, help="the copy (default: beside it, dated)")
    return parser
