"""The core works as in a browser: without the heavy packages, threads or processes."""

import subprocess
import sys

import pytest

BARE = """
import _thread, os, subprocess, sys, threading

def refuse(*_, **__):
    raise RuntimeError("There are no threads or processes here.")

_thread.start_new_thread = threading.Thread.start = refuse
subprocess.Popen.__init__ = os.fork = os.posix_spawn = os.system = refuse
sys.modules |= dict.fromkeys(["wasmtime", "typst", "typer", "starlette", "uvicorn", "pygls"])

import rulewright
rules = rulewright.load("kuhn_poker")
game = rules.new_game(2, seed=1)
"""
USES = {
    "playing": """
while not game.over:
    game.choose(game.decision.options[0])
assert game.finished and game.winners
""",
    "views, logs and samples": """
assert game.view(1) != game.view(2) and game.log(1)
assert game.sample(1, seed=2).view(1) == game.view(1)
""",
    "saves": """
game.choose(game.decision.options[0])
rulewright.save(game, "game.save")
assert rulewright.resume("game.save").answers == game.answers
""",
    "HTML sheets": """
from rulewright.sheets import SHEETS
for sheet in SHEETS:
    assert "<html" in rulewright.print_sheet(rules, sheet, "html").text
""",
    "bots on the interpreter": """
from rulewright.bots import maker_of, play_out
play_out(game, [maker_of("search:4"), maker_of("random")], "interpreter")
assert game.finished
""",
    "simulating on the interpreter": """
assert rulewright.simulate(rules, 5, engine="interpreter", jobs=1).finished == 5
""",
    "a game in progress": """
from rulewright.play.game_in_progress import GameInProgress
playing = GameInProgress(game, ["you", "you"])
game.choose(game.decision.options[0])
playing.undo(1)
assert playing.has_secrets() and not game.answers and playing.saved()
""",
    "writing WebAssembly": """
from rulewright.codegen.wasm.module import write_module
from rulewright.interpreter.game import game_state
assert write_module(game_state(game).start.executable.table).text.startswith("(module")
""",
}


def errors_of(script, folder):
    ran = subprocess.run(
        [sys.executable, "-c", BARE + script], cwd=folder, capture_output=True, text=True
    )
    assert bool(ran.returncode) == bool(ran.stderr), ran.stderr
    return ran.stderr


@pytest.mark.parametrize("use", USES)
def test_it_works_on_bare_python(use, tmp_path):
    assert errors_of(USES[use], tmp_path) == ""


@pytest.mark.parametrize(
    ("script", "error"),
    [
        ("rulewright.print_sheet(rules, format='pdf')", "typst"),
        ("threading.Thread().start()", "no threads"),
        ("subprocess.run([sys.executable, '-V'])", "or processes"),
    ],
)
def test_what_was_taken_away_is_missed(script, error, tmp_path):
    assert error in errors_of(script, tmp_path).splitlines()[-1]
