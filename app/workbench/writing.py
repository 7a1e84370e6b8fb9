"""What Write and Print ask of a worker: the catalogue, checking, examples and sheets."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path

from rulewright.api import require_players
from rulewright.bots import strategies_of
from rulewright.catalogue import catalogue
from rulewright.dsl.diagnostics import Diagnostic, RulesError
from rulewright.dsl.inflection import spoken
from rulewright.dsl.pipeline import as_rules_text
from rulewright.dsl.syntax import tree
from rulewright.interpreter.examples import run_examples
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.interpreter.wording import capitalised
from rulewright.sheets import print_sheet
from rulewright.titles import heading
from rulewright.workbench.edits import outline
from rulewright.workbench.folder import Folder
from rulewright.workbench.messages import Json, Message, Refusal
from rulewright.workbench.selection import Selection, header_of

_catalogue = cache(catalogue)


class Order(Message):
    selection: Selection
    sheet: str
    format: str
    paper: str = "a4"


def shelf(folder: Folder) -> Json:
    """Every game and variant on offer. `game` is the one at the bottom of what each builds on."""
    listings = [{**asdict(listing), "own": False} for listing in _catalogue()]
    files, headers = folder.rules_files(), {}
    for file in files:
        with suppress(Refusal):
            headers[file] = header_of(folder.read(file)["text"])
    bases = {listing["name"]: listing["base"] for listing in listings}
    for file, (_, _, _, base) in headers.items():
        beside = Path(file).parent / f"{base.removesuffix('.rules')}.rules"
        bases[file] = beside.as_posix() if beside.as_posix() in headers.keys() - {file} else base
    for file, (sort, _, title, _) in headers.items():
        game = file
        for _ in bases:
            game = bases.get(game) or game
        if sort:
            listing = {"name": file, "title": title, "game": game, "base": bases[file] or None}
            listings.append({**listing, "summary": file, "own": True})
    return {"listings": listings, "files": files}


def check(selection: Selection) -> Json:
    """The problems, and a description of the nearest rules that have none."""
    problems: list[Diagnostic] = []
    plainer: list[Json] = [{}, {"draft": None}, {"draft": None, "settings": {}}]
    for attempt in {repr(s := selection.model_copy(update=u)): s for u in plainer}.values():
        try:
            rules = attempt.load()
            wanted = selection.players
            players = wanted if wanted and wanted in rules.players else rules.players[0]
            description = _described(rules, players)
        except RulesError as error:
            problems = problems or list(error.diagnostics)
        else:
            listed = [*map(_problem, problems or rules.warnings)]
            return {"ok": not problems, "problems": listed, "rules": description}
    return {"ok": False, "problems": [*map(_problem, problems)], "rules": None}


def examples(selection: Selection) -> Json:
    return {
        "examples": [
            {"name": found.name, "passed": found.passed, "problems": [*map(str, found.problems)]}
            for found in run_examples(selection.load())
        ]
    }


def sheet(order: Order) -> tuple[bytes, str]:
    """The file, and a name for it."""
    rules, players = seated(order.selection), order.selection.players
    try:
        made = print_sheet(rules, order.sheet, order.format, players=players, paper=order.paper)
    except ValueError as error:
        raise Refusal(422, str(error)) from None
    return made.data, f"{(rules.name, *rules.variants)[-1]}-{order.sheet}.{order.format}"


def seated(selection: Selection) -> Rules:
    """The rules, if they are for the selection's number of players."""
    rules = selection.load()
    if selection.players is not None:
        require_players(rules, selection.players)
    return rules


def _described(rules: Rules, players: int) -> Json:
    title, *notices = heading(rules)
    graph, strategies = compiled_game(rules).graph(players), strategies_of(rules).values()
    return {
        "title": title,
        "notices": notices,
        "counts": rules.players,
        "players": players,
        "seats": graph.seats,
        "automas": {str(seat): name for seat, name in graph.automas.items()},
        "strategies": [(each.name, each.title) for each in strategies if not each.problems],
        "settings": [*_settings(rules, players)],
        "outline": outline(rules, players),
    }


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


def _problem(diagnostic: Diagnostic) -> Json:
    span = diagnostic.span
    return {
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        "file": diagnostic.file,
        "line": span.line,
        "column": span.column,
        "end": span.end_column if span.end_line == span.line else len(span.source_line) + 1,
        "excerpt": span.source_line.strip(),
        "related": [
            {"label": label, "file": at.source.name, "line": at.line}
            for label, at in diagnostic.related
        ],
    }
