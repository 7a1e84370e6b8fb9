"""What a page is told of a table. For a seat: its view, its log, its decision, and no more.

There is no count of answers or versions in it, since that would tell of others' sealed answers.
"""

import hashlib
import json
from dataclasses import dataclass

from rulewright.dsl.graph.model import STATUS
from rulewright.interpreter.game import Decision, Game, compiled_game, game_state
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.narrator import LogEntry
from rulewright.interpreter.options import Offer
from rulewright.play.commentary import Commentator
from rulewright.play.outcome import criteria, is_draw, score_parts, verdict
from rulewright.play.seats import ONLOOKER
from rulewright.titles import heading
from rulewright.workbench.messages import Json, Refusal
from rulewright.workbench.table.game_cache import CachedGame, game_at
from rulewright.workbench.table.scene.offers import Eyes
from rulewright.workbench.table.scene.pieces import present
from rulewright.workbench.table.scene.question import Previews, options_of
from rulewright.workbench.table.scene.table import Scene
from rulewright.workbench.table.stored_table import StoredTable

_LOG_TAIL = 150
_MOMENTS_AT_ONCE = 3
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
    game, state = current.game, game_state(current.game)
    told, machine, decision, replay = current.commentator(seat), state.machine, None, None
    if reader.step is not None:
        told, machine, replay = _rewound(current, seat, reader.step)
    elif seat in current.people and (asked := current.decision_of(seat)):
        decision = None if asked.forced and table.bots_due else asked
    eyes = Eyes(machine, seat, game.names, _offer(game, decision))
    scene = Scene(eyes, current.guide, told.recent, state.tracer().rolls)
    start = 0 if reader.whole_log else max(0, len(told.entries) - _LOG_TAIL)
    own = [choice for choice in told.recent.choices if choice.seat == seat and choice.words]
    is_sealed = bool(own) and own[-1].node is machine.node and not decision and not replay
    found: Json = {
        "title": table.title,
        "notices": heading(game.rules)[1:],
        "edition": current.edition,
        "seat": seat,
        "seating": table.seating,
        "ticket": table.tickets.get(seat or ONLOOKER),
        "asked": eyes.asked(),
        "table": scene.drawn(),
        "decision": decision and _decision(current, decision, scene),
        "chosen": [choice.words for choice in own if choice.words != "Nothing"] if decision else [],
        "sealed": [c.words for c in own if c.node is machine.node] if is_sealed else None,
        "log": [_line(current, told, number) for number in range(start, len(told.entries))],
        "log_start": start,
        "result": _result(current) if machine.memory[STATUS] else None,
        "replay": replay,
        "fault": table.fault and (table.fault if reader.host else FAULT_FOR_SEATS),
    }
    if reader.host:
        found["host"] = {
            "links": table.tokens,
            "waiting": [person for person in current.people if current.decision_of(person)],
            "secrets": len(current.people) > 1 and not table.tokens and current.has_secrets(),
            "over": table.over,
            "game": compiled_game(game.rules).game,
        }
    return found | {"stamp": hashlib.sha256(json.dumps(found).encode()).hexdigest()[:20]}


def moments(table: StoredTable, reader: Reader, first: int) -> Json:
    """The table as it stood at a few lines of the log: the oldest kept since `first`."""
    current = game_at(table)
    state, kept = game_state(current.game), current.commentator(reader.seat).moments
    executable, rolls, found = state.start.executable, state.tracer().rolls, []
    for number in sorted(n for n in kept if n >= first)[:_MOMENTS_AT_ONCE]:
        memory, recent, lingers = kept[number]
        machine = Machine(executable, memory[: executable.graph.layout.size])
        scene = Scene(Eyes(machine, reader.seat, current.game.names), current.guide, recent, rolls)
        found.append({"entry": number, "table": scene.drawn(with_box=False), "lingers": lingers})
    return {"moments": found}


def previews(table: StoredTable, reader: Reader) -> Json:
    """With the ticket of the decision that they are for."""
    current = game_at(table)
    game, found = current.game, {}
    if reader.seat in current.people and (offer := _offer(game, current.decision_of(reader.seat))):
        found = Previews(game_state(game).tracer(), offer, game.names, current.guide).by_option()
    return {"ticket": table.tickets.get(reader.seat or ONLOOKER), "previews": found}


def cause(table: StoredTable, reader: Reader, number: int | None) -> Json:
    """The rule behind an entry of the reader's own log, or with no number, behind its decision.

    Only the host is shown lines of a file.
    """
    current = game_at(table)
    log, decision = current.commentator(reader.seat).entries, current.decision_of(reader.seat)
    if number is None and decision:
        rule = decision.reasons[0]
        entry = LogEntry("", "choice", rule.rule, rule.file, rule.line, rule.variant)
    elif number is not None and number < len(log):
        entry = log[number]
    else:
        raise Refusal(404, "The log has no such entry.")
    return current.guide.cause(entry, with_source=reader.host)


def lore(table: StoredTable) -> Json:
    return game_at(table).guide.lore


def picture(table: StoredTable, name: str) -> Json:
    return game_at(table).guide.picture(name)


def rulebook(table: StoredTable) -> Json:
    return {"html": game_at(table).guide.rulebook}


def _offer(game: Game, decision: Decision | None) -> Offer | None:
    return next(
        (o for o in game_state(game).offers if decision and o.seat == decision.player), None
    )


def _decision(current: CachedGame, decision: Decision, scene: Scene) -> Json:
    """An answer that comes at once would tell another person that there was no other."""
    return {
        "prompt": decision.prompt,
        "sealed": decision.sealed,
        "options": list(options_of(decision, scene.pieces)),
        "passable": len(decision.options) == 1 and len(current.people) == 1,
    }


def _line(current: CachedGame, told: Commentator, number: int) -> Json:
    entry, scores = told.entries[number], told.scoreboards.get(number)
    variant = current.guide.variant_titles.get(entry.variant or "")
    more = present(variant=variant, scores=scores and scores._asdict())
    return {"text": entry.text, "event": entry.event} | more


def _result(current: CachedGame) -> Json:
    game, words = current.game, current.guide.criteria
    keys = criteria(game) if game.finished and words else []
    return {
        "verdict": verdict(game),
        "winners": [] if is_draw(game) else game.winners,
        "parts": score_parts(game),
        "scores": game.scores,
        "criteria": [key._asdict() | {"words": w} for key, w in zip(keys, words, strict=False)],
    }


def _rewound(current: CachedGame, seat: int | None, step: int) -> tuple[Commentator, Machine, Json]:
    """A step is each answer after which the seat's log had more to tell."""
    ends = current.commentator(seat).ends
    steps = [at for at, end in enumerate(ends) if not at or end > ends[at - 1]]
    if current.game.over and steps[-1] != len(ends) - 1:
        steps.append(len(ends) - 1)
    step = min(step, len(steps) - 1)
    past = current.commentary(seat).after(steps[step] + 1)
    return past.narrator, past.machine, {"step": step, "last": len(steps) - 1}
