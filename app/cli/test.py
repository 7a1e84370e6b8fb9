"""`rulewright test`: run the examples, and find what nothing reaches."""

from collections.abc import Sequence
from textwrap import indent
from typing import Annotated

import typer

from rulewright.cli.errors import FAULT
from rulewright.cli.loading import load_rules
from rulewright.cli.options import GameName, Players, Set, With
from rulewright.dsl.diagnostics import suggestion
from rulewright.errors import UsageError
from rulewright.interpreter.examples import ExampleResult, run_examples
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.lint import how_to_mend
from rulewright.terminal.streams import say
from rulewright.text import counted

_LOG_TAIL = 12


def run_tests(
    game: GameName,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    only: Annotated[
        list[str] | None,
        typer.Option("--only", metavar="EXAMPLE", help="Run this example alone. Repeatable."),
    ] = None,
    log: Annotated[bool, typer.Option("--log", help="Show all that each example did.")] = False,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="List what no example or random game reaches.")
    ] = False,
    games: Annotated[
        int, typer.Option("--games", metavar="N", min=0, help="Random games for --coverage.")
    ] = 20,
) -> None:
    """Run the examples of a game and its house rules."""
    rules = load_rules(game, variants, settings, players)
    results = run_examples(rules, _selected(rules, only, players))
    for result in results:
        _report(result, whole_log=log)
    failed = sum(not result.passed for result in results)
    if results:
        passed = len(results) - failed
        say(f"\n{counted(len(results), 'example')}: {passed} passed, {failed} failed.")
    else:
        say("There are no examples to run.")
    if coverage:
        _report_coverage(rules, results, games)
    if failed:
        raise typer.Exit(FAULT)


def _selected(rules: Rules, only: Sequence[str] | None, players: int | None) -> list[str]:
    examples = compiled_game(rules).program.examples
    for name in only or ():
        if name not in examples:
            hint = suggestion(name, examples, "The examples are")
            raise UsageError(f"There is no example `{name}`. {hint}")
    return [name for name in only or examples if players in (None, examples[name].players)]


def _report(result: ExampleResult, *, whole_log: bool) -> None:
    title = f": {result.title}" if result.title != result.name else ""
    say(f"{'ok  ' if result.passed else 'FAIL'}  {result.name}{title}")
    parts = [str(problem) for problem in result.problems]
    lines = [f"  {entry}" for entry in result.log if whole_log or not entry.minor]
    if lines and (whole_log or not result.passed):
        if not whole_log and len(lines) > _LOG_TAIL:
            lines[:-_LOG_TAIL] = [f"  ... (`--only {result.name} --log` shows it all)"]
        parts.append("\n".join(["What happened:", *lines]))
    if result.broken_by:
        parts.append(how_to_mend(result))
    for part in parts:
        say(indent(f"{part}\n", " " * 6))


def _report_coverage(rules: Rules, results: list[ExampleResult], games: int) -> None:
    from rulewright.interpreter.coverage import unreached

    missed = unreached(rules, results, games)
    tried = f"the examples and up to {counted(games, 'random game')}"
    say(f"\nNot reached by {tried}:" if missed else f"Everything is reached by {tried}.")
    for part in missed:
        say(f"  {part.file}:{part.line}: {part.role} {part.path}")
