"""Defines and rules, by the author's phrase if there is one and else by their names."""

import re
from collections.abc import Sequence

from rulewright.codegen.english import labels, names, nouns
from rulewright.codegen.english.labels import Values
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Count,
    Entity,
    Figure,
    Phrase,
    Thing,
    Words,
    clause,
    joined,
    noun,
    order,
    words,
)
from rulewright.codegen.english.punctuation import capitalised, in_mid_sentence, quoted
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import built_in, is_use, key_of, operands
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

Callee = typed.Define | typed.Routine
_LONGEST_INLINED = 12  # nodes


def values_of(voice: Voice, callee: Callee, given: Sequence[typed.Expression]) -> Values:
    return {
        local.name: _value(voice, local, node)
        for local, node in zip(callee.inputs, given, strict=True)
    }


def _value(voice: Voice, parameter: Local, node: typed.Expression) -> Phrase:
    """A `hand` is given `your hand`, but `cards` are given `the cards in your hand`."""
    value = voice.thing(node)
    if node.type.many:
        is_listed = isinstance(node, typed.ListOf) or value.plural
        is_whole = is_listed or not nouns.is_plural(spoken(parameter.name))
        return value if is_whole else voice.items(node)
    is_amount = node.type == NUMBER and not isinstance(value, Figure | Count)
    return words(value, abstract=True, loose=value.loose) if is_amount else value


def inlined(voice: Voice, define: typed.Define, values: Values) -> Voice | None:
    """The voice for its formula, if that is short and the define has no words of its own."""
    if define.modifiers or define.value is None:
        return None
    is_yours = owner_meant(define) and voice.people.get((values[define.inputs[0].name], "owner"))
    if (define.label or define.notes) and is_yours is not YOU:
        return None
    if define.name == "score" or not _is_brief(define.value):
        return None
    for local in define.inputs:
        voice = voice.knowing(local.code, values[local.name])
    return voice


def _is_brief(formula: typed.Expression) -> bool:
    """With the formulas inside it that have no words either, which would be said there too."""
    parts = list(tree.walk(formula))
    if len(parts) > _LONGEST_INLINED:
        return False
    for part in parts:
        for used in typed.uses(part):
            if isinstance(used, typed.Define) and used.value and not (used.label or used.notes):
                parts += tree.walk(used.value)
        if len(parts) > 2 * _LONGEST_INLINED:
            return False
    return True


def owner_meant(define: typed.Define) -> bool:
    """Whether it is just another word for the owner of a piece."""
    value = define.value
    if not (isinstance(value, typed.Field) and len(define.inputs) == 1) or define.modifiers:
        return False
    return built_in(value) == "owner" and is_use(value.subject, define.inputs[0].code)


def term(voice: Voice, define: typed.Define, values: Values) -> Phrase:
    """A noun phrase, or for a yes/no the claim that it holds."""
    label = _label(voice, define)
    unsaid = [
        f"{spoken(x.name)} {{{x.name}}}"
        for x in define.inputs
        if x.code.type == NUMBER
        and not _is_just_a_name(values[x.name])
        and f"{{{x.name}}}" not in label
    ]
    label += f" (with {', '.join(unsaid)})" * bool(unsaid)
    if define.type == YES_NO:
        is_name = "{" not in label and len(label.split(" ")) < 3
        return names.flag(label, None) if is_name else labels.as_claim(label, values)
    is_tally = label.startswith("the number of ") or operands(define.value, "count")
    counted = labels.as_noun(label.removeprefix("the number of "), values)
    if define.type == NUMBER and is_tally and isinstance(counted, Thing) and counted.plural:
        return Count(counted, abstract=True)
    sort = voice.noun(define.type)
    said = labels.as_noun(label, values).but(person=sort.person, abstract=sort.abstract)
    head, _, remark = label.partition(", ")
    if remark and define.type.many and head == f"the {sort.many}":
        return sort.several().but(after=(",", *labels.filled(labels.tokens(remark), values), ","))
    if isinstance(said, Words) and nouns.is_plural(label.partition(",")[0].removeprefix("all ")):
        return said.but(plural=True)
    return said.but(team=sort.team)


def _is_just_a_name(value: Phrase) -> bool:
    return isinstance(
        value.parts[0] if isinstance(value, Words) and not value.parts[1:] else value, Entity
    )


