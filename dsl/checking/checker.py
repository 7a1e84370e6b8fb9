"""Checking a merged ruleset from end to end."""

from collections.abc import Container
from dataclasses import replace
from functools import partial

from rulewright.dsl import typed
from rulewright.dsl.checking import rounds
from rulewright.dsl.checking.advice.secrecy import warn_of_leaks
from rulewright.dsl.checking.advice.slips import advise
from rulewright.dsl.checking.components.declarations import Components
from rulewright.dsl.checking.context import Context, already_reported
from rulewright.dsl.checking.displays import check_displays
from rulewright.dsl.checking.formulas.expressions import Expressions
from rulewright.dsl.checking.formulas.operands import without_dice
from rulewright.dsl.checking.frame import Frame, opening_frame
from rulewright.dsl.checking.instructions.statements import Statements
from rulewright.dsl.checking.pictures import check_pictures
from rulewright.dsl.checking.strategies import Strategies
from rulewright.dsl.conversions import as_pieces, convert, mismatch
from rulewright.dsl.diagnostics import fault, series, suggestion
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.boards import MEMBERS
from rulewright.dsl.graph.expressions import Expr, Op, blank, every
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, YES_NO, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Names
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.blame import blamed
from rulewright.dsl.variants.bodies import named_parts
from rulewright.dsl.variants.ruleset import Ruleset


