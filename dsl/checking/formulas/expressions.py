"""Typing expressions, and resolving the names in them."""

import re
from contextlib import suppress

from rulewright.dsl import builtins, limits, typed
from rulewright.dsl.builtins.building import Use
from rulewright.dsl.checking import goods
from rulewright.dsl.checking.advice.unknown_names import UnknownNames
from rulewright.dsl.checking.advice.within_reach import holders_among, whose
from rulewright.dsl.checking.context import Context, already_reported
from rulewright.dsl.checking.formulas import calls, operators
from rulewright.dsl.checking.formulas.definitions import Definitions
from rulewright.dsl.checking.formulas.operands import Operands, without_dice
from rulewright.dsl.conversions import (
    as_piece,
    as_pieces,
    common_type,
    convert,
    mismatch,
    row_of,
    rows_named,
)
from rulewright.dsl.diagnostics import RulesError, fault, series, suggestion, used_twice
from rulewright.dsl.graph.expressions import (
    Expr,
    Op,
    arithmetic,
    constant,
    every,
    filtered,
    test,
    words,
)
from rulewright.dsl.graph.types import NOTHING_TYPE, NUMBER, PLAYER, TEXT, YES_NO, Type
from rulewright.dsl.scopes import Local, Names
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import names_made

_SEAT = re.compile(r"p([1-9][0-9]?)")
_IN_ANY_CASE = ("yes", "no", "true", "false")


