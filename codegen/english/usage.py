"""How the whole program uses each name, which decides what it can be called."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from rulewright.codegen.english import nouns
from rulewright.dsl import typed, verbs
from rulewright.dsl.builtins import BuiltIn
from rulewright.dsl.graph.expressions import Expr, Op, negation
from rulewright.dsl.inflection import settled, spoken
from rulewright.dsl.program import Program
from rulewright.dsl.scopes import Local
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree

Key = str | int
Holder = typed.Routine | typed.Trigger
_WORDING = ("saying", "asking", "labelled", "declining", "label", "original")
_SHORT_VALUE = 8  # nodes
_UNIT = re.compile(r"\{(\w+)\} ([a-z]+(?:\(e?s\))?)")


def key_of(code: Expr) -> Key:
    """What a name stands for: a temporary, or a variable."""
    return code.value if code.op is Op.TEMPORARY else code.name


class Usage:
    """Examples are left out. `makers` has the statement that makes each name of a rule."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.makers: dict[Key, typed.Let | typed.Choose | typed.Menu] = {}
        self.writers: defaultdict[Key, list[typed.Set]] = defaultdict(list)
        self.givers: defaultdict[Key, list[typed.Statement]] = defaultdict(list)
        self.home_of: dict[Span, typed.Step | Holder] = {}  # of each giver and `for`
        self.loops: dict[Key, typed.Expression] = {}  # what the name of each `for` goes through
        self.calls: defaultdict[str, list[typed.Do]] = defaultdict(list)
        self.readers: defaultdict[Key, list[Span]] = defaultdict(list)
        self.holders_by_exit: dict[str, typed.Step | typed.Option | typed.Routine] = {}
        self.holders: dict[str, Holder] = {**program.routines}
        self.holders |= {trigger.name: trigger for trigger in program.each(typed.Trigger)}
        for holder in self.holders.values():
            self._read(holder, holder)
        declared = (d for d in program.each(tree.Declaration) if not isinstance(d, tree.Example))
        for node in logic_of(*declared, through_steps=True):
            meaning = node.meaning if isinstance(node, typed.Reference) else None
            if isinstance(node, typed.Do) and node.routine:
                self.calls[node.routine.name].append(node)
            elif isinstance(meaning, typed.Member):
                self.readers[meaning.name].append(node.span)
            elif isinstance(meaning, Local) and meaning.span is not node.span:
                self.readers[key_of(meaning.code)].append(node.span)

    def _read(self, node: tree.Node, home: typed.Step | Holder) -> None:
        if isinstance(node, typed.Step | typed.Option | typed.Routine):
            self.holders_by_exit[node.hooks.exit] = node
            for window in (t for t in node.hooks.before if t.reaction):
                self._read(window, window)
        for inner in getattr(node, "body", ()):
            if isinstance(inner, typed.Let | typed.Choose | typed.Menu):
                self.makers.setdefault(key_of(inner.name.code), inner)
            elif isinstance(inner, typed.For):
                self.home_of[inner.span] = home
                self.loops[key_of(inner.name.code)] = inner.source
            elif isinstance(inner, typed.Set):
                self.writers[key_of(inner.target.code)].append(inner)
            if isinstance(inner, typed.Let | typed.Choose | typed.Menu | typed.Set):
                given = inner.target if isinstance(inner, typed.Set) else inner.name
                self.givers[key_of(given.code)].append(inner)
                self.home_of[inner.span] = home
            self._read(inner, inner if isinstance(inner, typed.Step) else home)

    def holder_of(self, path: str) -> Holder:
        """The rule, phase, event, ability or trigger that a path leads into."""
        return self.holders.get(".".join(path.split(".")[:2])) or self.holders[path.split(".")[0]]

    def is_latch(self, member: typed.Member) -> bool:
        """Whether it is a yes/no, turned over in one place and read in one."""
        values = [built_in(member.initial) if member.initial else "no"]
        values += [built_in(writer.value) for writer in self.writers[member.name]]
        return sorted(values) == ["no", "yes"] and len(self.readers[member.name]) == 2

    def may_be_nothing(self, routine: typed.Routine, local: Local) -> bool:
        """Whether any caller gives it `nothing` for that value."""
        at = routine.inputs.index(local)
        return any(built_in(call.arguments[at]) == "nothing" for call in self.calls[routine.name])

    def has_the_turn(self, node: tree.Node, callers: tuple[str, ...] = ()) -> bool:
        """Whether it names the player of `turn`, there or in a rule that is only given them."""
        meaning = node.meaning if isinstance(node, typed.Name) else None
        return isinstance(meaning, Local) and self.takes_the_turn(key_of(meaning.code), callers)

    def takes_the_turn(self, name: Key, callers: tuple[str, ...] = ()) -> bool:
        for routine in self.program.routines.values():
            for at, local in enumerate(routine.inputs):
                if key_of(local.code) == name and routine.name not in callers:
                    given = [call.arguments[at] for call in self.calls[routine.name]]
                    above = (self.has_the_turn(x, (*callers, routine.name)) for x in given)
                    return at == 0 if routine.name == "turn" else bool(given) and all(above)
        return False

    def values_of(self, node: typed.Expression) -> list[tree.Node]:
        """An expression, and what the names in it were given."""
        makers = (self.makers.get(key_of(local.code)) for local in locals_in(node))
        return [node, *(maker.value for maker in makers if isinstance(maker, typed.Let))]

    @cached_property
    def is_score_read_in_play(self) -> bool:
        """Whether anything may turn on the scores while there are still turns to take."""
        rules = self.holders.values()
        loops = [node for node in tree.walk(*rules) if isinstance(node, typed.TakeTurns)]
        parts: list[tree.Node] = [*loops, *(x for x in rules if getattr(x, "role", "") != "phase")]
        parts += (*self.program.each(typed.Restriction), *self.program.each(typed.Rounds))
        return any(
            used.name == "score" for used in typed.uses(*logic_of(*parts, through_steps=True))
        )

    @cached_property
    def dice(self) -> dict[str, typed.Set]:
        """By kind, a line that rolls one of its states: such pieces are dice."""
        lines = (line for writers in self.writers.values() for line in writers)
        rolled = (x for x in lines if x.operator == "=" and operands(x.value, "roll"))
        holders = ((getattr(line.target, "subject", None), line) for line in rolled)
        return {
            piece.type.of: line for piece, line in holders if piece and piece.type.base == "piece"
        }

    @cached_property
    def piling_up(self) -> set[str]:
        """The zones that are counted, or that a house rule adds to or only sometimes empties."""
        zones: list[tree.Node] = []
        for node in logic_of(*self.holders.values(), through_steps=True):
            zones += operands(node, "count")
            if isinstance(node, typed.Move) and node.span.variant:
                zones.append(node.zone)
            elif isinstance(node, typed.Arm) and node.span.variant:
                zones += (line.pieces for line in node.body if isinstance(line, typed.Move))
        return {zone.name for zone in typed.uses(*zones)}

    @cached_property
    def titles(self) -> list[list[str]]:
        """The words of what each rule, step and option is called, up to any comma."""
        found = []
        for part in self.holders_by_exit.values():
            label = part.label.span.text if isinstance(part.label, tree.Node) else part.label
            text = re.sub(r"\{.*?\}|,.*", "", label or spoken(part.name))
            found += [words] if (words := re.findall(r"\w+", text.lower())) else []
        return found

    @cached_property
    def piece_words(self) -> set[str]:
        """Each word in the name of a kind, a row or a choice."""
        program = self.program
        labels = [kind.label for kind in program.kinds.values()]
        labels += [row.noun.label for row in program.rows.values()]
        labels += [
            choice.label for name in program.declared["choices"] for choice in program.choices[name]
        ]
        return {word for label in labels for word in label.lower().split()}

    @cached_property
    def units(self) -> dict[str, str]:
        """What a state counts, as in "{fee} doubloons" where `fee` is what the state is given."""
        prose = " ".join(note.text for _, notes in self.program.ruleset.prose() for note in notes)
        counted = {
            name: settled(word, plural=True)
            for name, word in _UNIT.findall(prose)
            if word not in verbs.PREPOSITIONS | verbs.AUXILIARIES | {"or", "and", "more"}
        }
        found: dict[str, str] = {}
        texts = (n for n in tree.walk(*self.holders.values()) if isinstance(n, typed.Text))
        for shown, after in (pair for text in texts for pair in pairwise(text.parts)):
            unit = re.match(r" ([a-z]+)\(s\)", after) if isinstance(after, str) else None
            if unit and not isinstance(shown, str) and unit[1] not in _label(shown):
                found |= {
                    m.name: f"{unit[1]}s" for m in typed.uses(shown) if isinstance(m, typed.Member)
                }
        for member in self.program.each(typed.Member):
            given = [member.initial, *(writer.value for writer in self.writers[member.name])]
            settings = (g.name for g in given if isinstance(g, typed.Name) and g.name in counted)
            if (setting := next(settings, None)) and nouns.is_plural(counted[setting]):
                found[member.name] = counted[setting]
            added = (w.value for w in self.writers[member.name] if w.operator == "+")
            for printed in typed.uses(*tree.walk(*added)) if member.name.endswith("purse") else ():
                name = printed.name.rpartition(".")[2]
                if printed.name in self.program.printed and nouns.is_plural(name):
                    found.setdefault(member.name, name)  # what the cards that fill it show
        return found


