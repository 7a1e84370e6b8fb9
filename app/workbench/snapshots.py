"""What a page is told of a table. For a seat: its view, its log, its decision, and no more.

There is no count of answers or versions in it, since that would tell of others' sealed answers.
"""

import hashlib
import json
from dataclasses import dataclass

from rulewright.interpreter.game import Decision, Game, game_state
from rulewright.interpreter.history import HistoryEntry, Replayer
from rulewright.interpreter.narrator import Narrator
from rulewright.play.game_in_progress import shown_log
from rulewright.play.outcome import is_draw, score_parts, verdict
from rulewright.play.seats import ONLOOKER
from rulewright.sheets import print_sheet
from rulewright.titles import heading
from rulewright.workbench.messages import Json, Refusal
from rulewright.workbench.offers import OfferViewer
from rulewright.workbench.referee import CachedGame, game_at
from rulewright.workbench.scene import Scene
from rulewright.workbench.stored_table import StoredTable

_LOG_TAIL = 150
FAULT_FOR_SEATS = "The rules have a fault here. The host can see it in the workbench."


@dataclass(frozen=True)
class Reader:
    """`seat` is `None` to see everything. `step` asks for a past position, counting from 0."""

    seat: int | None
    host: bool
    step: int | None = None
    whole_log: bool = False


def snapshot(table: StoredTable, reader: Reader) -> Json:
    """Its `stamp` is a digest of the rest, so it changes only with what the reader may know."""
    current, seat = game_at(table), reader.seat
    game, notes, decision, replay = current.game, current.notes, None, None
    if reader.step is not None:
        game, replay = _rewound(game, seat, reader.step)
    elif seat in current.people and (asked := current.decision_of(seat)):
        decision = None if asked.forced and table.bots_due else asked
    scene = Scene(OfferViewer(game, seat, decision), notes.told_by_abilities)
    log, titles = shown_log(game, seat), notes.variant_titles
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
        "abilities": {row: text for row, text in notes.abilities.items() if row in scene.rows},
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
            "waiting": [person for person in current.people if current.decision_of(person)],
            "secrets": len(current.people) > 1 and not table.tokens and current.has_secrets(),
            "over": table.over,
        }
    return found | {"stamp": hashlib.sha256(json.dumps(found).encode()).hexdigest()[:20]}


def cause(table: StoredTable, reader: Reader, number: int) -> Json:
    """The rule behind an entry of the reader's own log. Only the host is shown lines of a file."""
    current = game_at(table)
    log = shown_log(current.game, reader.seat)
    if number >= len(log):
        raise Refusal(404, "The log has no such entry.")
    return current.notes.cause(log[number], with_source=reader.host)


def rulebook(table: StoredTable) -> Json:
    game = game_at(table).game
    return {"html": print_sheet(game.rules, "rulebook", "html", players=game.players).text}


def _decision(current: CachedGame, decision: Decision) -> Json:
    return {
        "prompt": decision.prompt,
        "sealed": decision.sealed,
        "options": [
            {"name": name, "label": label, "about": current.notes.about(f"{decision.path}.{name}")}
            for name, label in zip(decision.options, decision.labels, strict=True)
        ],
    }


def _result(game: Game) -> Json:
    return {
        "verdict": verdict(game),
        "winners": [] if is_draw(game) else game.winners,
        "parts": score_parts(game),
        "scores": game.scores,
    }


def _rewound(game: Game, seat: int | None, step: int) -> tuple[Game, Json]:
    """A step is each answer after which the seat's log had more to tell."""
    state, narrator = game_state(game), Narrator(seat, game.names)
    replayer = Replayer(state.start.executable, state.start.words, narrator)
    steps: list[HistoryEntry] = []
    for played in state.history:
        told = len(narrator.entries)
        replayer.catch_up(played)
        if not steps or not all(entry.minor for entry in narrator.entries[told:]):
            steps.append(played)
    if game.over and steps[-1] is not state.latest:
        steps.append(state.latest)
    step, past = min(step, len(steps) - 1), game.copy()
    game_state(past).return_to(steps[step])
    return past, {"step": step, "last": len(steps) - 1}
