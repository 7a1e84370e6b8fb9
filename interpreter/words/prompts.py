"""A decision in words: its prompt and the labels of its options."""

from collections import Counter
from copy import copy
from dataclasses import replace

from rulewright.dsl import limits, verbs
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph.control import reached
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import NOTHING, NUMBER, TEXT
from rulewright.dsl.inflection import indefinite, plural_of, spoken
from rulewright.interpreter.evaluation.evaluator import Fragments
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.options import Offer
from rulewright.interpreter.tabletop import WORK
from rulewright.interpreter.words.wording import WITHHELD, Wording, capitalised, too_much_text


def wording_for(machine: Machine, seat: int | None, names: tuple[str, ...]) -> Wording:
    wording = Wording(machine.table, machine.memory, seat)
    wording.seats = names
    return wording


def shown_text(machine: Machine, text: Expr, wording: Wording) -> str:
    """Text never changes a game, so a fault in it is shown in its place instead of raised.

    Only too much of it is refused. It counts from the machine's last answer, `prompt` or `labels`.
    """
    wording = copy(wording)
    wording.pointing = True
    try:
        shown = wording.text(_fragments(machine, text, wording.seat))
    except RulesError as error:
        problem = error.diagnostics[0]
        if problem.code == "too-much-text":
            raise RulesError([replace(problem, span=text.span)]) from None
        shown = f"[{problem.span}: {problem.message}]"
    machine.text_written += len(shown) + machine.memory[WORK]
    if machine.text_written > limits.TEXT:
        raise too_much_text(text.span)
    return shown


def _fragments(machine: Machine, text: Expr, seat: int | None) -> Fragments:
    """A value is withheld if it rests on a state that was public when the text was written."""
    graph = machine.table.graph
    if not graph.made_secret or text.op not in (Op.TEXT, Op.IF):
        return list(machine.value(text))
    if text.op is Op.IF:
        return _fragments(machine, text.args[1 if machine.value(text.args[0]) else 2], seat)
    hidden = {name for name, aware in graph.made_secret.items() if text.span.variant not in aware}
    fragments: Fragments = []
    for part in text.args:
        value, audience = machine.watched_value(part)
        if not machine.table.includes(audience, seat) and _reads(machine, part, hidden):
            fragments.append((NUMBER, WITHHELD))
        else:
            fragments += value if part.type == TEXT else [(part.type, value)]
    return fragments


def _reads(machine: Machine, expr: Expr, states: set[str]) -> bool:
    functions = machine.table.graph.functions
    return any(part.name in states for part in reached(expr, functions) if part.op is Op.READ)


def role_of(offer: Offer) -> str:
    """A decision's name, if it means something to a player: `victim`, or `bid` for a number."""
    name = spoken(offer.compiled.question.name)
    is_amount = offer.compiled.element == NUMBER and verbs.is_noun(name)
    return name if is_amount or name in verbs.ROLES else ""


def topic(machine: Machine, offer: Offer, *, denied: bool = False) -> str:
    """What is chosen: `a card`, `cards` or `no card`."""
    question, type_ = offer.compiled.question, offer.compiled.element
    many = ""
    if role := role_of(offer):
        one = role
    elif type_.base == "piece":
        kind = machine.table.graph.kinds[type_.of]
        one, many = kind.label, kind.plural
    elif type_.base == "choice":
        one = "option" if "." in type_.of else spoken(type_.of).lower()
    else:
        one = {"name": "type", "yes/no": "answer"}.get(type_.base, type_.base)
    if denied:
        return "nothing" if one == "option" else f"no {one}"
    return many or plural_of(one) if question.most else indefinite(one)


def prompt(machine: Machine, offer: Offer, wording: Wording) -> str:
    compiled, question = offer.compiled, offer.compiled.question
    machine.face(offer)
    machine.text_written = 0
    text = f"Choose {topic(machine, offer)}."
    if question.prompt:
        text = capitalised(shown_text(machine, question.prompt, wording))
    if question.most and question.least:
        least, most = machine.value(question.least), machine.value(question.most)
        picks = wording.words(question.target.type, compiled.picks(machine.memory), bare=True)
        text += f" ({most if least == most else f'{least} to {most}'} in all; so far: {picks})"
    return text


def option_label(
    machine: Machine, offer: Offer, index: int, wording: Wording, *, shared: bool = False
) -> str:
    """The author's label. If `shared` with another seat, it is empty when it holds a secret."""
    question = offer.compiled.question
    assert question.label
    machine.face(offer)
    at = machine.executable.evaluator.temporary(question.label_item)
    value = machine.memory[at] = offer.groups[index][0]
    if shared and offer.compiled.of_pieces and machine.table.is_secret_pick(machine.memory, value):
        parts = question.label.walk()
        if any(part.op is Op.TEMPORARY and part.value == question.label_item for part in parts):
            return ""
    try:
        _, audience = machine.watched_value(question.label)
    except RulesError:
        audience = machine.table.everyone
    if shared and not machine.table.includes(audience, wording.seat):
        return ""
    return shown_text(machine, question.label, wording)


def labels(machine: Machine, offer: Offer, wording: Wording) -> tuple[str, ...]:
    compiled, values = offer.compiled, [group[0] for group in offer.groups]
    found, machine.text_written = [], 0
    for index, value in enumerate(values):
        if value == NOTHING:
            declined = compiled.question.declined_label
            found.append(shown_text(machine, declined, wording) if declined else offer.names[index])
        elif compiled.question.label:
            found.append(option_label(machine, offer, index, wording))
        else:
            found.append(wording.words(compiled.element, value, bare=True))
    if compiled.of_pieces and not compiled.question.label:
        _add_details(wording, values, found)
    return tuple(map(capitalised, found))


def _add_details(wording: Wording, pieces: list[int], found: list[str]) -> None:
    """Say whose each piece is and where, if they differ in that, and tell look-alikes apart."""
    table, m, uses = wording.table, wording.m, Counter(found)
    real = [piece for piece in pieces if piece != NOTHING]
    owners, places = ({m[of + piece] for piece in real} for of in (table.owners, table.places))
    for index, piece in enumerate(real):
        details = [words for _, _, words in wording.clues_to(piece)]
        if (
            len(owners) > 1
            and piece not in table.teams
            and (owner := m[table.owners + piece]) != NOTHING
        ):
            details.append(f"{wording.player(owner)}'s")
        if len(places) > 1:
            details.append(f"in {wording.zone(table.zone_of(m, piece))}")
        for state in table.members(table.kinds[piece].name, "state"):
            visible = table.sees_state(m, state, piece, wording.seat)
            if uses[found[index]] > 1 and visible and not state.quiet:
                value = wording.words(state.type, table.read(m, state, piece))
                details.append(f"{state.label} {value}")
        found[index] += f" ({', '.join(details)})" if details else ""


def is_forced(machine: Machine, offer: Offer) -> bool:
    """Whether every seat can tell that there is only one option. Only a `Tracer` can be sure."""
    if len(offer.names) > 1:
        return False
    machine.face(offer)
    table, m = machine.table, machine.memory
    values, audience = machine.watched_value(offer.compiled.question.options)
    if offer.compiled.of_pieces and len(values) > 1:
        for piece in values:
            audience &= m[table.seen + piece]
    return table.includes(audience, 0)
