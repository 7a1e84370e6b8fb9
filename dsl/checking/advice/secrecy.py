"""Warnings about decisions whose options, or whose being asked at all, give a secret away.

The rules are read in the order of play, into each call, keeping a rough idea of what each name
holds. A warning needs the chooser and a hand's owner to be surely two players, so some leaks pass.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import chain
from typing import NamedTuple

from rulewright.dsl import typed
from rulewright.dsl.checking.context import Context
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of

_Part = tree.Node | nodes.Node
_VISITS = 4  # to one rule, from different calls
_DEPTH = 100
_ALWAYS_ASK = "Being asked gives it away. Always ask, and narrow the options instead."


class _Who(NamedTuple):
    """Equal ones are the same player. Unequal ones can differ if both are `sure`."""

    number: int
    sure: bool = False


class _Place(NamedTuple):
    """A zone or a state, and its holder."""

    name: str
    holder: _Who | None


class _Value(NamedTuple):
    """A value's pieces lie in `places`. It rests on the faces or states in `secrets`."""

    who: _Who
    places: frozenset[_Place] = frozenset()
    secrets: frozenset[tuple[_Place, Span]] = frozenset()


def warn_of_leaks(context: Context) -> None:
    reader = _Reader(context)
    for phase in context.declared["phase"]:
        reader.read([context.program.routines[phase]], 0)


def _tests_of(part: _Part) -> list[Expr]:
    match part:
        case typed.Arm(condition=typed.Value(code=code)):
            return [code]
        case typed.Trigger(when=typed.Value(code=code), reaction=None):
            return [code]
    return []


