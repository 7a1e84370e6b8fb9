"""What a page is told of a table. For a seat: its view, its log, its decision, and no more.

There is no count of answers or versions in it, since that would tell of others' sealed answers.
"""

import hashlib
import json
from dataclasses import dataclass, replace

from rulewright.interpreter.game import Decision, Game, compiled_game, game_state
from rulewright.interpreter.history import HistoryEntry, Replayer
from rulewright.interpreter.narrator import LogEntry, Narrator
from rulewright.interpreter.wording import capitalised
from rulewright.play.seats import ONLOOKER
from rulewright.sheets import print_sheet
from rulewright.terminal.results import verdict
from rulewright.titles import heading
from rulewright.workbench.messages import Json, Refusal
from rulewright.workbench.offers import OfferViewer
from rulewright.workbench.record import Table
from rulewright.workbench.referee import Live, live
from rulewright.workbench.scene import Scene

_LOG_TAIL = 150
FAULT_FOR_SEATS = "The rules have a fault here. The host can see it in the workbench."


@dataclass(frozen=True)
class Reader:
    """`seat` is `None` to see everything. `step` asks for a past position, counting from 0."""

    seat: int | None
    host: bool
    step: int | None = None
    whole_log: bool = False


def snapshot(table: Table, reader: Reader) -> Json:
    """Its `stamp` is a digest of the rest, so it changes only with what the reader may know."""
    current, seat = live(table), reader.seat
    game, decision, replay = current.game, None, None
    if reader.step is not None:
        game, replay = _rewound(game, seat, reader.step)
    elif seat in table.people and (asked := current.decision(seat)):
        decision = None if asked.forced and table.bots_due else asked
    scene = Scene(OfferViewer(game, seat, decision), current.notes.told_by_abilities)
    log, titles = _shown_log(game, seat), current.notes.variant_titles
    start = 0 if reader.whole_log else max(0, len(log) - _LOG_TAIL)
    found: Json = {
        "title": table.title,
        "notices": heading(game.rules)[1:],
        "seat": seat,
        "seating": table.seating,
        "ticket": table.tickets.get(seat or ONLOOKER),
        "asked": scene.view.asked,
        "decision": decision and _decision(current, decision),
        "table": scene.drawn(),
        "abilities": {row: text for row, text in current.abilities.items() if row in scene.rows},
        "log": [
            {"text": entry.text, "event": entry.event, "variant": titles.get(entry.variant or "")}
            for entry in log[start:]
        ],
        "log_start": start,
        "result": _result(game) if game.over else None,
        "replay": replay,
        "fault": table.fault and (table.fault if reader.host else FAULT_FOR_SEATS),
    }
    if reader.host:
        found["host"] = {
            "links": table.tokens,
            "waiting": [person for person in table.people if current.decision(person)],
            "secrets": _has_secrets(table, current),
            "over": table.over,
        }
    return found | {"stamp": hashlib.sha256(json.dumps(found).encode()).hexdigest()[:20]}


def cause(table: Table, reader: Reader, number: int) -> Json:
    """The rule behind an entry of the reader's own log. Only the host is shown lines of a file."""
    current = live(table)
    log = _shown_log(current.game, reader.seat)
    if number >= len(log):
        raise Refusal(404, "The log has no such entry.")
    return current.notes.cause(log[number], with_source=reader.host)


def rulebook(table: Table) -> Json:
    game = live(table).game
    return {"html": print_sheet(game.rules, "rulebook", "html", players=game.players).text}


def _shown_log(game: Game, seat: int | None) -> list[LogEntry]:
    return [entry for entry in game.log(seat) if not entry.minor]


def _decision(current: Live, decision: Decision) -> Json:
    return {
        "prompt": decision.prompt,
        "sealed": decision.sealed,
        "options": [
            {"name": name, "label": label, "about": current.notes.about(f"{decision.path}.{name}")}
            for name, label in zip(decision.options, decision.labels, strict=True)
        ],
    }


def _result(game: Game) -> Json:
    labels = {
        part.name: part.label for part in compiled_game(game.rules).graph(game.players).score_parts
    }
    parts = [(capitalised(labels[name]), values) for name, values in game.score_parts.items()]
    return {
        "verdict": verdict(game),
        "winners": game.winners,
        "parts": parts,
        "scores": game.scores,
    }


def _has_secrets(table: Table, current: Live) -> bool:
    """Whether people at one screen must take turns to look at it."""
    game = current.game
    if len(table.people) < 2 or table.tokens:
        return False
    if any(decision.sealed for decision in game.pending):
        return True
    view, log = game.view(ONLOOKER), _shown_log(game, ONLOOKER)
    return any(
        _shown_log(game, seat) != log or replace(game.view(seat), seat=ONLOOKER) != view
        for seat in table.people
    )


def _rewound(game: Game, seat: int | None, step: int) -> tuple[Game, Json]:
    """A step is each answer after which the seat's log had more to tell."""
    narrator = Narrator(seat, game.names)
    replayer = Replayer(game_state(game).start.executable, game_state(game).start.words, narrator)
    steps: list[HistoryEntry] = []
    for moment in game_state(game).history:
        told = len(narrator.entries)
        replayer.catch_up(moment)
        if not steps or not all(entry.minor for entry in narrator.entries[told:]):
            steps.append(moment)
    if game.over and steps[-1] is not game_state(game).latest:
        steps.append(game_state(game).latest)
    step, past = min(step, len(steps) - 1), game.copy()
    game_state(past).return_to(steps[step])
    return past, {"step": step, "last": len(steps) - 1}
