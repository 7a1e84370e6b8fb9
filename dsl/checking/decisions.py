"""Checking decisions, with the `forbid`s and `allow`s that are laid on them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Literal

from rulewright.dsl import limits
from rulewright.dsl.checking.context import Context, Local, Names, inside, types_of
from rulewright.dsl.checking.expressions import Expressions, without_dice
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, constant, every, filtered, negation, test
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, YES_NO, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree


def options_of(menu: tree.Menu) -> list[tree.Option]:
    return [option for option in menu.body if isinstance(option, tree.Option)]


def refuse_many_branches(branches: Sequence[tree.Node], what: str) -> None:
    if len(branches) > limits.BRANCHES:
        message = f"There are more than {limits.BRANCHES} {what} in a row."
        raise fault("too-deep", message, branches[limits.BRANCHES].span, "Use a table instead.")


class Decisions:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self.context = context
        self.expressions = expressions
        self.paths: dict[str, Span] = {}
        self.restrictions: defaultdict[str, list[tree.Restriction]] = defaultdict(list)
        for restriction in context.ruleset.each(tree.Restriction):
            self.restrictions[restriction.target.name].append(restriction)

    def question(
        self, node: tree.Choose | tree.Menu, frame: Frame, sealed_by: Expr | None = None
    ) -> nodes.Question:
        """Check a decision and bind its name. In `at once`, each player has an answer apart."""
        path = f"{frame.owner}.{node.name.name}"
        outer = Names(dict(frame.names))
        first_use = self.paths.setdefault(path, node.name.span)
        frame.reserve(node.name)
        if first_use is not node.name.span:
            message = f"`{frame.owner}` has two decisions called `{node.name.name}`."
            hint = "House rules find a decision by its name, so rename one."
            raise fault("name-twice", message, node.name.span, hint, [("the first", first_use)])
        build = _Question(self, node, path, frame, outer, sealed_by)
        question = build.menu(node) if isinstance(node, tree.Menu) else build.pick(node)
        self.context.complexity.check(question.options, node.name.span, path)
        return question

    def report_unknown_targets(self) -> None:
        for path, restrictions in self.restrictions.items():
            for restriction in restrictions if path not in self.paths else ():
                owner = path.split(".")[0]
                known = [p for p in self.paths if p.startswith(f"{owner}.")] or list(self.paths)
                error = self.context.unknown("decision", restriction.target, known, "There are:")
                decision, _, option = path.rpartition(".")
                if decision in self.paths:
                    test = f"{decision.rpartition('.')[2]} is {option}"
                    line = f"{restriction.role} {decision} as {restriction.name} when {test}"
                    error = RulesError([replace(error.diagnostics[0], hint=f"Write `{line}`.")])
                self.context.problems += error.diagnostics


class _Question:
    def __init__(
        self,
        decisions: Decisions,
        node: tree.Choose | tree.Menu,
        path: str,
        frame: Frame,
        names: Names,
        sealed_by: Expr | None,
    ) -> None:
        self.context = decisions.context
        self.expressions = decisions.expressions
        self.restrictions = decisions.restrictions.get(path, [])
        self.node = node
        self.path = path
        self.frame = frame
        self.names = names
        self.sealed_by = sealed_by

    def pick(self, node: tree.Choose) -> nodes.Question:
        expressions, name = self.expressions, node.name.name
        written, conditions = node.source, list[tree.Where]()
        while isinstance(written, tree.Where):
            conditions.insert(0, written)
            written = written.subject
        source = without_dice(expressions.listed(written, self.names))
        may_be_nothing = node.may or node.if_able
        element = source.type.element
        target = self._target(
            source.type if node.most else replace(element, optional=may_be_nothing)
        )
        item = self.context.temporary(element, node.name.span)
        names = inside(self.names, item, "it")
        if node.most:
            source = Expr(Op.WITHOUT, source.type, source.span, (source, target))
            names = inside(names, target, name)
        # A `where` may mean an outer name by this one. A `forbid` always means the option.
        ruling = names if node.most else inside(names, item, name)
        names = names if name in names else ruling
        tests = [expressions.condition(where.condition, names) for where in conditions]
        self.context.program.types.update({id(where): source.type for where in conditions})
        least, most = (
            limit and without_dice(expressions.typed(limit, self.names, NUMBER))
            for limit in (node.least, node.most)
        )
        question = self._finish(target, source, item, [t for t in tests if t], ruling)
        return question.replaced(
            least=least,
            most=most,
            prompt=expressions.text(node.asking, ruling.parents if not node.most else names),
            label=expressions.text(node.labelled, names),
            declined_label=expressions.text(node.declining, self.names),
            ordered=self._is_sorted(source),
            announced=node.saying is None,
        )

    def _is_sorted(self, items: Expr) -> bool:
        while items.op in (Op.FILTER, Op.WITHOUT, Op.CALL):
            functions = self.context.program.functions
            items = functions[items.name].body if items.op is Op.CALL else items.args[0]
        return items.op in (Op.SORT, Op.REACH)

    def menu(self, node: tree.Menu) -> nodes.Question:
        options, span = options_of(node), node.span
        refuse_many_branches(options, "options")
        type_ = Type("choice", self.path)
        for at, option in enumerate(options):
            if any(option.name == earlier.name for earlier in options[:at]):
                raise fault("name-twice", f"The name `{option.name}` is used twice.", option.span)
        self.context.program.choices[self.path] = tuple(
            model.Choice(name=option.name, label=_plain_label(option)) for option in options
        )
        target = self._target(type_)
        item = self.context.temporary(type_, node.name.span)
        offered, label = constant(1, span, YES_NO), Expr(Op.TEXT, TEXT, span, (item,))
        for at, option in enumerate(options):
            chosen = test(Op.EQUAL, item, constant(at, span, type_))
            with self.context.reporting():
                if when := self.expressions.condition(option.when, self.names):
                    offered = Expr(Op.IF, YES_NO, span, (chosen, when, offered))
                if text := self.expressions.text(option.label, self.names):
                    label = Expr(Op.IF, TEXT, span, (chosen, text, label))
        tests = [offered] if offered.op is Op.IF else []
        ruling = inside(self.names, item, "it", node.name.name)
        question = self._finish(target, every(type_, span), item, tests, ruling)
        prompt = self.expressions.text(node.asking, self.names)
        return question.replaced(prompt=prompt, label=label)

    def _target(self, type_: Type) -> Expr:
        name = self.node.name
        if self.sealed_by is None or type_.base == "nothing":
            return self.frame.bind(name, type_)
        unique = self.context.unused_name(f"{self.frame.routine.name}:{name.name}")
        variable = model.Variable(unique, type_, name.span, "internal", "Player")
        target = self.context.declare(variable, self.sealed_by)
        self.frame.names[name.name] = Local(name.span, target)
        self.context.program.types[id(name)] = type_
        return target

    def _finish(
        self, target: Expr, source: Expr, item: Expr, tests: list[Expr], names: Names
    ) -> nodes.Question:
        node, options = self.node, source
        scopes = self.context.program.scopes
        scopes[f"decision {self.path}"] = types_of(names)
        scopes.setdefault(self.path, types_of(names))
        rulings = self._rulings(names)
        allowed = [when for ruling, when in rulings if ruling.role == "allow"]
        if tests:
            passes = reduce(lambda a, b: test(Op.AND, a, b), tests)
            options = filtered(
                source, item, reduce(lambda a, b: test(Op.OR, a, b), allowed, passes)
            )
        unbanned, bans = options, []
        # Firm bans go first, so that an `if possible` gives way when they leave nothing else.
        for ruling, when in sorted(rulings, key=lambda pair: pair[0].if_possible):
            if ruling.role == "forbid":
                options = self._banned(options, item, when, ruling.if_possible)
                bans.append(nodes.Ban(name=ruling.name, span=ruling.span, remaining=options))
            elif not tests:
                message = f"This `allow` changes nothing: `{self.path}` has no `where` to lift."
                hint = "If its options come from a define, write a `modifier` of that."
                self.context.warn("no-effect", message, ruling.span, hint)
        declining: Literal["never", "always", "if empty"] = "always" if node.may else "never"
        if isinstance(node, tree.Choose) and node.if_able and not node.may:
            declining = "if empty"
        return nodes.Question(
            name=node.name.name,
            path=self.path,
            span=node.span,
            chooser=without_dice(self.expressions.typed(node.chooser, self.names, PLAYER)),
            target=target,
            options=options,
            unbanned=unbanned,
            bans=tuple(bans),
            declining=declining,
            label_item=item.value,
        )

    def _rulings(self, names: Names) -> list[tuple[tree.Restriction, Expr]]:
        rulings = []
        for restriction in self.restrictions:
            with self.context.reporting():
                when = self.expressions.condition(restriction.when, names)
                rulings.append((restriction, when or constant(1, restriction.span, YES_NO)))
        return rulings

    def _banned(self, options: Expr, item: Expr, when: Expr, if_possible: bool) -> Expr:
        if not if_possible:
            return filtered(options, item, negation(when))
        so_far = self.context.temporary(options.type, when.span)
        rest = (filtered(so_far, item, negation(when)), so_far)
        kept = Expr(Op.OR_ELSE, options.type, when.span, rest)
        return Expr(Op.LET, options.type, when.span, (options, kept), so_far.value)


def _plain_label(option: tree.Option) -> str:
    parts = option.label.parts if option.label else ()
    return parts[0] if len(parts) == 1 and isinstance(parts[0], str) else spoken(option.name)
