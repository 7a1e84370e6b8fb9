"""What the page is told of the rules that it has put together: mistakes, settings, examples."""

import hashlib
import json
from collections.abc import Iterator

from rulewright.assist.fixes import fixes_for
from rulewright.bots import strategies_of
from rulewright.dsl.diagnostics import Diagnostic, RulesError
from rulewright.dsl.graph.expressions import Op
from rulewright.dsl.graph.types import NOTHING
from rulewright.dsl.inflection import spoken
from rulewright.dsl.pipeline import as_rules_text
from rulewright.dsl.program import Program
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.interpreter.examples import ExampleResult, run_examples
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.interpreter.words.wording import capitalised
from rulewright.lint import how_to_mend, lint
from rulewright.titles import heading
from rulewright.workbench.messages import Json
from rulewright.workbench.selection import Selection
from rulewright.workbench.writing.edits import outline

_STORY_LINES = 12


def check(selection: Selection) -> Json:
    """The problems that `rulewright check` finds, and a description of the nearest rules that load.

    `ok` rules can be played. `strays` are settings that they lack, which are left out.
    """
    asked, selection = selection, selection.without_strays()
    found: Json = {"strays": [name for name in asked.settings if name not in selection.settings]}
    problems: list[Diagnostic] = []
    plainer: list[Json] = [{}, {"draft": None}, {"draft": None, "settings": {}}]
    for attempt in {repr(s := selection.model_copy(update=u)): s for u in plainer}.values():
        try:
            rules, wanted = attempt.load(), selection.players
            counts = [wanted] if wanted and wanted in rules.players else rules.players
            description = _described(rules, counts[0])
        except RulesError as error:
            problems = problems or list(error.diagnostics)
        else:
            is_ok, problems = not problems, problems or list(lint(rules, counts))
            examples = compiled_game(rules).program.examples.values()
            in_examples = {str(problem.span) for each in examples for problem in each.problems}
            errors = {str(problem.span) for problem in problems if problem.severity == "error"}
            found |= {"ok": is_ok and errors <= in_examples, "rules": description}
            break
    return {"ok": False, "rules": None, **found, "problems": [*map(as_problem, problems)]}


def examples(selection: Selection) -> Json:
    return {"examples": [*map(_example, run_examples(selection.load()))]}


def edition_of(rules: Rules) -> str:
    """It differs if any text, variant or setting does."""
    compiled = compiled_game(rules)
    parts = [compiled.archive.texts, compiled.settings, rules.variants]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


def as_problem(diagnostic: Diagnostic) -> Json:
    return {
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        **place_of(diagnostic.span),
        "excerpt": diagnostic.span.source_line.strip(),
        "related": [{"label": label, **place_of(at)} for label, at in diagnostic.related],
        "fixes": [
            {"title": fix.title, "text": fix.text, **place_of(fix.span)}
            for fix in fixes_for(diagnostic)
        ],
    }


def place_of(span: Span) -> Json:
    """As far as the end of its first line."""
    end = span.end_column if span.end_line == span.line else len(span.source_line) + 1
    return {"file": span.source.name, "line": span.line, "column": span.column, "end": end}


def _example(result: ExampleResult) -> Json:
    story = [] if result.passed else [str(entry) for entry in result.log if not entry.minor]
    return {
        "name": result.name,
        "title": result.title,
        "passed": result.passed,
        "problems": [*map(str, result.problems)],
        "faults": [*map(as_problem, result.problems)],
        "story": ["…"] * (len(story) > _STORY_LINES) + story[-_STORY_LINES:],
        "broken_by": result.broken_by,
        "advice": how_to_mend(result).replace("\n", " ") if result.broken_by else "",
    }


def _described(rules: Rules, players: int) -> Json:
    title, *notices = heading(rules)
    graph, strategies = compiled_game(rules).graph(players), strategies_of(rules).values()
    return {
        "title": title,
        "edition": edition_of(rules),
        "notices": notices,
        "counts": rules.players,
        "players": players,
        "seats": graph.seats,
        "automas": {str(seat): name for seat, name in graph.automas.items()},
        "strategies": [(each.name, each.title) for each in strategies if not each.problems],
        "settings": [*_settings(rules, players)],
        "cells": [*_cells(compiled_game(rules).program)],
        "together": bool(graph.together),
        "outline": outline(rules, players),
    }


def _cells(program: Program) -> Iterator[Json]:
    """The plain numbers in the tables of pieces, by the names that `tune` takes."""
    for name, row in program.rows.items():
        for path, value in {**row.values, "copies": row.copies}.items():
            if value.op is Op.CONST and value.type.base == "number" and value.value != NOTHING:
                column = path.rpartition(".")[2]
                label = f"{capitalised(row.noun.label)}: {spoken(column)}"
                about = {"label": label, "kind": row.kind.name, "value": str(value.value)}
                yield {"name": f"{name}.{column}", **about}


def _settings(rules: Rules, players: int) -> Iterator[Json]:
    compiled = compiled_game(rules)
    program, values = compiled.program, rules.settings(players)
    for setting in compiled.ruleset.each(tree.Setting):
        type_ = program.settings[setting.name].type
        choices = [(choice.name, choice.label) for choice in program.choices.get(type_.of, ())]
        if type_.base == "yes/no":
            choices = [("yes", "yes"), ("no", "no")]
        yield {
            "name": setting.name,
            "label": capitalised(setting.label or spoken(setting.name)),
            "value": as_rules_text(values[setting.name]),
            "choices": [] if type_.many else choices,
        }
