"""What bots and simulations rely on, beyond playing the same game as the interpreter."""

import os
import signal
import subprocess
import sys
from collections import Counter
from functools import cache

import pytest
from wasm.small_games import workshop
from wasm_lockstep import as_lists, play_in_step

import rulewright
from rulewright.codegen.wasm.hosting.engine import FastEngine
from rulewright.codegen.wasm.hosting.thinking import ThinkingEngine
from rulewright.codegen.wasm.module import write_module
from rulewright.codegen.wasm.runtime import base
from rulewright.interpreter.chance import RandomStream
from rulewright.interpreter.engines.reference import ReferenceEngine
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.worlds.sampling import World

FOREVER = "repeat:\n  p1 chooses n from 1 to 2\n  set p2.coins = count(1 to 20000 where it > n)"
SCORED = "set p1.coins = n\nset p2.coins = m"


@cache
def bundled_game(name, players):
    return compiled_game(rulewright.load(name)).built(Executable, players)


def played(engine, seed, decisions=None):
    stream, made = RandomStream(seed), 0
    engine.start(seed)
    while engine.pending and made != decisions:
        engine.answer(stream.pick(engine.pending[0].options))
        made += 1
    return engine


def without_zeros(counts):
    return {key: n for key, n in counts.items() if n}


@pytest.mark.parametrize(("name", "players"), [("brethren", 4), ("goofspiel", 3), ("pig", 2)])
def test_counts_are_the_interpreters(name, players):
    executable = bundled_game(name, players)
    engines = [kind(executable, counting=True) for kind in (FastEngine, ReferenceEngine)]
    for seed in range(3):
        fast, reference = (engine.random_game(seed) for engine in engines)
        assert without_zeros(fast.reached) == without_zeros(reference.reached)
        assert fast.turns == reference.turns
        assert min(fast.turns) > 0


def test_columns_hold_what_the_outcomes_do():
    engine = FastEngine(bundled_game("brethren", 4), counting=True)
    one_by_one = engine.outcomes(range(5), engine.random_game)
    assert as_lists(engine.random_outcomes(range(5))) == as_lists(one_by_one)
    assert any(one_by_one.column(engine.record.marks["rule", "sink"]))


def test_a_game_depends_only_on_its_seed():
    engine, seeds = FastEngine(bundled_game("pig", 2)), range(2**70 - 15, 2**70 + 27_000, 3)
    batches = []
    games = engine.random_outcomes(seeds, lambda: batches.append("done"))
    assert len(batches) > 2
    for at in (0, 4, 5, 4_095, 4_096, -1):
        alone = engine.random_game(seeds[at])
        assert tuple(column[at] for column in games.scores) == alone.scores
        assert games.decisions[at] == alone.decisions
    assert play_in_step(engine.executable, 2**70) == play_in_step(engine.executable, -5)


def test_random_players_choose_evenly():
    engine = FastEngine(workshop("p1 chooses n from 1 to 3\np2 chooses m from 1 to 3\n" + SCORED))
    pairs = Counter(zip(*engine.random_outcomes(range(9_000)).scores, strict=True))
    assert len(pairs) == 9
    assert all(850 < count < 1_150 for count in pairs.values())  # five standard deviations


def test_fast_play_never_runs_the_interpreter(monkeypatch):
    monkeypatch.delattr(Machine, "__init__")
    engine = played(FastEngine(bundled_game("brethren", 4), counting=True), 1, 30)
    assert engine.random_outcomes(range(1, 2)).decisions[0] == engine.random_game(1).decisions


def test_batches_keep_the_position():
    engine = played(FastEngine(bundled_game("brethren", 4), counting=True), 1, 30)
    before = (engine.image(), engine.pending, engine.outcome())
    engine.random_outcomes(range(3))
    assert (engine.image(), engine.pending, engine.outcome()) == before


def test_results_do_not_depend_on_where_a_call_stops(monkeypatch):
    def results():
        engine = played(
            FastEngine(
                compiled_game(rulewright.load("hearts")).built(Executable, 4), counting=True
            ),
            2,
            5,
        )
        return engine.random_outcomes(range(20)).words

    expected = results()
    for module in ("batches", "decisions"):
        monkeypatch.setattr(f"{base.__package__}.{module}.EFFORT_IN_A_CALL", 50)
    assert results() == expected


def test_the_limit_on_decisions():
    executable = workshop("repeat: p1 chooses n from 1 to 2", "limit 25 decisions")
    assert play_in_step(executable, 1) == "unfinished"
    assert FastEngine(executable).random_outcomes(range(1, 2)).decisions[0] == 25


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda engine: engine.answer(2), "there is no option 2"),
        (lambda engine: engine.answer(-1), "there is no option -1"),
        (lambda engine: engine.answer(0, seat=2), "no open decision for seat 2"),
        (lambda engine: engine.load([0, 0]), "words, not 2"),
        (lambda engine: engine.pass_stage(), "not paused at a line"),
    ],
)
def test_misuse_changes_nothing(misuse, message):
    engine = played(FastEngine(bundled_game("pig", 2)), 1, 0)
    before = engine.image()
    with pytest.raises(ValueError, match=message):
        misuse(engine)
    assert engine.image() == before


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer that signals")
@pytest.mark.parametrize(
    ("work", "most"),
    [
        (lambda engine: engine.random_outcomes(range(10**6)), 0),
        (lambda engine: engine.worths([0, 1], range(10**6)), 1_000),
        (lambda engine: engine.train(1, lambda _rounds, _games: False), 1),
    ],
    ids=["games", "playouts", "training"],
)
def test_ctrl_c_stops_work_that_would_take_days(work, most):
    """It stops within the first game or few playouts. The timer counts only this process's time."""
    engine = played(ThinkingEngine(workshop(FOREVER, "limit 1000000 decisions"), {}), 1, 3)
    engine.imagine(1, [World(engine.image())], 1, True)
    before, handler = engine.image(), signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            work(engine)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
    assert engine._wasm.register("done") <= most
    assert engine.image() == before


def test_no_destructor_runs_in_play_to_swallow_a_ctrl_c():
    engine, called = FastEngine(bundled_game("pig", 2)), set()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code.co_qualname))
    try:
        played(engine, 1, 2)
    finally:
        sys.setprofile(None)
    assert "Instance.call" in called
    assert "Managed.__del__" not in called


def test_the_module_is_the_same_in_every_process_and_exit_is_quiet():
    program = """
import rulewright, wasmtime
from rulewright.codegen.wasm.hosting.engine import FastEngine
from rulewright.codegen.wasm.module import write_module
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.machine import Executable
executable = compiled_game(rulewright.load("kuhn_poker")).built(Executable, 2)
wasmtime.kept_to_the_end = FastEngine(executable)
print(write_module(executable.table, counting=True).text, end="")
"""
    environment = {**os.environ, "PYTHONHASHSEED": "1"}
    run = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True
    )
    assert run.stderr == ""
    same = run.stdout == write_module(bundled_game("kuhn_poker", 2).table, counting=True).text
    assert same
