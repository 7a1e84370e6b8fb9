"""Tests as clauses. A negation is worked into the verb rather than put in front."""

from typing import TYPE_CHECKING

from rulewright.codegen.english import calls, lists, things, words
from rulewright.codegen.english.figures import TRUTHS, player_counts
from rulewright.codegen.english.phrase import OPEN_ENDED, Phrase, filled, inflected
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree

if TYPE_CHECKING:
    from rulewright.codegen.english.voice import Voice

_OPPOSITES = {"is": "is not", "is in": "is not in", "<": ">=", ">": "<=", "and": "or"}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_MEASURES = {"<": "is less than", ">": "is more than", "<=": "is at most", ">=": "is at least"}
_AMOUNTS = {"<": "fewer than", ">": "more than", "<=": "at most", ">=": "at least", "is": "exactly"}


def claim(voice: "Voice", node: tree.Expression, deny: bool) -> str:
    if known := voice.figures.known(node):
        counts = [count for count, value in known.items() if bool(value.value) != deny]
        if 0 < len(counts) < len(known):
            return f"there {'is' if counts == [1] else 'are'} {player_counts(counts)}"
    if isinstance(node, tree.Unary):
        if node.operator == "not":
            return claim(voice, node.operand, not deny)
        up = (node.operator == "is face up") != deny
        return voice.thing(node.operand).verb("is face up" if up else "is face down")
    if isinstance(node, tree.Binary):
        return _binary(voice, node, deny)
    if isinstance(node, tree.Has):
        event = voice.program.ruleset.declared["event"][node.event.name]
        ability = f"{event_name(event)} ability"
        return voice.thing(node.subject).verb(
            f"has no {ability}" if deny else f"has {words.indefinite(ability)}"
        )
    if isinstance(node, tree.Conditional):
        settled = voice.figures.fixed(node.condition)
        if settled is not None:
            return claim(voice, node.value if settled else node.otherwise, deny)
        value, otherwise = (claim(voice, arm, deny) for arm in (node.value, node.otherwise))
        return f"{value} (when {voice.claim(node.condition)}) or {otherwise} (at other times)"
    return _named(voice, node, deny)


def event_name(event: tree.Declaration) -> str:
    plain = event.label and "{" not in event.label
    return words.in_mid_sentence(things.label_of(event) if plain else event.name.replace("_", " "))


def _named(voice: "Voice", node: tree.Expression, deny: bool) -> str:
    """A yes/no that is a define, a built-in, a state, an attribute or a local name."""
    meaning = voice.meaning(node)
    values: dict[str, Phrase] = {}
    if isinstance(meaning, tree.Define):
        given = [voice.thing(argument) for argument in getattr(node, "arguments", ())]
        voice.mentioned[meaning.name] = None
        template, values = define_claim(voice, meaning), calls.values_for(voice, meaning, given)
    elif isinstance(node, tree.Call) and node.function.name.lower() in ("empty", "any", "all"):
        return _quantified(voice, node.function.name.lower(), node.arguments[0], deny)
    elif isinstance(node, tree.Field) and meaning:
        template = f"{{holder}} {calls.as_predicate(things.label_of(meaning))}"
        values = {"holder": voice.thing(node.subject)}
    elif isinstance(meaning, tree.Setting):
        return f"the {words.quoted(things.label_of(meaning))} rule is {'not ' * deny}in use"
    elif isinstance(node, tree.Name) and node.name.lower() in TRUTHS:
        always = TRUTHS[node.name.lower()] != deny
        return "anything goes" if always else "that can never be"
    elif isinstance(node, tree.Name) and (meaning or node.name not in voice.names):
        template = calls.as_claim(things.label_of(meaning) if meaning else spoken(node.name))
    else:
        answer = voice.names[node.name] if isinstance(node, tree.Name) else things.form(voice, node)
        return answer.verb("is no" if deny else "is yes")
    return filled(words.denied(template) if deny else template, values)