def _label(voice: Voice, define: typed.Define) -> str:
    """The author's phrase, or one made from the names of the define and its parameters."""
    if define.label and ("{" in define.label or not define.inputs):
        return voice.figures.prose(define.label)
    name, inputs = in_mid_sentence(define.label or spoken(define.name)), define.inputs
    last = name.split(" ")[-1]
    if define.type == YES_NO and inputs:
        verb, rest = verbs.predicate(name)
        verb = verb if verb in verbs.MODALS else verbs.third_person(verb)
        takes_object = last in verbs.PREPOSITIONS or verbs.is_verb(last) or not rest
        objects = _objects(inputs[1:], "" if takes_object else "for ")
        return f"{{{inputs[0].name}}} {verb} {rest}{objects}"
    if define.type != YES_NO and verbs.is_adjective(last):
        sort = voice.noun(define.type)
        name = f"{name} {sort.many if define.type.many else sort.one}"
    if last in verbs.PREPOSITIONS or define.type == YES_NO:
        return name + _objects(inputs, "")
    owners = [x for x in inputs if x.code.type == PLAYER or not inputs[1:]]
    if owners and owners[0].code.type.base in ("player", "piece") and not owners[0].code.type.many:
        rest_ = [local for local in inputs if local is not owners[0]]
        return f"{{{owners[0].name}}}'s {name}{_objects(rest_, 'for ')}"
    return nouns.definite(name) + _objects(inputs, "for ")


def _objects(inputs: Sequence[Local], joint: str) -> str:
    return f" {joint}{series([f'{{{local.name}}}' for local in inputs])}" if inputs else ""


def deed(voice: Voice, routine: typed.Routine, values: Values, *, brief: bool = False) -> Clause:
    """An order to carry out a rule.

    If `brief`, it leaves out what follows a comma, unless that has a value which the voice needs.
    """
    if routine.name in voice.program.declared["reaction"]:
        player, answer = values.values()
        return order(player, "answer", "with", answer, "(", quoted(title_of(voice, routine)), ")")
    label = voice.figures.prose(routine.label or "take a turn" * (routine.name == "turn"))
    has_values = "{" in label
    label = re.sub(r"^(\w+) an? \w+, which is (?:\{\w+\}'s )?", r"\1 ", label)
    if brief:
        label, _, more = label.partition(", ")
        needed = (x.name for x in routine.inputs if key_of(x.code) in voice.needs)
        is_needed = any(f"{{{name}}}" in more and values[name] is not YOU for name in needed)
        label += f" {more}" * (is_needed and more.split(" ")[0] in verbs.PREPOSITIONS)
    if routine.role == "event" and ("{" not in label or label.startswith("the ")):
        ability = noun(f"{event_name(routine)} ability", owner=values[routine.inputs[0].name])
        return order(voice.actor, "use", labels.as_noun(label, values) if "{" in label else ability)
    said = labels.tokens(label or spoken(routine.name))
    if said[0] in ("have", "let", "make") and said[2:] and _is_bidden(said, values):
        said = [said[1], *["may"] * (not brief and _can_be_declined(routine)), *said[2:]]
    if said[0] == "give" and said[-2:-1] == ["to"] and values.get(said[-1][1:-1]) is YOU:
        return order(YOU, "take", *labels.filled(said[1:-2], values))
    if said[0] in ("a", "an") and label:
        return order(None, "resolve", *labels.filled(said, values))
    if said[1:] and (subject := values.get(said[0][1:-1])):
        if said[1] in verbs.PREPOSITIONS:
            return Clause(None, "", labels.filled(said, values))
        return labels.predicated(subject, said[1:], values).but(order=True)
    unnamed = [value for name, value in values.items() if f"{{{name}}}" not in label]
    doer = next((x for x in unnamed if x is YOU or (x.person and not x.plural)), None)
    doer = YOU if YOU in unnamed and label else doer
    rest = [] if has_values else [value for value in unnamed if value is not doer]
    is_a_result = not label and said in (["lose"], ["win"])  # "you lose" would be of the game
    if not is_a_result and (verbs.is_verb(said[0]) or (said[0].islower() and label)):
        parts = labels.filled(said[1:], values)
        figures = {x.name: values[x.name] for x in routine.inputs if x.code.type == NUMBER}
        figures = {name: n for name, n in figures.items() if n in rest and rest[1:]}
        rest = [value for value in rest if value not in figures.values()]
        parts += ("for" * bool(parts), joined("and", *rest)) if rest else ()
        given = [words(n, "as the", spoken(x)) for x, n in figures.items() if n is not labels.SOME]
        parts += (", with", joined("and", *given)) if given else ()
        return order(doer, said[0].lower(), *parts)
    about = ("for", joined("and", *unnamed)) if unnamed else ()
    return order(None, "carry", "out", quoted(title_of(voice, routine)), *about)