class _Reader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.program = context.program
        self.names: dict[str, _Value] = {}
        self.revealed: set[str] = set()
        self.same: list[set[_Who]] = []  # what the enclosing `if`s have compared
        self.tests: list[Expr] = []  # those that play went through to get here
        self.warned: set[str] = set()
        self.visits = Counter[str]()
        self._numbers: dict[Hashable, int] = {}
        self._calls: dict[tuple[str, tuple[_Value, ...]], _Value] = {}

    def read(self, body: Iterable[_Part], depth: int) -> None:
        for part in body if depth < _DEPTH else ():
            compared, tested = len(self.same), len(self.tests)
            self.tests += _tests_of(part)
            self.read(self._run(part), depth + 1)
            del self.same[compared:], self.tests[tested:]

    def _run(self, part: _Part) -> Iterable[_Part]:
        """Note what a part of the rules does, and give the parts inside it."""
        match part:
            case typed.Simple():
                return part.code
            case typed.Offer():
                return [*part.code, *part.body]
            case typed.Trigger(reaction=typed.Reaction(), body=(typed.For(source=asked),)):
                self._open_window(part, asked.code)
            case typed.Hookable(hooks=hooks):
                own = chain(
                    part.body, part.dispatch.values() if isinstance(part, typed.Routine) else ()
                )
                return chain(hooks.resets, hooks.before, hooks.instead, own, hooks.after)
            case typed.Arm(condition=typed.Value(code=Expr(op=Op.EQUAL, args=sides))):
                if sides[0].type.base == "player":
                    self.same.append({self._value(side, {}).who for side in sides})
            case typed.For() | typed.TakeTurns():
                item = part.name.code.name
                items = part.source.code if isinstance(part, typed.For) else part.order
                self.names[item] = self._item(item, items, self._value(items, {}))
            case typed.AtOnce(ask=ask):
                self.names[ask.player.name] = _Value(self._who(ask.player.name, sure=True))
            case typed.Decision():
                self._ask(part.question)
                if part.question.declining == "always":
                    self._offer(part.question)
            case nodes.Assign(target=target) if target.name.startswith(model.SHOWN):
                self.revealed.add(target.name.removeprefix(model.SHOWN))
            case nodes.Call():
                return self._call(part)
            case nodes.Assign(target=target, value=value) if not target.args:
                self._assign(target.name, self._value(value, {}))
            case nodes.Assign(target=target, value=value) if value.rolls:
                self._roll_onto(target)
            case nodes.Move(pieces=pieces) | nodes.Reveal(pieces=pieces):
                self._show(pieces, for_good=type(part) is nodes.Reveal)
        return body_of(part) if isinstance(part, tree.Node) else ()

    def _call(self, call: nodes.Call) -> list[_Part]:
        routine = self.program.routines[call.callee]
        self.visits[routine.name] += 1
        if self.visits[routine.name] > _VISITS:
            return []
        values = [self._value(argument, {}) for argument in call.arguments]
        self.names.update(zip((p.code.name for p in routine.inputs), values, strict=True))
        return [routine]

    def _assign(self, name: str, value: _Value) -> None:
        """A state is shown to those who see it, and may be set elsewhere too."""
        is_local = self.program.variables[name].role == "local"
        self.names[name] = value if is_local else _Value(value.who)

    def _roll_onto(self, target: Expr) -> None:
        """A die in a cup: the piece is out of sight, but only a secret state hides its roll."""
        variables, places = self.program.variables, self._value(target.args[0], {}).places
        is_unseen = any(variables[place.name].is_secret for place in places)
        state = variables[target.name]
        if is_unseen and not state.is_secret and state.name not in self.warned:
            self.warned.add(state.name)
            message = "Everyone is told this roll, although the piece is out of sight."
            hint = (
                f"To keep it secret, end `state {state.short_name}` with `, seen by owner`. "
                f"Then it takes `reveal {target.span.text}` to show it."
            )
            self.context.warn("public-roll", message, target.span, hint)

    def _show(self, pieces: Expr, *, for_good: bool) -> None:
        """The names that held pieces from these places may now hold pieces that were seen."""
        zones = {place.name for place in self._value(pieces, {}).places}
        self.revealed |= zones if for_good else set()
        for name, (who, places, _) in self.names.items() if zones else ():
            if any(place.name in zones for place in places):
                self.names[name] = _Value(who)

    def _ask(self, question: nodes.Question) -> None:
        asked, options = self._value(question.chooser, {}), self._value(question.options, {})
        item = self._item(question.target.name, question.options, options)
        secrets = options.secrets
        if question.label and question.options.type.base == "piece":
            secrets |= self._value(question.label, {question.label_item: item}).secrets
        self.names[question.target.name] = item._replace(secrets=frozenset())
        leaks = [(place, span) for place, span in secrets if self._is_closed(place, asked.who)]
        if not leaks or question.path in self.warned:
            return
        self.warned.add(question.path)
        place, span = min(leaks, key=lambda leak: (leak[1].line, leak[1].column, leak[0].name))
        if (place, span) in asked.secrets:
            message = f"Who is asked `{question.path}` depends on a secret."
            self.context.warn("peeking", message, span, _ALWAYS_ASK)
            return
        unseen = "pieces that the chooser has not seen"
        hint = "That gives them away. `reveal` them first, or test `player knows it`."
        if (variable := self.program.variables[place.name]).role == "state":
            unseen = f"`{variable.short_name}`, which the chooser does not see"
            hint = "That gives it away. Offer every option, and test it after the choice."
        message = f"The options of `{question.path}` depend on {unseen}."
        self.context.warn("peeking", message, span, hint)

    def _offer(self, question: nodes.Question) -> None:
        """To decline hides nothing, if only a player with the right hand is asked."""
        chooser = self._value(question.chooser, {}).who
        for test in self.tests:
            for place, span in sorted(self._value(test, {}).secrets, key=str):
                is_own = self.program.variables[place.name].is_secret and place.holder == chooser
                if is_own and not {place.name} & self.revealed and question.path not in self.warned:
                    self.warned.add(question.path)
                    message = f"Whether `{question.path}` is asked depends on the chooser's secret."
                    self.context.warn("peeking", message, span, _ALWAYS_ASK)

    def _open_window(self, window: typed.Trigger, asked: Expr) -> None:
        """Everyone sees who is asked to react."""
        path = window.reaction.decision.question.path if window.reaction else ""
        for expr in (asked, *([window.when.code] if window.when else [])):
            for place, span in sorted(self._value(expr, {}).secrets, key=str):
                is_secret = self.program.variables[place.name].is_secret
                if is_secret and place.name not in self.revealed and path not in self.warned:
                    self.warned.add(path)
                    message = f"Whether `{window.name}` asks a player depends on a secret."
                    hint = "That gives it away. Ask them anyway, and test it after `playing`."
                    self.context.warn("peeking", message, span, hint)

    def _is_closed(self, place: _Place, chooser: _Who) -> bool:
        variable, owner = self.program.variables[place.name], place.holder
        if variable.name in self.revealed:
            return False
        if variable.visibility == "others":
            return variable.holder == "Player" and owner == chooser
        if variable.visibility != "owner":
            return variable.visibility == "hidden"
        if variable.holder != "Player" or not (owner and owner.sure and chooser.sure):
            return False
        return owner != chooser and {owner, chooser} not in self.same

    def _who(self, key: Hashable, *, sure: bool = False) -> _Who:
        return _Who(self._numbers.setdefault(key, len(self._numbers)), sure)

    def _item(self, key: Hashable, items: Expr, value: _Value) -> _Value:
        """Each of a list. One that is written out may name a single player."""
        return value._replace(who=self._who(key, sure=items.op is not Op.LIST))

    def _value(self, expr: Expr, bound: dict[int, _Value]) -> _Value:
        if expr.op is Op.TEMPORARY:
            return bound.get(expr.value) or _Value(self._who(expr.value))
        if expr.op is Op.LET:
            inner = bound | {expr.value: self._value(expr.args[0], bound)}
            return self._value(expr.args[1], inner)
        if expr.op.binds_each:
            return self._each(expr, bound)
        parts = tuple(self._value(arg, bound) for arg in expr.args)
        if expr.op is Op.READ:
            return self._read(expr, parts)
        if expr.op is Op.CALL:
            return self._define(expr, parts)
        if expr.op is Op.REQUIRE:
            return parts[0]
        # `players_after` is a `WITHOUT`, and so is any other way to say "everyone else".
        another = expr.op in (Op.INDEX, Op.LAST) and parts[0].who.sure
        sure = another or expr.op is Op.SEAT or (expr.op is Op.WITHOUT and expr.type.many)
        who = self._who((expr.op, expr.name, expr.value, *(p.who for p in parts)), sure=sure)
        holding = parts[:1] if expr.op is Op.WITHOUT else parts
        places = [place for part in holding for place in part.places if expr.type.base == "piece"]
        secrets = (secret for part in parts for secret in part.secrets)
        return _Value(who, frozenset(places), frozenset(secrets))

    def _each(self, expr: Expr, bound: dict[int, _Value]) -> _Value:
        source = self._value(expr.args[0], bound)
        item = self._item(expr.value, expr.args[0], source)
        body = self._value(expr.args[1], bound | {expr.value: item})
        who = self._who((expr.op, source.who, body.who))
        if any(part.op is Op.KNOWS for part in expr.args[1].walk()):
            return _Value(who, secrets=source.secrets)
        places = body.places if expr.op is Op.MAP else source.places
        kept = places if expr.type.base == "piece" else frozenset()
        return _Value(who, kept, source.secrets | body.secrets)

    def _read(self, expr: Expr, holders: tuple[_Value, ...]) -> _Value:
        variable = self.program.variables[expr.name]
        holder = holders[0] if holders else _Value(self._who(""))
        value = self.names.get(expr.name) or _Value(self._who((expr.name, holder.who)))
        place = _Place(expr.name, holder.who if holders else None)
        read = set(holder.places if variable.role == "state" or expr.name == model.ROW else ())
        if expr.name == model.OWNER:
            read = set()
        if variable.is_secret_state:
            read.add(place)
        places = frozenset([place]) if variable.role == "zone" else value.places
        secrets = value.secrets | holder.secrets | {(each, expr.span) for each in read}
        return _Value(value.who, places, secrets)

    def _define(self, call: Expr, arguments: tuple[_Value, ...]) -> _Value:
        """A leak inside a define is shown where the define is used."""
        if (call.name, arguments) not in self._calls:
            function = self.program.functions[call.name]
            bound = dict(zip(function.parameters, arguments, strict=True))
            self._calls[call.name, arguments] = self._value(function.body, bound)
        value = self._calls[call.name, arguments]
        return value._replace(secrets=frozenset((place, call.span) for place, _ in value.secrets))