def define_claim(voice: "Voice", define: tree.Define) -> str:
    template = inflected(calls.template_of(voice, define), plural=False).removeprefix("whether ")
    return template if "{" in template or template.count(" ") > 1 else calls.as_claim(template)


def _quantified(voice: "Voice", function: str, source: tree.Expression, deny: bool) -> str:
    type_ = voice.type_of(source)
    if function != "empty" and isinstance(source, tree.Each) and type_.element == YES_NO:
        among = lists.refined(voice, source.source, source.name.name)
        (inner, mark), item = voice.marking(source.name.name), voice.type_of(source.source)
        clause = inner.claim(source.value)
        if function == "all" and not deny and clause.startswith(f"{mark} "):
            return lists.with_pronouns(f"every {among.one}{clause[1:]}", mark, item)
        which = lists.relative(inner, source.value, mark, item, False, function == "all")
        noun, exists = f"{among.one} {which}", (function == "any") != deny
        return f"there is {words.indefinite(noun) if exists else f'no {noun}'}"
    if function != "empty" and type_.element == YES_NO:
        if isinstance(source, tree.ListOf) and source.items:
            either = (function == "any") != deny
            return series([claim(voice, i, deny) for i in source.items], "or" if either else "and")
        some = {"any": ("at least one", "none"), "all": ("each", "not every one")}[function][deny]
        return f"{some} of {voice.text(source)} is yes"
    phrase, is_empty = voice.listed(source), (function == "empty") != deny
    if not phrase.plural and type_.many:
        return phrase.verb("is empty" if is_empty else "is not empty")
    return _has(phrase, "is" if is_empty else ">=", "", int(not is_empty))


def _has(counted: Phrase, operator: str, figure: str, bound: int | None) -> str:
    """`there are no cards at the board`, or `Red has at least 2 chests`."""
    one, many = counted.held
    if (operator, bound) in ((">", 0), ("is not", 0)):
        operator, bound = ">=", 1
    is_none = (operator, bound) in (("is", 0), ("<=", 0), ("<", 1))
    amount = f"one {one}" if bound == 1 else f"{figure} {many}"
    amount = f"no {many}" if is_none else f"{_AMOUNTS.get(operator, 'exactly')} {amount}"
    denial = " not" * (operator == "is not")
    if counted.holder:
        return f"{counted.holder} {'does not have' if denial else 'has'} {amount}"
    return f"there {'is' if bound == 1 and not is_none else 'are'}{denial} {amount}"


def _binary(voice: "Voice", node: tree.Binary, deny: bool) -> str:
    if node.operator == "knows":
        seen = "has not seen" if deny else "has seen"
        return voice.thing(node.left).verb(f"{seen} {voice.text(node.right)}")
    if node.operator == "or else":
        return (
            f"{claim(voice, node.left, deny)} (or failing that, {claim(voice, node.right, deny)})"
        )
    operator = _OPPOSITES[node.operator] if deny else node.operator
    if operator in ("and", "or"):
        return _joined(voice, node, operator, deny)
    if operator.endswith("in"):
        return _membership(voice, node, operator)
    if NUMBER in (voice.type_of(node.left), voice.type_of(node.right)) and not _is_nothing(node):
        return _comparison(voice, node, operator)
    return _identity(voice, node, operator)


def _is_nothing(node: tree.Binary) -> bool:
    return isinstance(node.right, tree.Name) and node.right.name == "nothing"


def _joined(voice: "Voice", node: tree.Binary, operator: str, deny: bool) -> str:
    parts = lists.joined_by(node, node.operator)
    neutral = int(node.operator == "and")
    clauses = []
    for part in [part for part in parts if voice.figures.fixed(part) != neutral] or parts:
        clause, inner = claim(voice, part, deny), part
        while isinstance(inner, tree.Unary) and inner.operator == "not":
            inner = inner.operand
        mixed = isinstance(inner, tree.Binary) and inner.operator in ("and", "or")
        clauses.append(f"({clause})" if mixed else clause)
    return series(clauses, operator) if len(clauses) > 2 else f" {operator} ".join(clauses)