def called(routine: typed.Routine, local: Local) -> str:
    """A value's name, or the phrase's own word for it: "use a cannon, which is {gun}"."""
    found = re.search(rf"an? (\w+), which is (?:\S+ )?\{{{local.name}\}}", routine.label or "")
    is_amount = re.search(rf"\{{{local.name}\}} [a-z]", routine.label or "")
    return (
        found[1] if found else "amount" if local.code.type == NUMBER and is_amount else local.name
    )


def is_an_amount(local: Local, label: str | None) -> bool:
    """Whether a noun follows it, as in "gain {amount} doubloons"."""
    return bool(re.search(rf"\{{{local.name}\}} [a-z]{{4}}", label or ""))


def _is_bidden(said: list[str], values: Values) -> bool:
    """`make {player} pay`, but not `make {player} the leader`."""
    return said[1][1:-1] in values and (said[0] != "make" or verbs.is_verb(said[2]))


def _can_be_declined(routine: typed.Routine) -> bool:
    first = next((node for node in tree.walk(routine) if isinstance(node, typed.Decision)), None)
    options = first.options if isinstance(first, typed.Menu) else []
    acts = ([node for node in option.body if not isinstance(node, tree.Note)] for option in options)
    is_idle = (all(isinstance(n, typed.Do) and not n.routine for n in body) for body in acts)
    return getattr(first, "may", False) or any(is_idle)


def outcome(voice: Voice, routine: typed.Routine, values: Values) -> Phrase:
    """What a rule gives, or for a yes/no the claim that it gives yes."""
    is_claim = routine.output is not None and routine.output.type == YES_NO
    if routine.role == "ability":
        routine = voice.program.routines[routine.name.partition(".")[2]]
    if routine.result_label:
        return (labels.as_claim if is_claim else labels.as_noun)(routine.result_label, values)
    return (
        clause(words("this", abstract=True), "succeed")
        if is_claim
        else noun("result", abstract=True)
    )


def event_name(event: tree.Declaration) -> str:
    if found := re.fullmatch(r"the (.+) ability of \{\w+\}", event.label or ""):
        return found[1]
    plain = event.label and "{" not in event.label
    return in_mid_sentence(names.label_of(event) if plain else spoken(event.name))


def title_of(voice: Voice, declaration: tree.Declaration) -> str:
    """A heading. In a phrase, a value stands as `a ship`. A figure cannot, so the name serves."""
    name = spoken(declaration.name.rpartition(".")[2])
    label = voice.figures.prose(declaration.label or ("set-up" if name == "setup" else name))
    if declaration.name == "turn" and ("{" in label or label in ("turn", "take a turn")):
        return "A turn"
    inputs = declaration.inputs if isinstance(declaration, Callee) else []
    if isinstance(declaration, typed.Routine) and "{" in label:
        label = _as_command(label.partition(", ")[0], inputs)
    values: dict[str, Phrase] = {}
    for local in inputs:
        if local.code.type.base in ("number", "yes/no") and f"{{{local.name}}}" in label:
            return capitalised(name)
        thing = names.named(voice, local.name, local.code.type)
        is_reader = local.code.type == PLAYER and f"{{{local.name}}}'s" in label and not inputs[1:]
        values[local.name] = YOU if is_reader else thing.but(determiner="" if thing.plural else "a")
    return capitalised(text_of(words(*labels.filled(labels.tokens(label), values))))


def _as_command(label: str, inputs: Sequence[Local]) -> str:
    """Without its actor or amount: `{player} gains {amount} coins` becomes `gain coins`."""
    types = {local.name: local.code.type for local in inputs}
    if bidden := re.fullmatch(r"(?:let|have) \{\w+\} (.+)", label):
        label = bidden[1]
    elif (told := re.fullmatch(r"\{(\w+)\} (may )?(.+)", label)) and types.get(told[1]) == PLAYER:
        halves = (half.partition(" ") for half in told[3].split(" or "))
        label = " or ".join(verbs.base_of(verb) + space + rest for verb, space, rest in halves)
    counted = re.fullmatch(r"(\w+)(?: up to)? \{(\w+)\} (\S+)(.*)", label)
    if counted and types.get(counted[2]) == NUMBER and counted[3] not in verbs.PREPOSITIONS:
        return f"{counted[1]} {counted[3]}{counted[4]}"
    return label