def _label(node: tree.Node) -> str:
    return " ".join(used.label or used.name for used in typed.uses(node))


def logic_of(*roots: tree.Node, through_steps: bool = False) -> Iterator[tree.Node]:
    """Everything inside but texts for the log and the screen, and named steps."""
    waiting = list(reversed(roots))
    while waiting:
        node = waiting.pop()
        is_log = isinstance(node, typed.Say) and not node.audience
        if not is_log and (through_steps or not isinstance(node, tree.Step)):
            yield node
            waiting += reversed(_parts(node))


def head_of(statement: tree.Node) -> list[tree.Node]:
    """The expressions that are worked out as soon as play comes to it."""
    node = statement.body[0] if isinstance(statement, typed.If) else statement
    parts = (part for part in _parts(node) if part is not getattr(node, "name", None))
    return [
        part
        for part in parts
        if isinstance(part, typed.Value | typed.Do) and part not in getattr(node, "body", ())
    ]


def _parts(node: tree.Node) -> list[tree.Node]:
    found: list[tree.Node] = []
    for name in node.fields:
        if name in _WORDING:
            continue
        if type(value := getattr(node, name)) is tuple:
            found += [item for item in value if isinstance(item, tree.Node)]
        elif isinstance(value, tree.Node):
            found.append(value)
    return found