def _membership(voice: "Voice", node: tree.Binary, operator: str) -> str:
    item, among = voice.thing(node.left), voice.thing(node.right)
    verb = "is not" if "not" in operator else "is"
    if isinstance(node.right, tree.ListOf) and len(node.right.items) > 1:
        options = [voice.text(option) for option in node.right.items]
        if not any(voice.type_of(option).many for option in node.right.items):
            return item.verb(f"{verb} {series(options, 'or')}")
    if isinstance(node.right, tree.Binary) and node.right.operator == "to":
        return item.verb(f"{verb} {among.one.removeprefix('number ')}")
    if among.place:
        return item.verb(f"{verb} at {among.place}")
    inside = "on" if among.one.endswith(f" on {among.text}") else "in"
    return item.verb(f"{verb} {'among' if among.plural else inside} {among.text}")


def _comparison(voice: "Voice", node: tree.Binary, operator: str) -> str:
    left, right = node.left, node.right
    if voice.figures.fixed(left) is not None and voice.figures.fixed(right) is None:
        left, right, operator = right, left, _MIRRORED.get(operator, operator)
    subject, other, bound = voice.thing(left), voice.thing(right), voice.figures.fixed(right)
    if subject.many and other.text[:1].isdigit() and not other.loose:
        is_report = bool(voice.seats) and operator == "is"
        clause = _has(subject, operator, other.text, bound)
        return clause.replace(" exactly ", " ", 1) if is_report else clause
    if subject.loose == OPEN_ENDED:
        subject = Phrase(f"({subject.text})")
    if subject.holder:
        subject = Phrase(words.possessive(subject.holder, f"number of {subject.held[1]}"))
    if operator == "is" and bound is None and not other.text[:1].isdigit():
        return subject.verb(f"equals {other.text}")
    return subject.verb(f"{_MEASURES.get(operator, operator)} {other.text}")


def _identity(voice: "Voice", node: tree.Binary, operator: str) -> str:
    differs, type_ = operator == "is not", voice.type_of(node.left)
    truth = voice.figures.fixed(node.right)
    if type_ == YES_NO and truth is not None:
        return claim(voice, node.left, bool(truth) == differs)
    left, right = voice.thing(node.left), voice.thing(node.right)
    if isinstance(node.left, tree.Field) and not voice.meaning(node.left):
        piece, field = voice.thing(node.left.subject), node.left.name.name
        if field == "name":
            return piece.verb(f"{operator} {right.text}")
        if field == "owner" and not _is_nothing(node):
            return piece.verb(f"{'does not belong' if differs else 'belongs'} to {right.text}")
    if _is_nothing(node):
        if isinstance(node.left, tree.Field):
            member = voice.meaning(node.left)
            label = things.label_of(member) if member else node.left.name.name
            has = words.indefinite(label) if differs else f"no {label}"
            if not words.PREPOSITIONS.intersection(label.split(" ")[-1:]):
                return voice.thing(node.left.subject).verb(f"has {has}")
            somebody = "anybody" if type_.base == "player" else "anything"
            return voice.thing(node.left.subject).verb(
                f"is {'' if differs else 'not '}{label} {somebody}"
            )
        if left.text.startswith("the "):
            noun = left.text.removeprefix("the ")
            return f"there is {words.indefinite(noun) if differs else f'no {noun}'}"
        return left.verb("exists" if differs else "does not exist")
    if type_.many and isinstance(node.right, tree.ListOf):
        if not node.right.items:
            return _quantified(voice, "empty", node.left, differs)
        is_single = len(node.right.items) == 1 and not right.plural and not differs
        if is_single and left.plural and left.one and not left.holder:
            return f"the only {left.one} is {right.text}"
        if left.plural or type_.base == "player":
            return left.verb(f"{operator} {right.text}")
        return left.verb(f"{'does not consist' if differs else 'consists'} of {right.text}")
    if type_.many or type_ == YES_NO:
        return left.verb(f"{operator} the same as {right.text}")
    return left.verb(f"{operator} {right.text}")
