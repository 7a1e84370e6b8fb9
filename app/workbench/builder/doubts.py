"""Why a trigger may never fire: how its conditions stood whenever its moment came."""

import random
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from rulewright.codegen.english import cast
from rulewright.codegen.english.figures import Figures
from rulewright.codegen.english.generator import English
from rulewright.codegen.english.speaker import Speaker
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph.types import NUMBER
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.workbench.builder.building import Work
from rulewright.workbench.builder.forms import Scope
from rulewright.workbench.messages import Json

_SECONDS, _ENOUGH, _TOO_FEW = 1.0, 300, 20
_SIGN = "§"


def doubts(asked: Work) -> Json:
    """A `doubt` is for a number that never moved, and an `account` for any test that never held.

    Both are empty if the block is no trigger, or its conditions were each met.
    """
    rules = asked.with_text(asked.draft.text)
    trigger = _trigger_in(asked, rules)
    tests = typed.joined_by(trigger.when, "and") if trigger and trigger.when else []
    tests = [test for test in tests if not test.code.rolls]
    found: Json = {"doubt": "", "account": ""}
    if not trigger or not tests or len(seen := _trials(asked, trigger, tests)) < _TOO_FEW:
        return found
    voice = cast.voice_in(English(Figures(compiled_game(rules), None)), trigger)
    for test, readings in zip(tests, zip(*seen, strict=True), strict=True):
        if any(held for held, _ in readings):
            continue
        never = f"Its moment came {len(seen)} times in random games, and it was never so that"
        found["account"] = f"{never} {Speaker().say(voice.claim(test))}."
        if _number_in(test):
            least, most = min(n for _, n in readings), max(n for _, n in readings)
            if least == most:
                advice = "The game may have changed it by then, so try an earlier moment."
                found["account"] += f" That number was always {least}. {advice}"
                return found | {"doubt": f"This may never happen. {found['account']}"}
            found["account"] += f" That number ran from {least} to {most}."
    return found


def _trigger_in(asked: Work, rules: Rules) -> typed.Trigger | None:
    lines = range(block.first, block.last + 1) if (block := asked.block) else ()
    own = (t for t in compiled_game(rules).program.each(typed.Trigger) if t.span.line in lines)
    return next((t for t in own if t.span.source.name == asked.draft.name), None)


def _number_in(test: typed.Expression) -> str:
    """The text of what it compares with something, if that is a number."""
    left = test.left if isinstance(test, typed.Binary) else None
    return left.span.text if left and left.code.type == NUMBER else ""


def _trials(
    asked: Work, trigger: typed.Trigger, tests: list[typed.Expression]
) -> list[list[tuple[int, int]]]:
    """For each time: whether each test held, and its number. A trigger just before it logs them."""
    name = Scope(taken=frozenset(asked.draft.text.split())).fresh("trial_of_conditions")
    timing = "after" if trigger.timing == "after" else "before"
    readings = " ".join(f"{{1 if {t.span.text} else 0}},{{{_number_in(t) or 0}}}" for t in tests)
    lines = asked.draft.text.split("\n")
    head = f"trigger {name} {timing} {trigger.target.name}:"
    lines.insert(trigger.span.line - 1, f'{head}\n  say "{_SIGN} {readings} {_SIGN}"')
    seen = []
    with suppress(RulesError):
        for line in _random_play(asked.with_text("\n".join(lines)), asked.selection.players):
            with suppress(ValueError):  # a test that the one before it guards may have no value
                pairs = (reading.split(",") for reading in line.split(_SIGN)[1].split())
                seen.append([(int(held), int(number)) for held, number in pairs])
            if len(seen) >= _ENOUGH:
                break
    return [readings for readings in seen if len(readings) == len(tests)]


def _random_play(rules: Rules, players: int | None) -> Iterator[str]:
    deadline = time.monotonic() + _SECONDS
    for seed in count(1):
        game = rules.new_game(players if players in rules.players else None, seed)
        choose = random.Random(seed).choice
        while not game.over and (seed == 1 or time.monotonic() < deadline):
            game.choose(choose(game.decision.options))
        yield from (entry.text for entry in game.log() if entry.text.startswith(_SIGN))
        if time.monotonic() > deadline:
            return
