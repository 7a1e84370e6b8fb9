"""Checking decisions, with the `forbid`s and `allow`s that are laid on them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Literal, NamedTuple

from rulewright.dsl import limits, typed
from rulewright.dsl.checking.audiences import secret_answer
from rulewright.dsl.checking.context import Context
from rulewright.dsl.checking.formulas.expressions import Expressions
from rulewright.dsl.checking.formulas.operands import code_of, without_dice
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.diagnostics import RulesError, fault, used_twice
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, constant, every, filtered, negation, test
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, YES_NO, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Local, Names
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree


def refuse_many_branches(branches: Sequence[tree.Node], what: str) -> None:
    if len(branches) > limits.BRANCHES:
        message = f"There are more than {limits.BRANCHES} {what} in a row."
        raise fault("too-deep", message, branches[limits.BRANCHES].span, "Use a table instead.")


class Decisions:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self.context = context
        self.expressions = expressions
        self.paths: dict[str, Span] = {}
        self.checked: list[typed.Decision] = []
        self.restrictions = [*context.program.each(typed.Restriction)]

    def question(
        self, node: tree.Choose | tree.Menu, frame: Frame, sealed_by: Expr | None = None
    ) -> typed.Choose | typed.Menu:
        """Check a decision and bind its name. In `at once`, each player has an answer apart."""
        path = f"{frame.owner}.{node.name.name}"
        outer = Names(*frame.names.visible().values())
        first_use = self.paths.setdefault(path, node.name.span)
        frame.reserve(node.name)
        if first_use is not node.name.span:
            message = f"`{frame.owner}` has two decisions called `{node.name.name}`."
            hint = "House rules find a decision by its name, so rename one."
            raise fault("name-twice", message, node.name.span, hint, [("the first", first_use)])
        laid_on = [ruling for ruling in self.restrictions if ruling.target.name == path]
        build = _Question(
            self.context, self.expressions, laid_on, node, path, frame, outer, sealed_by
        )
        decision = build.menu(node) if isinstance(node, tree.Menu) else build.pick(node)
        self.context.complexity.check(decision.question.options, node.name.span, path)
        self.checked.append(decision)
        return decision.learn(scope=outer.scope)

    def report_unknown_targets(self) -> None:
        for restriction in self.restrictions:
            if (path := restriction.target.name) not in self.paths:
                decision, _, option = path.rpartition(".")
                test = f"{decision.rpartition('.')[2]} is {option}"
                line = f"{restriction.role} {decision} as {restriction.name} when {test}"
                self.context.problems += self.unknown(restriction.target, line).diagnostics

    def unknown(self, target: tree.Name, for_option: str) -> RulesError:
        """`for_option` is what to write instead, if the path names an option of a decision."""
        owner = target.name.split(".")[0]
        known = [p for p in self.paths if p.startswith(f"{owner}.")] or list(self.paths)
        error = self.context.unknown("decision", target, known, "There are:")
        if target.name.rpartition(".")[0] not in self.paths:
            return error
        return RulesError([replace(error.diagnostics[0], hint=f"Write `{for_option}`.")])


class _Question(NamedTuple):
    context: Context
    expressions: Expressions
    restrictions: list[typed.Restriction]
    node: tree.Choose | tree.Menu
    path: str
    frame: Frame
    names: Names
    sealed_by: Expr | None

    def pick(self, node: tree.Choose) -> typed.Choose:
        expressions, name, choose = self.expressions, node.name.name, typed.Choose(node)
        written, conditions = node.source, list[tree.Where]()
        while isinstance(written, tree.Where):
            conditions.insert(0, written)
            written = written.subject
        offered = expressions.listed(written, self.names)
        source = without_dice(offered.code)
        element = source.type.element
        one = element.maybe if node.may or node.if_able else element
        target = self._target(choose, source.type if node.most else one)
        item = self.context.temporary(element, node.name.span)
        names = plain = self.names.inside(item, "it")
        if node.most:
            source = Expr(Op.WITHOUT, source.type, source.span, (source, target))
            names = names.inside(target, name)
        # A `where` may mean an outer name by this one. A `forbid` always means the option.
        ruling = names if node.most else names.inside(item, name)
        names = names if names.get(name) else ruling
        tests = []
        for where in conditions:
            when = expressions.needing(YES_NO, where.condition, names)
            tests.append(without_dice(when.code))
            code = filtered(offered.code, item, when.code)
            offered = typed.Where(where, subject=offered, condition=when, item=item, code=code)
            offered.learn(type=code.type, scope=self.names.scope)
        least, most = (expressions.steady(NUMBER, n, self.names) for n in (node.least, node.most))
        question = self._question(choose, source, item, tests, ruling)
        asking = expressions.text(node.asking, names if node.most else plain)
        labelled = expressions.text(node.labelled, names)
        declining = expressions.text(node.declining, self.names)
        choose.learn(source=offered, least=least, most=most, asking=asking, labelled=labelled)
        question = question.replaced(
            least=code_of(least),
            most=code_of(most),
            prompt=code_of(asking),
            label=code_of(labelled),
            declined_label=code_of(declining),
            ordered=self._is_sorted(source),
            announced=node.saying is None,
            secret=self._is_secret(),
        )
        return choose.learn(declining=declining, question=question)

    def _is_sorted(self, items: Expr) -> bool:
        while items.op in (Op.FILTER, Op.WITHOUT, Op.CALL):
            functions = self.context.program.functions
            items = functions[items.name].body if items.op is Op.CALL else items.args[0]
        return items.op in (Op.SORT, Op.REACH)

    def menu(self, node: tree.Menu) -> typed.Menu:
        body = tuple(typed.Option(x) if type(x) is tree.Option else x for x in node.body)
        menu = typed.Menu(node, body=body)
        options, span = menu.options, node.span
        refuse_many_branches(options, "options")
        type_ = Type("choice", self.path)
        for at, option in enumerate(options):
            option.learn(path=f"{self.path}.{option.name}")
            if any(option.name == earlier.name for earlier in options[:at]):
                raise used_twice(option.name, option.span)
        self.context.program.choices[self.path] = tuple(
            model.Choice(name=option.name, label=_plain_label(option)) for option in options
        )
        self._target(menu, type_)
        item = self.context.temporary(type_, node.name.span)
        offered, label = constant(1, span, YES_NO), Expr(Op.TEXT, TEXT, span, (item,))
        for at, option in enumerate(options):
            chosen = test(Op.EQUAL, item, constant(at, span, type_))
            with self.context.reporting():
                if when := self.expressions.condition(option.when, self.names):
                    offered = Expr(Op.IF, YES_NO, span, (chosen, when.code, offered))
                if text := self.expressions.text(option.label, self.names):
                    label = Expr(Op.IF, TEXT, span, (chosen, text.code, label))
                option.learn(when=when, label=text)
        tests = [offered] if offered.op is Op.IF else []
        ruling = self.names.inside(item, "it", node.name.name)
        question = self._question(menu, every(type_, span), item, tests, ruling)
        asking = self.expressions.text(node.asking, self.names)
        question = question.replaced(prompt=code_of(asking), label=label)
        return menu.learn(asking=asking, question=question)

    def _is_secret(self) -> bool:
        """In an `at once`, every answer already is."""
        return isinstance(self.node, tree.Choose) and self.node.secretly and not self.sealed_by

    def _target(self, decision: typed.Decision, type_: Type) -> Expr:
        name, names = self.node.name, self.frame.names
        if isinstance(decision, typed.Choose) and self._is_secret() and type_.base != "nothing":
            chooser = self.expressions.needing(PLAYER, decision.chooser, self.names).code
            local = secret_answer(self.context, decision, chooser, type_, self.frame)
            names.add(local)
        elif self.sealed_by is None or type_.base == "nothing":
            local = self.frame.bind(name, type_)
        else:
            unique = self.context.unused_name(f"{self.frame.routine.name}:{name.name}")
            variable = model.Variable(unique, type_, name.span, "internal", "Player")
            local = Local(name.name, name.span, self.context.declare(variable, self.sealed_by))
            names.add(local)
        return decision.learn(name=self.expressions.binder(name, local, names)).name.code

    def _question(
        self, decision: typed.Decision, source: Expr, item: Expr, tests: list[Expr], names: Names
    ) -> nodes.Question:
        node, options = self.node, source
        rulings = self._rulings(decision, names)
        allowed = [when for ruling, when in rulings if ruling.role == "allow"]
        if tests:
            passes = reduce(partial(test, Op.AND), tests)
            options = filtered(source, item, reduce(partial(test, Op.OR), allowed, passes))
        unbanned, bans = options, []
        # Firm bans go first, so that an `if possible` gives way when they leave nothing else.
        for ruling, when in sorted(rulings, key=lambda pair: pair[0].if_possible):
            self._warn_of_declining(ruling, item)
            if ruling.role == "forbid":
                options = self._banned(options, item, when, ruling.if_possible)
                bans.append(nodes.Ban(name=ruling.name, span=ruling.span, remaining=options))
            elif not tests:
                message = f"This `allow` changes nothing: `{self.path}` has no `where` to lift."
                hint = "If its options come from a define, write a `modifier` of that."
                self.context.warn("no-effect", message, ruling.span, hint)
                ruling.learn(is_idle=True)
        declining: Literal["never", "always", "if empty"] = "always" if node.may else "never"
        if isinstance(node, tree.Choose) and node.if_able and not node.may:
            declining = "if empty"
        chooser = self.expressions.needing(PLAYER, node.chooser, self.names)
        decision.learn(chooser=chooser, rulings=self.restrictions, ruling_scope=names.scope)
        return nodes.Question(
            name=node.name.name,
            path=self.path,
            span=node.span,
            chooser=without_dice(chooser.code),
            target=decision.name.code,
            options=options,
            unbanned=unbanned,
            bans=tuple(bans),
            declining=declining,
            label_item=item.value,
        )

    def _rulings(
        self, decision: typed.Decision, names: Names
    ) -> list[tuple[typed.Restriction, Expr]]:
        rulings = []
        for ruling in self.restrictions:
            with self.context.reporting():
                when = self.expressions.condition(ruling.when, names)
                ruling.learn(when=when, decision=decision)
                rulings.append((ruling, code_of(when) or constant(1, ruling.span, YES_NO)))
        return rulings

    def _warn_of_declining(self, ruling: typed.Restriction, item: Expr) -> None:
        """It is natural to try `when card is nothing` for "you must play a card"."""
        for part in typed.joined_by(ruling.when, "and") if ruling.when else ():
            if isinstance(part, typed.Binary) and part.operator == "is":
                left, right = part.left.code, part.right.span.text
                if (left.op, left.value, right) == (Op.TEMPORARY, item.value, "nothing"):
                    message = f"This `{ruling.role}` changes nothing: it has no say in declining."
                    hint = "To force the choice, replace its step and write `chooses ... if able`."
                    self.context.warn("no-effect", message, part.span, hint)
                    ruling.learn(is_idle=True)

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
