"""A fault in fast play gets the interpreter's message, and spoils nothing else."""

import pytest
from wasm.small_games import workshop
from wasm_lockstep import play_in_step

from rulewright import RulesError
from rulewright.codegen.wasm import effects
from rulewright.codegen.wasm.hosting.engine import EnginesDisagree, FastEngine
from rulewright.codegen.wasm.hosting.thinking import ThinkingEngine
from rulewright.dsl.limits import STEPS_BETWEEN_DECISIONS
from rulewright.interpreter.engines.outcomes import FAULT, FINISHED
from rulewright.interpreter.worlds.sampling import World

FAULTS = {
    "divides by zero": ("set p1.coins = 10 / p2.coins", ""),
    "more than 2,147,483,647": ("set p1.coins = 2\nrepeat: set p1.coins = p1.coins * 2", ""),
    r"`first\(table\)` is `nothing`": ("set p1.coins = first(table).rank", ""),
    "where a number is needed": ("set p1.coins = max(trail) + 1", ""),
    "has no option": ("p1 chooses card from p1.hand", ""),
    "Seat 2 must choose": (
        "move deck to p1.hand\nat once for player in players:\n"
        "  player chooses card from player.hand",
        "",
    ),
    "nobody can choose": ("first(players where it.coins > 0) chooses n from 1 to 2", ""),
    "steps ran with no decision": ("repeat until p1.coins > 0: set p2.coins = 0", ""),
    "items were gone through": (
        "set p1.coins = sum(count(1 to 20000 where it * a > 9) for a in 1 to 20000)",
        "",
    ),
    "over 20,000 items": ("set p1.coins = count(1 to p2.coins + 20001)", ""),
    "40 levels deep": ("do again()", "rule again():\n  do again()"),
    "room for 64": ("for n in 1 to 100: do note(n)", ""),
    "only put its own pieces": ("set table = deck", ""),
    "both run instead": (
        "do note(1)",
        "trigger a instead of note when mark > 0: do nothing\n"
        "trigger b instead of note when mark < 5: do nothing",
    ),
    r"`1 / p1.coins` divides": ("do nothing", "measure share = 1 / p1.coins"),
}
ONE_IN_THREE = "p1 chooses n from 0 to 2\nset p1.coins = 6 / n"


@pytest.mark.parametrize("message", FAULTS)
def test_each_kind_of_fault(message):
    play, declarations = FAULTS[message]
    executable = workshop(f"p1 chooses warm_up from 1 to 3\n{play}", declarations)
    assert play_in_step(executable, 1) == "fault"
    with pytest.raises(RulesError, match=message):
        FastEngine(executable).random_game(1)


def test_the_limit_on_steps_falls_at_the_same_step():
    """Each pass is a few steps, so the limit lies somewhere among these counts."""
    counts = sorted({STEPS_BETWEEN_DECISIONS // n - less for n in (3, 4) for less in (0, 1, 2, 3)})
    executable = workshop(f"p1 chooses n from {counts}\nrepeat n times: add 1 to p1.coins")
    games = FastEngine(executable).random_outcomes(range(60))
    endings = dict(zip(zip(games.status, games.scores[0], strict=True), range(60), strict=True))
    longest = max(key for key in endings if key[0] == FINISHED)
    assert play_in_step(executable, endings[longest]) == "finished"
    assert play_in_step(executable, endings[FAULT, 0]) == "fault"


def test_failed_games_leave_the_rest_of_a_batch_alone():
    engine = FastEngine(workshop(ONE_IN_THREE))
    games = engine.random_outcomes(range(60))
    endings = set(zip(games.status, games.scores[0], strict=True))
    assert endings == {(FAULT, 0), (FINISHED, 3), (FINISHED, 6)}
    for seed in (seed for seed, status in enumerate(games.status) if status == FAULT):
        with pytest.raises(RulesError, match="`6 / n` divides by zero"):
            engine.random_game(seed)


def test_a_failed_playout_counts_as_a_bad_loss():
    engine = ThinkingEngine(workshop(ONE_IN_THREE), {})
    engine.start(0)
    engine.aim(lowest_wins=False)
    engine.imagine(1, [World(engine.image())], 1, True)
    failed, more, less = engine.worths([0, 1, 2], range(5))
    assert failed == -5 and more > less > 5


def test_a_fault_leaves_no_position_until_the_next_game():
    engine = FastEngine(workshop(ONE_IN_THREE))
    engine.start(0)
    with pytest.raises(RulesError, match="divides by zero"):
        engine.answer(0)
    assert engine.pending == ()
    with pytest.raises(ValueError, match="no position"):
        engine.image()
    engine.start(0)
    engine.answer(2)
    assert engine.outcome().scores == (3, 0)


def test_a_fault_of_the_engine_is_not_blamed_on_the_rules_or_played_around(monkeypatch):
    monkeypatch.setattr(effects, "_reorder", lambda scope, _: scope.out.fault())
    engine = FastEngine(workshop("shuffle deck"))
    with pytest.raises(EnginesDisagree, match="--engine interpreter"):
        engine.start(0)
    assert list(engine.random_outcomes(range(1)).status) == [FAULT]
    with pytest.raises(EnginesDisagree):
        engine.random_game(0)
