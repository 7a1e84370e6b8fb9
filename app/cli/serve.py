"""`rulewright serve`: the browser workbench."""

import os
import socket
import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli.errors import Failure
from rulewright.cli.loading import named_values
from rulewright.cli.options import OptionalGame, Players, Set, With
from rulewright.dsl.variants.loading import Request
from rulewright.errors import UsageError
from rulewright.library import DiskLibrary, bundled_name
from rulewright.terminal.streams import complain, say

_USUAL_PORTS = range(8642, 8652)
_EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(
    game: OptionalGame = None,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    port: Annotated[
        int | None,
        typer.Option(
            "--port", metavar="N", min=0, max=65535, help="By default 8642, or the next free one."
        ),
    ] = None,
    host: Annotated[
        str,
        typer.Option("--host", metavar="ADDRESS", help="0.0.0.0 lets other machines connect."),
    ] = "127.0.0.1",
    allowed: Annotated[
        list[str] | None,
        typer.Option("--allow-host", metavar="NAME", help="Also answer to this name. Repeatable."),
    ] = None,
    patience: Annotated[
        float,
        typer.Option(
            "--time-limit", metavar="SECONDS", min=0.1, help="Stop rules that run longer."
        ),
    ] = 30,
    browse: Annotated[bool, typer.Option("--open/--no-open", help="Start a browser.")] = True,
) -> None:
    """Write, play, judge and print in a browser."""
    from rulewright.workbench.folder import Folder, FolderInUse
    from rulewright.workbench.guards import Addresses, is_loopback
    from rulewright.workbench.selection import Selection
    from rulewright.workbench.server import Workbench

    if game is None and (variants or settings or players):
        raise UsageError("`--with`, `--set` and `--players` need a GAME.")
    folder, start = Folder(Path.cwd()), None
    if game is not None:
        first, *rest = (_as_listed(name, folder.path) for name in (game, *(variants or ())))
        values = named_values(settings or ())
        start = Selection(game=first, variants=rest, settings=values, players=players)
    shared, names = not is_loopback(host), list(allowed or ())
    if shared:
        names += [socket.gethostname() if host in _EVERY_ADDRESS else host]
    try:
        with folder.locked(), _listener(host, port) as listener:
            bench = Workbench(folder, start, patience, _bracketed(names[0]) if shared else None)
            here = _bracketed(_own_address(host))
            address = f"http://{here}:{listener.getsockname()[1]}/"
            say(f"{address}#key={bench.key}")
            sys.stdout.flush()
            complain(f"That is the workbench for {folder.path}. Keep it private. Ctrl-C stops it.")
            if shared:
                complain("Other machines can connect, unencrypted. Use only a network you trust.")
            if browse:
                _browse(f"{address}#voucher={bench.voucher}")
            bench.run(listener, Addresses(names, any_number=shared))
    except FolderInUse:
        message = f"error: A workbench is already running in {folder.path}. Use it, or stop it."
        raise Failure(message) from None
    except OSError as error:
        if not error.filename:
            raise
        raise Failure(
            f"error: The workbench keeps its games in {folder.private}, which cannot be used: "
            f"{error.strerror}. Start it in a folder of your own."
        ) from None


def _as_listed(name: str, folder: Path) -> str:
    """The name by which the page knows these rules. They need not be free of faults yet."""
    path = DiskLibrary().named_file(Request(name)).resolve()
    nearby = path.relative_to(folder) if path.is_relative_to(folder) else path
    return bundled_name(path) or nearby.as_posix()


def _listener(host: str, port: int | None) -> socket.socket:
    family, reason = socket.AF_INET6 if ":" in host else socket.AF_INET, ""
    both = host == "::" and socket.has_dualstack_ipv6()  # as a machine's name may mean either
    for candidate in _USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family, dualstack_ipv6=both)
        except (OSError, ValueError, TypeError) as error:
            reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        else:
            # Connections inherit this. Without it, each reply's body waits on its header's ACK.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    place = f"{host}, port {_USUAL_PORTS[0] if port is None else port}"
    raise Failure(f"error: Cannot listen on {place}: {reason}. Try another `--port` or `--host`.")


def _own_address(host: str) -> str:
    """Where a browser on this machine finds the server."""
    if host == "::" and not socket.has_dualstack_ipv6():
        return "::1"
    return "127.0.0.1" if host in _EVERY_ADDRESS else host


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _browse(address: str) -> None:
    """Only at a desktop: elsewhere a text browser would take over the terminal."""
    import webbrowser

    desktop = sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
    if desktop and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
