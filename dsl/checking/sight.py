"""Whether a formula reads only what the seat that is asked can see.

It errs toward refusing. A piece counts as seen if it comes from a zone that the seat sees into, or
has passed a test such as `player knows it`. A rule's own name counts as all that was put into it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rulewright.dsl import typed
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.boards import MEMBERS, TEAM_OF
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.operations import Origin
from rulewright.dsl.graph.quiet_answers import unshown_answers
from rulewright.dsl.program import Program
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of

_Tests = tuple[Expr, ...]


class _Source(NamedTuple):
    """Something put into a name, and the tests that play went through to get there."""

    value: Expr
    picked: bool
    tests: _Tests


class Origins:
    """Where the names in rules get their values, and the zones that can hold a face-down piece.

    `unshown` has the names of quiet answers that only their choosers know, each with its chooser.
    """

    def __init__(self, program: Program, unshown: Mapping[str, Expr] | None = None) -> None:
        self.program, self.unshown = program, unshown or {}
        self.sources: defaultdict[str, list[_Source]] = defaultdict(list)
        self.face_down: set[str] = set()
        for routine in program.routines.values():
            self._read([routine, *routine.dispatch.values()], ())
            if routine.result and routine.output:
                self._note(routine.result, routine.output, ())

    def _read(self, body: Iterable[tree.Node | nodes.Node], tests: _Tests) -> None:
        for part in body:
            inner = tests
            match part:
                case nodes.Assign():
                    self._note(part.target, part.value, tests)
                case nodes.Call():
                    inputs = self.program.routines[part.callee].inputs
                    for local, argument in zip(inputs, part.arguments, strict=True):
                        self._note(local.code, argument, ())
                case nodes.Move(face_down=True):
                    self.face_down.add(part.zone.name)
                case typed.Simple() | typed.Offer():
                    self._read(part.code, tests)
                case typed.Hookable():
                    self._read(part.hooks.triggers, tests)
                case typed.Decision():
                    self._read(part.preamble, tests)
                    self._note(part.question.target, part.question.options, (), picked=True)
                case typed.If():
                    inner += tuple(arm.condition.code for arm in part.body if arm.condition)
                case typed.Trigger(when=typed.Value(code=code)):
                    inner += (code,)
                case typed.Repeat():
                    inner += tuple(each.code for each in (part.times, part.until) if each)
                case typed.For() | typed.TakeTurns():
                    items = part.source.code if isinstance(part, typed.For) else part.order
                    any_one = Expr(Op.LAST, part.name.type, items.span, (items,))
                    self._note(part.name.code, any_one, ())
                    inner += (items,)
            self._read(body_of(part) if isinstance(part, tree.Node) else (), inner)

    def _note(self, name: Expr, value: Expr, tests: _Tests, *, picked: bool = False) -> None:
        self.sources[name.name].append(_Source(value, picked, tests))


class _Secret(NamedTuple):
    """`what` is read at `read`, which the formula brings in at `span`."""

    what: str
    hint: str
    read: Span
    span: Span


class _Known(NamedTuple):
    """What is sure of a value, or of each item of a list. Values with one `key` are equal."""

    key: object
    seen: bool = True  # the seat has seen these pieces
    own: bool = False  # these are the seat, or its pieces
    allied: bool = False  # these are of its side
    other: bool = False  # these are not the seat
    secret: _Secret | None = None


_Bound = Mapping[object, _Known]
"""By number, the temporaries. By key, what the tests on the way here have shown."""


class Sight:
    def __init__(self, origins: Origins, question: nodes.Question) -> None:
        self.origins = origins
        self.program = origins.program
        self.question = question
        self._names: dict[str, _Known] = {}
        self._calls: dict[tuple[str, tuple[_Known, ...]], _Known] = {}
        self._keys: dict[object, str] = {}
        self._seat: object = None
        self._seat = self._known(question.chooser, {}).key
        self._names, self._calls = {}, {}  # these were worked out without knowing the seat

    def require_seen(self, formula: Expr, options: Expr) -> None:
        """The seat is shown its `options`, whatever they were worked out from."""
        offered = self._known(self.question.options, {})._replace(secret=None)
        if secret := self._known(formula, {options.value: offered}).secret:
            message = f"This reads {secret.what}, which the seat that chooses may not see."
            related = [("it is read here", secret.read)] * (secret.read is not secret.span)
            raise fault("unseen", message, secret.span, secret.hint, related)

    def sees(self, name: Expr) -> bool:
        return not self._known(name, {}).secret

    def _known(self, expr: Expr, bound: _Bound) -> _Known:
        found = self._worked_out(expr, bound)
        if isinstance(key := found.key, tuple):  # a short name keeps deep formulas quick to compare
            found = found._replace(key=self._keys.setdefault(key, f"value {len(self._keys)}"))
        if shown := bound.get(found.key):
            found = shown._replace(secret=found.secret)
        if expr.type.base == "player" and found.key == self._seat:
            found = found._replace(own=True, allied=True, secret=None)
        listed = model.EVERY + expr.type.of
        can_hide = expr.type.base == "piece" and listed in self.program.variables
        return found if can_hide else found._replace(seen=True)

    def _worked_out(self, expr: Expr, bound: _Bound) -> _Known:
        op, args = expr.op, expr.args
        if op is Op.TEMPORARY:
            return bound.get(expr.value) or _Known(f"item {expr.value}", seen=False)
        if op is Op.REQUIRE:
            return self._known(args[0], bound)
        if op is Op.LET:
            return self._known(args[1], {**bound, expr.value: self._known(args[0], bound)})
        if op in (Op.AND, Op.OR, Op.IF):
            holds = [op is not Op.OR, False]
            ways = (self._supposing(args[0], bound, holds=outcome) for outcome in holds)
            later = [self._known(arg, way) for arg, way in zip(args[1:], ways, strict=False)]
            return _joined(expr, [self._known(args[0], bound), *later], later)
        if op is Op.REACH or op is Op.DISTANCE or op is Op.LINE or op.binds_each:
            return self._over_items(expr, bound)
        parts = [self._known(arg, bound) for arg in args]
        if op is Op.CALL:
            return self._define(expr, tuple(parts))
        if op is Op.READ:
            return self._read(expr, parts)
        kept = {Origin.JOINED: parts, Origin.EITHER: parts}.get(op.origin, parts[:1])
        found = _joined(expr, parts, kept)
        if op is Op.WITHOUT and expr.type.base == "player":
            left_out = args[1].op is Op.LIST and len(args[1].args) == 1 and parts[1].own
            return found._replace(other=found.other or left_out)
        if op is Op.RELATED:
            allied = found.allied and expr.name in (TEAM_OF, MEMBERS)
            return _Known(found.key, seen=False, allied=allied, secret=found.secret)
        if op is Op.HOLDER:
            return _Known(found.key, own=found.own, allied=found.own, secret=found.secret)
        if op is Op.KNOWS and not (parts[1].own or args[1].op is Op.CONST):
            hint = "A seat knows only what it has seen itself, and what is face up."
            return _reading(found, "what another player has seen", hint, expr)
        if op is Op.CONST or op.origin not in (Origin.COMPUTED, Origin.COUNTED, Origin.PRINTED):
            return found
        return _Known(found.key, seen=False, secret=found.secret)

    def _over_items(self, expr: Expr, bound: _Bound) -> _Known:
        at = 3 if expr.op is Op.LINE else 1
        parts = [self._known(arg, bound) for n, arg in enumerate(expr.args) if n != at]
        item = parts[0]._replace(key=f"item {expr.value}", secret=None)
        if expr.op in (Op.REACH, Op.DISTANCE, Op.LINE):
            step = self._known(expr.args[at], {**bound, expr.value: item})
            item = _Known(item.key, seen=item.seen and step.seen)
        inner = {**bound, expr.value: item}
        body = self._known(expr.args[at], inner)
        if expr.op is Op.FILTER:
            item = self._supposing(expr.args[at], inner, holds=True).get(item.key, item)
        return _joined(expr, [*parts, body], [body if expr.op is Op.MAP else item])

    def _supposing(self, test: Expr, bound: _Bound, *, holds: bool) -> _Bound:
        """What more is sure once a test has come out one way."""
        op, args = test.op, test.args
        if op is Op.NOT:
            return self._supposing(args[0], bound, holds=not holds)
        if op is (Op.AND if holds else Op.OR):
            first = self._supposing(args[0], bound, holds=holds)
            return self._supposing(args[1], first, holds=holds)
        if op not in (Op.KNOWS, Op.CONTAINS, Op.EQUAL):
            return bound
        left, right = (self._known(arg, bound) for arg in args)
        if op is Op.KNOWS and holds:
            return {**bound, left.key: left._replace(seen=True)}
        if op is Op.CONTAINS and holds and args[1].type.base == "piece":
            return {**bound, right.key: right._replace(seen=left.seen or right.seen)}
        if op is not Op.EQUAL or self._seat not in (left.key, right.key):
            return bound
        who, compared = (left, args[0]) if right.key == self._seat else (right, args[1])
        shown = {who.key: who._replace(own=holds, allied=holds or who.allied, other=not holds)}
        if compared.op is Op.READ and compared.name == model.OWNER:
            piece = self._known(compared.args[0], bound)
            shown[piece.key] = piece._replace(own=holds, allied=holds, other=not holds)
        return {**bound, **shown}

    def _define(self, call: Expr, arguments: tuple[_Known, ...]) -> _Known:
        if (call.name, arguments) not in self._calls:
            function = self.program.functions[call.name]
            bound = dict[object, _Known](zip(function.parameters, arguments, strict=True))
            self._calls[call.name, arguments] = self._known(function.body, bound)
        found = self._calls[call.name, arguments]
        return found if found.secret in (a.secret for a in arguments) else _brought_by(found, call)

    def _read(self, expr: Expr, holders: list[_Known]) -> _Known:
        variable, holder = self.program.variables[expr.name], (holders or [_Known(None)])[0]
        found = _Known((expr.name, holder.key), seen=False, secret=holder.secret)
        name, seat = f"`{variable.short_name}`", self.question.chooser.span.text
        sees = {"owner": holder.own, "team": holder.allied, "others": holder.other}
        can_see = sees.get(variable.visibility, not variable.is_secret)
        if expr.name == model.OWNER:
            return found
        if not holder.seen and (variable.role == "state" or expr.name == model.ROW):
            hint = f"Keep to pieces that it has seen, as in `where {seat} knows it and ...`."
            return _reading(found, "the face of a piece", hint, expr)
        if variable.role == "zone":
            if variable.uncounted and not can_see:
                return _reading(found, f"how many pieces {name} has", _use_instead(seat), expr)
            seen = can_see and expr.name not in self.origins.face_down
            return found._replace(seen=seen, own=holder.own and variable.holder == "Player")
        if variable.role == "state":
            return found if can_see else _reading(found, name, _use_instead(seat), expr)
        if expr.name == model.ROW or expr.name not in self.origins.sources:
            return found
        is_sealed = variable.holder == "Player" and self.origins.sources[expr.name][0].picked
        if is_sealed and not holder.own:
            return _reading(found, "a sealed answer", _use_instead(seat), expr)
        if (chooser := self.origins.unshown.get(expr.name)) and not self._known(chooser, {}).own:
            return _reading(found, "a quiet answer", _use_instead(seat), expr)
        return _brought_by(self._name(expr.name), expr)

    def _name(self, name: str) -> _Known:
        """A name with one source stands for that. One with more tells which of them ran."""
        if name not in self._names:
            self._names[name] = _Known(name)  # for a source that uses the name itself
            sources = self.origins.sources[name]
            values = [self._known(source.value, {}) for source in sources]
            for at, source in enumerate(sources):
                if source.picked:  # the answer is public, however the options were found
                    values[at] = values[at]._replace(key=name, secret=None)
            shared = set.intersection(*(set(source.tests) for source in sources))
            tests = [self._known(t, {}) for s in sources for t in s.tests if t not in shared]
            keys = {value.key for value in values}
            found = _joined(sources[0].value, [*values, *tests], values)
            is_copy = len(keys) == 1 and not any(_changes(s.value, self.program) for s in sources)
            self._names[name] = found._replace(key=keys.pop() if is_copy else name)
        return self._names[name]


def names_in_sight(program: Program, graph: model.Graph) -> dict[str, list[str]]:
    """By each decision's path, the variables of the names in force there that tell no secret."""
    quiet = (q for at in unshown_answers(graph) for q in graph.nodes[at].footprint().questions)
    origins, found = Origins(program, {q.target.name: q.chooser for q in quiet}), {}
    for decision in (place for place in program.places if isinstance(place, typed.Decision)):
        sight = Sight(origins, decision.question)
        values = (local.code for local in decision.scope.locals().values())
        stored = [value for value in values if value.op is Op.READ and not value.args]
        found[decision.question.path] = [value.name for value in stored if sight.sees(value)]
    return found


def _changes(value: Expr, program: Program) -> bool:
    """Whether it can come out otherwise later, so that a copy of it may be out of date."""
    return value.op is not Op.READ or program.variables[value.name].role != "local"


def _joined(expr: Expr, read: list[_Known], kept: list[_Known]) -> _Known:
    """A value worked out from `read`, whose items are among those of `kept`."""
    return _Known(
        key=(expr.op, expr.name, expr.value, *(part.key for part in read)),
        seen=all(part.seen for part in kept),
        own=bool(kept) and all(part.own for part in kept),
        allied=bool(kept) and all(part.allied for part in kept),
        other=bool(kept) and all(part.other for part in kept),
        secret=next((part.secret for part in read if part.secret), None),
    )


def _reading(found: _Known, what: str, hint: str, expr: Expr) -> _Known:
    return found._replace(secret=found.secret or _Secret(what, hint, expr.span, expr.span))


def _brought_by(found: _Known, expr: Expr) -> _Known:
    return found._replace(secret=found.secret and found.secret._replace(span=expr.span))


def _use_instead(seat: str) -> str:
    return f"Use what is public, or what `{seat}` has of their own."