class Expressions(Operands):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.definitions = Definitions(self)
        self.unknown = UnknownNames(context)

    def value(
        self, node: tree.Expression, names: Names, hint: Type | None = None, alias: str = "it"
    ) -> typed.Expression:
        try:
            found = self._form(node, names, hint, alias)
        except RulesError:
            self.program.places.append(typed.Placed(node, scope=names.scope))
            raise
        self.program.places.append(found.learn(type=found.code.type, scope=names.scope))
        return found

    def fields(self, type_: Type) -> dict[str, builtins.BuiltIn]:
        """The built-in fields of a piece or a player."""
        context = self.context
        sorts = ["piece", *["square"] * context.is_on_grid(type_.of)]
        if type_ == PLAYER:
            sorts = ["player", *["member"] * bool(context.declared["team"])]
        elif context.is_team(type_.of):
            sorts = ["team"]
        return {name: field for name, field in builtins.FIELDS.items() if field.takes in sorts}

    def _form(
        self, node: tree.Expression, names: Names, hint: Type | None, alias: str
    ) -> typed.Expression:
        match node:
            case tree.Name():
                meaning, code = self._name(node, names, hint)
                return typed.Name(node, meaning=meaning, code=code)
            case tree.Field():
                return self._field(node, names)
            case tree.Binary():
                return operators.binary(self, node, names, hint)
            case tree.Number():
                return typed.Number(node, code=constant(node.value, node.span))
            case tree.Call():
                return self._call(node, names)
            case tree.Unary():
                return operators.unary(self, node, names)
            case tree.Text():
                return self._text(node, names)
            case tree.ListOf():
                return self._list(node, names, hint)
            case tree.Index():
                return self._index(node, names)
            case tree.Has():
                return self._has(node, names)
            case tree.Conditional():
                return self._conditional(node, names, hint)
            case tree.Where() | tree.Ranked():
                return self._refined(node, names, hint, alias)
            case tree.Each():
                return self._each(node, names, hint)
            case tree.Given():
                return self._given(node, names, hint)
        raise NotImplementedError(node)

    def _name(self, node: tree.Name, names: Names, hint: Type | None) -> tuple[typed.Meaning, Expr]:
        name, span, context = node.name, node.span, self.context
        choices = self.program.choices.get(hint.of, ()) if hint and hint.base == "choice" else ()
        index = next((at for at, choice in enumerate(choices) if choice.name == name), None)
        if local := names.get(name):
            if local.value is None:
                raise already_reported()
            if index is None or (hint and local.value.type.element == hint.element):
                self._refuse_capture(node, local, names)
                return local, local.value.with_span(span)
        if hint and index is not None:
            return choices[index], constant(index, span, hint.element)
        if declaration := context.globals.get(name):
            return declaration, self._declared(declaration, node)
        if sets := context.choice_sets.get(name):
            if len(sets) > 1:
                message = f"`{name}` is a choice of {series(sets)}, and either could be meant."
                raise fault("ambiguous-choice", message, span, "Rename one of them.")
            return self._name(node, Names(), Type("choice", sets[0]))
        use = Use(span, context)
        if entry := builtins.NAMES.get(name.lower() if name.lower() in _IN_ANY_CASE else name):
            return entry, entry.build(use)
        if (seat := _SEAT.fullmatch(name)) and int(seat[1]) <= limits.PLAYERS:
            return builtins.SEAT, builtins.SEAT.build(use, int(seat[1]))
        raise self.unknown.name(node, names, [choice.name for choice in choices])

    def _refuse_capture(self, node: tree.Name, local: Local, names: Names) -> None:
        """A variant's new name must not take over one that others' text already uses."""
        ruleset, name, author = self.context.ruleset, node.name, local.span.variant
        if not local.made or ruleset.knows(node.span.variant, author):
            return
        outer = [
            block[name].span for block in names.blocks() if block.get(name, local) is not local
        ]
        outer += [self.context.globals[name].span] if name in self.context.globals else []
        replaced = (change.was for change in ruleset.changes if change.was)
        if outer and not any(old.name == name for was in replaced for old in names_made(was)):
            message = f"`{name}` already means something here, and later lines use it."
            hint = "Pick another name. To change its value, use `set`, or a `modifier`."
            related = [("it is declared here", outer[0]), ("and used here", node.span)]
            raise fault("name-captured", message, local.span, hint, related)

    def _declared(self, declaration: tree.Declaration, node: tree.Name) -> Expr:
        name, span = node.name, node.span
        if isinstance(declaration, typed.Setting):
            return Expr(Op.SETTING, self.definitions.setting(declaration).type, span, name=name)
        if isinstance(declaration, typed.Define):
            return self.definitions.call(declaration, tree.Call(span, node, ()), Names()).code
        if isinstance(declaration, tree.Row):
            return Expr(Op.ROW_NAMED, Type("name", declaration.kind.name), span, name=name)
        if isinstance(declaration, tree.Subkind):
            return as_pieces(self.context, rows_named(declaration.rows, declaration.root, span))
        if isinstance(declaration, tree.Kind | tree.Choices):
            return every(self.context.type_named(tree.TypeName(span, name)), span)
        if isinstance(declaration, typed.Member) and declaration.counters:
            return goods.Store(declaration, (), span).contents(self.context)
        if name not in self.program.variables:
            raise already_reported()
        return Expr(Op.READ, self.program.variables[name].type, span, name=name)

    def _text(self, node: tree.Text, names: Names) -> typed.Text:
        span = node.span
        parts = tuple(self._part(part, names) for part in node.parts)
        code = words(span, *(part if isinstance(part, str) else part.code for part in parts))
        return typed.Text(node, parts=parts, code=code)

    def _part(self, part: str | tree.Expression, names: Names) -> str | typed.Expression:
        if isinstance(part, tree.Braces):
            with suppress(RulesError):
                value = self.value(part.value, names)
                return value.learn(code=without_dice(value.code))
            return part.typed
        if isinstance(part, tree.Name) and self.context.ruleset.icon_called(part.name):
            with suppress(RulesError):
                return self.value(part, names)
            return part.name.replace("_", " ")  # a log or a prompt has the icon's word
        return part if isinstance(part, str) else self.value(part, names)

    def _given(self, node: tree.Given, names: Names, hint: Type | None) -> typed.Given:
        if earlier := names.get(node.name.name):
            raise used_twice(earlier.name, node.name.span, earlier.span, "Pick another name.")
        wanted = node.declared and self.context.type_named(node.declared)
        value = self.needing(wanted, node.value, names) if wanted else self.value(node.value, names)
        if value.code.type.base in ("text", "nothing"):
            message = f"`{node.name.name}` cannot be just {value.code.type}."
            raise fault("untyped-name", message, node.name.span, "Use it directly after `give`.")
        item = self.context.temporary(value.code.type, node.name.span)
        names = names.inside(item, node.name.name)
        name = self.binder(node.name, names.block[node.name.name], names)
        result = self.value(node.result, names, hint)
        code = Expr(Op.LET, result.type, node.span, (value.code, result.code), item.value)
        return typed.Given(node, name=name, value=value, result=result, code=code)

    def _list(self, node: tree.ListOf, names: Names, hint: Type | None) -> typed.ListOf:
        items = tuple(self.value(item, names, hint) for item in node.items)
        element = common_type(*(item.code for item in items)).element if items else NOTHING_TYPE
        if element == TEXT:
            raise fault("list-of-text", "A list cannot hold text.", node.span)
        spliced = [item.type.many or item.type.base != element.base for item in items]
        converted = tuple(
            convert(self.context, item.code, element.listed if many else element.maybe)
            for item, many in zip(items, spliced, strict=True)
        )
        code = Expr(Op.LIST, element.listed, node.span, converted)
        return typed.ListOf(node, items=items, code=code)

    def _field(self, node: tree.Field, names: Names) -> typed.Field:
        subject = self.value(node.subject, names)
        kind = subject.type.of or "Player"
        is_whole_kind = subject.type.many and subject.span.text == kind
        if is_whole_kind and holders_among(own := names.visible().values(), kind):
            message = f"`{kind}` is every {kind}, and a list has no `{node.name.name}`."
            raise fault("no-attributes", message, node.span, whose(node.name.name, kind, own))
        meaning, code = self._member(subject.code, node)
        return typed.Field(node, subject=subject, meaning=meaning, code=code.with_span(node.span))

    def _member(self, subject: Expr, node: tree.Field) -> tuple[typed.Meaning, Expr]:
        name, span = node.name.name, node.span
        if subject.type.many or subject.type.base not in ("piece", "name", "player"):
            message = f"`{subject.span.text}` is {subject.type}, which has no `{name}`."
            hint = (
                f"To read each one's, write `[one.{name} for one in {subject.span.text}]`.\n"
                f"To change each one's, put the line under `for one in {subject.span.text}:`."
            )
            raise fault("no-attributes", message, span, hint if subject.type.many else "")
        kind = subject.type.of or "Player"
        full = f"{kind}.{name}"
        members = self.context.declared
        found = (members[role].get(full) for role in ("attribute", "state", "zone"))
        member = next(filter(None, found), None)
        if member and full in self.program.printed:
            row = subject if subject.type.base == "name" else row_of(subject).with_span(span)
            type_ = self.program.printed[full].type
            return member, Expr(Op.PRINTED, type_, span, (row,), name=full)
        holder = subject if kind == "Player" else as_piece(self.context, subject)
        if member and full in self.program.variables:
            type_ = self.program.variables[full].type
            return member, Expr(Op.READ, type_, span, (holder,), name=full)
        if isinstance(member, typed.Member) and member.counters:
            return member, goods.Store(member, (without_dice(holder),), span).contents(self.context)
        if member:
            raise already_reported()
        built_in = self.fields(holder.type)
        if entry := built_in.get(name):
            return entry, entry.build(Use(span, self.context), holder)
        own = [m.name for m in self.program.each(tree.Member)]
        known = [m.split(".")[1] for m in own if m.startswith(f"{kind}.")] + list(built_in)
        if full in self.context.ruleset.removed:
            raise self.context.unknown("attribute", tree.Name(span, full), ())
        hint = suggestion(name, known, "It has")
        raise fault("unknown-attribute", f"A {kind} has no `{name}`.", node.name.span, hint)

    def _index(self, node: tree.Index, names: Names) -> typed.Index:
        items = self.listed(node.subject, names)
        if store := goods.named(items):
            at = self.needing(store.good, node.position, names)
            code = store.count_of(self.context, at.code).with_span(node.span)
        else:
            at = self.needing(NUMBER, node.position, names)
            code = Expr(Op.INDEX, items.code.type.element.maybe, node.span, (items.code, at.code))
        return typed.Index(node, subject=items, position=at, code=code)

    def _call(self, node: tree.Call, names: Names) -> typed.Call:
        name = node.function.name
        if isinstance(define := self.context.globals.get(name), typed.Define):
            return self.definitions.call(define, node, names)
        if entry := builtins.FUNCTIONS.get(name.lower()):
            return calls.call(self, entry, node, names)
        raise self.unknown.function(node)

    def _has(self, node: tree.Has, names: Names) -> typed.Has:
        subject, declared = self.value(node.subject, names), self.context.declared
        if subject.type.base not in ("piece", "name"):
            raise mismatch(subject.code, "a piece")
        if node.event.name not in declared["event"]:
            raise self.context.unknown("event", node.event, declared["event"], "The events are")
        name = Type("name", subject.type.of)
        rows = [a.split(".")[0] for a in declared["ability"] if a.endswith(f".{node.event.name}")]
        having = rows_named(rows, name.of, node.span)
        code = test(Op.CONTAINS, having, convert(self.context, subject.code, name))
        event = declared["event"][node.event.name]
        return typed.Has(node, subject=subject, meaning=event, code=code)

    def _conditional(
        self, node: tree.Conditional, names: Names, hint: Type | None
    ) -> typed.Conditional:
        when = self.needing(YES_NO, node.condition, names)
        value = self.value(node.value, names, hint)
        other = self.value(node.otherwise, names, hint or value.type)
        type_ = common_type(value.code, other.code)
        arms = (convert(self.context, arm.code, type_) for arm in (value, other))
        code = Expr(Op.IF, type_, node.span, (when.code, *arms))
        return typed.Conditional(node, value=value, condition=when, otherwise=other, code=code)

    def _refined(
        self, node: tree.Where | tree.Ranked, names: Names, hint: Type | None, alias: str
    ) -> typed.Where | typed.Ranked:
        subject = self.listed(node.subject, names, hint, alias)
        code, item = subject.code, self.context.temporary(subject.code.type.element, node.span)
        names = names.inside(item, "it", alias)
        if isinstance(node, tree.Where):
            when = self.needing(YES_NO, node.condition, names)
            code = filtered(code, item, without_dice(when.code)).with_span(node.span)
            return typed.Where(node, subject=subject, condition=when, item=item, code=code)
        keys = tuple(typed.Key(key, value=self._key(key, names)) for key in node.keys)
        # Stable sorts from the last key to the first make one sort by all of them.
        for key in keys if node.best_only else reversed(keys):
            op, by = Op.LOWEST if node.best_only else Op.SORT, key.value.code
            by = arithmetic(Op.SUBTRACT, constant(0, by.span), by) if key.highest else by
            code = Expr(op, code.type, node.span, (code, by), item.value)
        return typed.Ranked(node, subject=subject, keys=keys, item=item, code=code)

    def _key(self, key: tree.Key, names: Names) -> typed.Expression:
        value = self.value(key.value, names)
        code = without_dice(value.code)
        if value.type.many or value.type.base in ("piece", "text", "nothing"):
            raise mismatch(code, "a number to compare")
        if value.type.optional or not value.type.is_plain:
            code = Expr(Op.REQUIRE, NUMBER, code.span, (code,))
        return value.learn(code=code)

    def _each(self, node: tree.Each, names: Names, hint: Type | None) -> typed.Each:
        source = self.listed(node.source, names, alias=node.name.name)
        item = self.context.temporary(source.code.type.element, node.name.span)
        names = names.inside(item, node.name.name)
        name = self.binder(node.name, names.block[node.name.name], names)
        value = self.value(node.value, names, hint)
        if value.type == TEXT:
            raise fault("list-of-text", "A list cannot hold text.", node.span)
        code = Expr(Op.MAP, value.type.listed, node.span, (source.code, value.code), item.value)
        return typed.Each(node, value=value, name=name, source=source, code=code)
