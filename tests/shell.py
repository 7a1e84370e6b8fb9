"""Running a command line as it is written in the manual or in the frozen corpus."""

import io
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from rulewright.bots import networks
from rulewright.cli import main

PROGRAM = [sys.executable, "-c", "import sys, rulewright.cli as c; sys.exit(c.main())"]
MOST_GAMES = 4


def status_of(line):
    """A person quits at once, a server is stopped once it answers, and bots have little to do."""
    program, *words = shlex.split(line, comments=True)
    assert program.endswith("rulewright")
    if words[0] == "serve":
        return _served(words)
    if words[0] == "lsp":
        return _greeted(words)
    if words[0] == "export":
        with without_runtime():
            return main(words)
    if words[0] == "train":
        with mock.patch.object(networks, "STAGES", (networks.Stage(2, 500),) * 3):
            return main(words)
    if words[0] in ("simulate", "compare", "balance", "tune"):
        words += ["--games", str(MOST_GAMES)]
    if words[0] in ("balance", "tune") and "--bots" not in words:
        words += ["--bots", "random"]
    if words[0] == "play" and {"--bots", "--names", "--resume"}.isdisjoint(words):
        words += ["--bots", "you,search:5"]
    with _cluster_for(words) as words, mock.patch("sys.stdin", io.StringIO("quit\n")):
        return main(words)


@contextmanager
def without_runtime():
    """An export lays out all but other people's files, which it would have to fetch."""
    from rulewright.workbench.exporting import runtime, site

    with (
        TemporaryDirectory() as python,
        mock.patch.multiple(runtime.Runtime, __init__=lambda *_: None, files=lambda _: {}),
        mock.patch.multiple(site, bundle=lambda *_: Path(python), _AT_START=()),
    ):
        Path(python, "packages.bin").write_bytes(b"packages")
        yield


def _served(words):
    with subprocess.Popen([*PROGRAM, *words, "--port", "0"], stdout=subprocess.PIPE) as server:
        is_listening = server.stdout.readline().startswith(b"http://127.0.0.1:")
        server.send_signal(signal.SIGINT)
    return int(not is_listening)


def _greeted(words):
    messages = [
        b'{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}',
        b'{"jsonrpc":"2.0","id":2,"method":"shutdown"}',
        b'{"jsonrpc":"2.0","method":"exit"}',
    ]
    sent = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(m), m) for m in messages)
    done = subprocess.run([*PROGRAM, *words], input=sent, stdout=subprocess.PIPE, timeout=60)
    return done.returncode or int(not done.stdout)


@contextmanager
def _cluster_for(words):
    """The address after `--cluster` becomes that of one started here."""
    if "--cluster" not in words:
        yield words
        return
    import distributed

    at = words.index("--cluster") + 1
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as local:
        yield [*words[:at], local.scheduler_address, *words[at + 1 :]]