class Checker:
    """Checks on construction, carrying on after each fault. Only if there are no `problems` is
    the whole `program` typed. It is kept, so that later expressions can be typed against it.

    With a `focus`, it saves time for an editor: it gives no advice, and of the examples it checks
    only those in the files of those names.
    """

    def __init__(self, ruleset: Ruleset, focus: Container[str] | None = None) -> None:
        self.ruleset = ruleset
        self.context = context = Context(ruleset)
        self.program = context.program
        self.expressions = Expressions(context)
        self.statements = Statements(context, self.expressions)
        components = Components(context, self.expressions)
        components.declare()
        context.check_each(typed.Rounds, partial(rounds.declare, context))
        self._check_definitions()
        components.check()
        self._check_routines()
        context.check_each(typed.Rounds, partial(rounds.check, self.expressions))
        self._check_reports()
        check_pictures(self.expressions)
        if not context.problems:
            components.list_concealable(self.statements.effects.turned_down)
        Strategies(self.statements.decisions, sound=not context.problems).check()
        if not context.problems:
            context.is_closed = True  # a display must not add to the state
            check_displays(context, self.expressions)
            context.is_closed = False
        self.problems = [blamed(ruleset, problem) for problem in context.problems]
        if not self.problems and focus is None:
            advise(context)
            warn_of_leaks(context)
        for example in self.program.each(typed.Example):
            is_wanted = focus is None or example.span.source.name in focus
            if is_wanted and not self._is_ruled_out(example):
                self._check_example(example)
        context.is_closed = True

    def expression(self, written: tree.Expression) -> Expr:
        return without_dice(self.expressions.value(written, Names()).code)

    def _code(self, wanted: Type, node: tree.Expression) -> Expr:
        return self.expressions.needing(wanted, node, Names()).code

    def _check_definitions(self) -> None:
        context, definitions = self.context, self.expressions.definitions
        context.check_each(typed.Setting, definitions.setting)
        context.check_each(typed.Define, definitions.function)
        defines = context.declared["define"]
        for modifier in self.ruleset.each(tree.Modifier):
            if modifier.target.name not in defines:
                context.problems += context.unknown("define", modifier.target, defines).diagnostics
        with context.reporting():
            self._require("score", "define score(player: Player) = ...")
        with context.reporting():
            self._require("winners", "define winners = players with highest score(it)")

    def _require(self, name: str, model_line: str) -> None:
        """Make sure that the game has `score` or `winners`, and give the engines `$name`."""
        define = self.context.declared["define"].get(name)
        if not isinstance(define, typed.Define):
            span = self.ruleset.removed.get(name, self.ruleset.game.header.span)
            message = f"The game needs a define called `{name}`."
            raise fault("no-result", message, span, f"Add `{model_line}`.")
        function = self.expressions.definitions.function(define)
        parameters, result = ([PLAYER], NUMBER) if name == "score" else ([], PLAYER.listed)
        if [local.code.type for local in define.inputs] != parameters:
            raise fault("no-result", f"This must start like `{model_line}`.", define.span)
        body = function.body if name == "score" else _winning_seats(self.context, function.body)
        body = convert(self.context, body, result)
        self.program.functions[f"${name}"] = function.replaced(body=body)

    def _check_routines(self) -> None:
        context, statements = self.context, self.statements
        frames = []
        between = [self.program.rounds.between] if self.program.rounds else []
        for routine in (*self.program.each(typed.Routine), *between):
            with context.reporting():
                frames.append(self._declare_routine(routine))
        for frame in frames:
            with context.reporting():
                self._check_body(frame)
        if not context.declared["phase"]:
            message = "The game has no phase, so nothing would ever happen."
            span = self.ruleset.game.header.span
            context.problems += fault("no-phase", message, span, "Add `phase play:`.").diagnostics
        self._report_unknown_targets()
        if not context.problems:
            self._report_stranded_ends()
            statements.turn_order.report()
        for span, calls in statements.sealed_effects:
            if asking := sorted(self.program.reachable(calls) & statements.asking):
                message = f"The effects of an `at once` cannot ask, and `{asking[0]}` does."
                context.problems += fault("late-choice", message, span).diagnostics

    def _report_stranded_ends(self) -> None:
        for routine in self.program.routines.values():
            for scope, span in routine.leaves.items():
                outer = scope.removeprefix("rule ")
                if outer != scope and routine.name not in self.program.reachable({outer}):
                    message = f"`{routine.name}` never runs during `{outer}`, so it cannot end it."
                    self.context.problems += fault("nothing-to-end", message, span).diagnostics

    def _declare_routine(self, declaration: typed.Routine) -> Frame:
        context, name, span = self.context, declaration.name, declaration.span
        signatures = context.signatures
        other = signatures.get(name) or context.declared["trigger"].get(name)
        other = other or context.declared["reaction"].get(name)
        if other:
            message = f"The name `{name}` is used twice."
            raise fault("name-twice", message, span, "", [("also used here", other.span)])
        signatures[name] = declaration
        frame, event = opening_frame(context, declaration), self._event_of(declaration)
        written = event.parameters
        types = self.expressions.definitions.parameter_types(written)
        for parameter, type_ in zip(written, types, strict=True):
            local = frame.bind(tree.Name(parameter.span, parameter.name), type_)
            declaration.inputs.append(local)
            if parameter.type and parameter.type.capacity:
                self.program.capacities[local.code.name] = self._code(
                    NUMBER, parameter.type.capacity
                )
        if declaration.role == "event" and (not types or types[0].many or types[0].base != "piece"):
            message = "An event's first value is the piece whose ability answers it."
            raise fault("event-without-piece", message, span)
        if event.gives:
            gives = context.type_named(event.gives)
            if gives == TEXT:
                raise fault("stored-text", "A rule cannot give text.", event.gives.span)
            frame.gives(gives, event.result)  # an event finds it where its abilities leave it
        if event is not declaration:
            arguments = tuple(local.code for local in event.inputs)
            call = nodes.Call(span=event.span, callee=name, arguments=arguments)
            event.dispatch[name.partition(".")[0]] = call
            event.calls.add(name)
        self.program.routines[name] = declaration
        return frame.nested()

    def _event_of(self, declaration: typed.Routine) -> typed.Routine:
        """The routine whose parameters this one has: for an ability, its event."""
        if declaration.role != "ability":
            return declaration
        rows, events = self.context.declared["pieces"], self.context.declared["event"]
        span, (row_name, event_name) = declaration.span, declaration.name.split(".")
        row, event = rows.get(row_name), events.get(event_name)
        if not isinstance(row, tree.Row):
            raise self.context.unknown("row of pieces", tree.Name(span, row_name), rows)
        if not isinstance(event, typed.Routine):
            raise self.context.unknown("event", tree.Name(span, event_name), events)
        if event_name not in self.program.routines:
            raise already_reported()
        kind = event.inputs[0].code.type.of
        if kind != row.kind.name:
            message = f"`{event_name}` is for a {kind}, and `{row_name}` is a {row.kind.name}."
            raise fault("ability-of-other-kind", message, span)
        return event

    def _check_body(self, frame: Frame) -> None:
        routine = frame.routine
        must_give = routine.output and routine.role == "rule"
        if must_give and not any(isinstance(node, tree.Give) for node in tree.walk(routine)):
            message = f"`{routine.name}` is declared with `gives`, and has no `give` line."
            self.context.warn(
                "no-give", message, routine.span, "End it with `give` and the result."
            )
        self.statements.triggers.check_around(routine, frame)

    def _report_unknown_targets(self) -> None:
        """Only once all else is sound, since a fault elsewhere can hide a target."""
        context, statements = self.context, self.statements
        targets, reactions = statements.triggers.targets, [*self.ruleset.each(tree.Reaction)]
        if context.problems:
            holders = [
                *self.ruleset.each(tree.Routine),
                *self.ruleset.each(tree.Trigger),
                *reactions,
            ]
            for holder in holders:
                targets.setdefault(holder.name, holder.span)
                for category, path, _, part in named_parts(holder):
                    known = statements.decisions.paths if category == "decision" else targets
                    known.setdefault(f"{holder.name}.{path}", part.span)
        named = [trigger.target for trigger in self.ruleset.each(tree.Trigger)]
        for target in (*named, *(target for each in reactions for target in each.targets)):
            if (name := target.name) not in targets:
                error = context.unknown("rule or step", target, targets)
                steps = [path for path in targets if path.endswith(f".{name}")]
                hint = suggestion("", steps, "Name its rule too:") or error.diagnostics[0].hint
                abilities = [p for p in context.declared["ability"] if p.startswith(f"{name}.")]
                if name in context.declared["reaction"]:
                    hint = "That reaction answers no rule or step, so it never happens."
                hint = suggestion("", abilities, "Name one of its abilities:") or hint
                context.problems.append(replace(error.diagnostics[0], hint=hint))
        statements.decisions.report_unknown_targets()

    def _check_reports(self) -> None:
        context, program = self.context, self.program
        for limit in self.ruleset.each(tree.Limit):
            with context.reporting():
                program.decision_limit = self._code(NUMBER, limit.value)
        for requirement in self.ruleset.each(tree.Requirement):
            with context.reporting():
                program.requirements[requirement.name] = self._code(YES_NO, requirement.condition)
        for measure in self.ruleset.each(tree.Measure):
            with context.reporting():
                value, name = self.expression(measure.value), f"measure {measure.name}"
                if not value.type.is_plain:
                    raise mismatch(value, "a number", NUMBER)
                program.functions[name] = model.Function(parameters=(), body=value)
                label = measure.label or spoken(measure.name)
                program.measures.append(model.Figure(name=measure.name, label=label, function=name))

    def _is_ruled_out(self, example: tree.Example) -> bool:
        """Whether it is for a number of players that only some other variant does not take."""
        ruleset, author = self.ruleset, example.span.variant
        known = [
            u for u in ruleset.variants if u.name == author or ruleset.builds_on(author, u.name)
        ]
        counts = [unit.header.players for unit in (ruleset.game, *known) if unit.header.players][-1]
        return example.players in counts and example.players not in ruleset.players

    def _check_example(self, example: typed.Example) -> None:
        context, counts = self.context, self.ruleset.players
        routine = typed.Routine(tree.Routine(example.span, f"example {example.name}", role="rule"))
        example.learn(
            players=example.players or counts[0], overrides={}, routine=routine, problems=[]
        )
        self.program.examples[example.name] = example
        context.problems = example.problems
        if example.players not in counts:
            allowed = series([str(count) for count in counts], "or")
            message = (
                f"This example is for {example.players} players, and the game takes {allowed}."
            )
            context.problems += fault("example-players", message, example.span).diagnostics
        for setting in example.settings:
            with context.reporting():
                usual = self.program.settings.get(setting.name)
                if usual is None:
                    name = tree.Name(setting.span, setting.name)
                    raise context.unknown("setting", name, self.program.settings)
                example.overrides[setting.name] = self._code(usual.type, setting.value)
        expects = any(isinstance(node, tree.Expect | tree.Answer) for node in tree.walk(example))
        frame = replace(opening_frame(context, routine), in_example=True)
        example.learn(body=self.statements.block(example.body, frame))
        if not expects:
            message = "This example expects nothing, so it can only fail by a fault."
            context.warn("no-expectation", message, example.span, "Add an `expect` line.")


def _winning_seats(context: Context, winners: Expr) -> Expr:
    """`winners` may also give teams, or for those who play together, whether they have won."""
    span, many = winners.span, PLAYER.listed
    if winners.type == YES_NO and any(unit.header.together for unit in context.ruleset.units):
        test = convert(context, winners, YES_NO)
        return Expr(Op.IF, many, span, (test, every(PLAYER, span), blank(many, span)))
    if not context.is_team(winners.type.of):
        return winners
    teams = as_pieces(context, winners)
    team = context.temporary(teams.type.element, span)
    members = Expr(Op.RELATED, many, span, (team,), name=MEMBERS)
    return Expr(Op.MAP, many, span, (teams, members), team.value)
