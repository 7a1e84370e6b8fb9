"""What only a real process shows: signals, a real terminal, pipes and encodings."""

import os
import select
import signal
import subprocess
import sys

import pytest

import rulewright

COMMAND = [sys.executable, "-c", "import rulewright.cli; raise SystemExit(rulewright.cli.main())"]
CHECKING = {"cli.check_report", "cli.errors", "cli.loading", "terminal.streams"}
pty = pytest.importorskip("pty")


def read_until(terminal, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096)
    return seen


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP])
def test_hot_seat_erases_the_scrollback_and_a_signal_loses_no_game(stop):
    terminal, inside = pty.openpty()
    arguments = [*COMMAND, "play", "duel", "--names", "Ann,Bo"]
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(
        arguments, stdin=inside, stdout=inside, stderr=inside, env=environment
    ) as p:
        try:
            for prompt, typed in ((b"see. ", b""), (b"Ann> ", b"1"), (b"Ann> ", b"fathom")):
                read_until(terminal, prompt)
                os.write(terminal, typed + b"\n")
            read_until(terminal, b"from Bo. ")
            os.write(terminal, b"\n")
            assert b"\x1b[2J\x1b[3J" in read_until(terminal, b"see. ")
            # Readline notices a signal only once it is waiting, which is just after the prompt.
            for _ in range(100):
                p.send_signal(stop)
                if select.select([terminal], [], [], 0.3)[0]:
                    break
            read_until(terminal, b"--resume duel.save")
            assert p.wait(60) == 130
        finally:
            p.kill()
            os.close(terminal)
            os.close(inside)
    assert len(rulewright.resume("duel.save").answers) == 2


@pytest.mark.parametrize("command", ["run", "play"])
def test_a_closed_pipe_gives_no_traceback(folder, command):
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run([*COMMAND, command, "duel"], input=b"", stdout=writing, stderr=-1)
    os.close(writing)
    assert ran.returncode == 1 and b"Error" not in ran.stderr and b"Exception" not in ran.stderr
    assert (folder / "duel.save").exists() == (command == "play")


def test_an_ascii_terminal_gets_ascii():
    ran = subprocess.run(
        [*COMMAND, "play", "duel", "--names", "Zoë"],
        input=b"\xff\xfe\n",
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
    )
    assert ran.returncode == 0 and "-- Zo? | play --" in ran.stdout.decode("ascii")


def modules_after(script):
    command = [sys.executable, "-c", f"import sys; {script}; print(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def within(modules, *starts):
    ours = (name.removeprefix("rulewright.") for name in modules if name.startswith("rulewright."))
    return {name for name in ours if name.startswith(starts)}


def test_check_loads_nothing_that_it_does_not_need():
    loaded = modules_after("import rulewright.cli as c; assert c.main(['check', 'brethren']) == 0")
    assert loaded.isdisjoint(["asyncio", "jinja2", "pydantic_core", "rich", "typer", "wasmtime"])
    assert within(loaded, "bots", "simulation", "play", "workbench", "lsp", "sheets") == set()
    assert within(loaded, "cli.", "terminal.") == CHECKING


def test_a_command_with_options_loads_no_other_command():
    typed = ["check", "duel", "--players", "2"]
    loaded = modules_after(f"import rulewright.cli as c; assert c.main({typed}) == 0")
    parsing = {"cli.application", "cli.check", "cli.options"}
    assert within(loaded, "cli.", "terminal.", "bots", "simulation") == CHECKING | parsing


@pytest.mark.parametrize("game", ["duel", "missing", "broken.rules", ""])
def test_check_says_the_same_whether_or_not_typer_reads_its_argument(cli, house_rule, game):
    house_rule("set prise = 3", "broken")
    assert cli("check", game) == cli("check", "--", game)


def test_importing_the_package_loads_none_of_its_modules():
    assert within(modules_after("import rulewright"), "") == set()