def locals_in(*nodes: tree.Node) -> Iterator[Local]:
    for node in tree.walk(*nodes):
        if isinstance(node, typed.Name) and isinstance(node.meaning, Local):
            yield node.meaning


def is_short(value: tree.Node) -> bool:
    """Whether it can be said in passing, in the place of a name for it."""
    return len(list(tree.walk(value))) <= _SHORT_VALUE


def is_use(node: tree.Node | None, code: Expr) -> bool:
    """Whether it is just a name for that temporary or variable."""
    meaning = node.meaning if isinstance(node, typed.Name) else None
    return isinstance(meaning, Local) and key_of(meaning.code) == key_of(code)


def speaks_of(node: tree.Node, code: Expr) -> bool:
    return any(is_use(part, code) for part in tree.walk(node))


def built_in(node: tree.Node | None) -> str:
    """The name of the built-in function, name or field that it is, if it is one."""
    meaning = node.meaning if isinstance(node, typed.Reference) else None
    return meaning.name if isinstance(meaning, BuiltIn) else ""


def operands(node: tree.Node | None, function: str) -> tuple[typed.Expression, ...]:
    """Those of a call of that built-in, or else none."""
    return node.arguments if isinstance(node, typed.Call) and built_in(node) == function else ()


def sides(node: tree.Node | None, *operators: str) -> tuple[typed.Expression, ...]:
    if isinstance(node, typed.Binary) and node.operator in operators:
        return node.left, node.right
    return ()


def terms_of(node: typed.Expression, sign: int = 1) -> Iterator[tuple[typed.Expression, int]]:
    """The parts of a sum, each with 1 if it is added and -1 if it is taken away."""
    if pair := sides(node, "+", "-"):
        yield from terms_of(pair[0], sign)
        yield from terms_of(pair[1], -sign if sides(node, "-") else sign)
    else:
        yield node, sign


def drawn_from(node: typed.Expression) -> typed.Expression:
    """The list that it keeps some of, in their order."""
    while isinstance(node, typed.Where) or (isinstance(node, typed.Ranked) and node.best_only):
        node = node.subject
    return node


def listed(test: typed.Expression, item: Expr) -> list[typed.Expression]:
    """The values that a test names, as in `it is 1 or it is 7` and `it is in [1, 7]`."""
    found: list[typed.Expression] = []
    for part in typed.joined_by(test, "or"):
        left, right = sides(part, "is", "is in") or (None, None)
        if not (right and is_use(left, item)):
            return []
        found += right.items if isinstance(right, typed.ListOf) else [right]
    return found


def as_one_of(test: typed.Expression) -> typed.Expression:
    """`x is in [a, b]` for `x is a or x is b`. Any other test is given back as it is."""
    pairs = [sides(part, "is") for part in typed.joined_by(test, "or")]
    if not (pairs[1:] and all(pairs)) or test.code.rolls:
        return test
    left, values = pairs[0][0], tuple(value for _, value in pairs)
    is_plain = all(isinstance(x, typed.Name | typed.Number) and not built_in(x) for x in values)
    if not is_plain or left.type.many or any(other != left for other, _ in pairs):
        return test
    written = tree.ListOf(values[0].span, values)
    options = typed.ListOf(written, type=values[0].type.listed, code=values[0].code)
    return typed.Binary(test, operator="is in", left=left, right=options)


def negated(node: tree.Node | None) -> typed.Expression | None:
    return node.operand if isinstance(node, typed.Unary) and node.operator == "not" else None


def opposite(test: typed.Expression) -> typed.Expression | None:
    """A test with its `not` taken out, if it has one."""
    if isinstance(test, typed.Binary) and test.operator.startswith("is not"):
        operator = test.operator.replace(" not", "")
        return typed.Binary(test, operator=operator, code=negation(test.code))
    return negated(test)


def nearest(operator: str, bound: int) -> int:
    """The number next to the bound that passes a comparison with it: 4 for `> 3`."""
    return bound + {"<": -1, ">": 1}.get(operator, 0)
