"""Checking a merged ruleset from end to end."""

from dataclasses import replace

from rulewright.dsl.checking.advice import advise
from rulewright.dsl.checking.components import Components
from rulewright.dsl.checking.context import Context, Names, already_reported, inside
from rulewright.dsl.checking.conversions import convert, mismatch, row_of
from rulewright.dsl.checking.effects import assign
from rulewright.dsl.checking.expressions import Expressions, without_dice
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.checking.program import Body, Dispatch, Example, Routine, Scope, reachable
from rulewright.dsl.checking.secrecy import warn_of_leaks
from rulewright.dsl.checking.statements import Statements
from rulewright.dsl.diagnostics import RulesError, fault, series, suggestion
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, blank
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.blame import blamed
from rulewright.dsl.variants.bodies import named_parts
from rulewright.dsl.variants.ruleset import Ruleset


class Checker:
    """Checks on construction. It is kept, so that later expressions can be typed against it."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.context = context = Context(ruleset)
        self.program = context.program
        self.expressions = Expressions(context)
        self.statements = Statements(context, self.expressions)
        components = Components(context, self.expressions)
        components.declare()
        self._check_definitions()
        components.check()
        self._check_routines()
        self._check_reports()
        if context.problems:
            raise RulesError(blamed(ruleset, problem) for problem in context.problems)
        components.list_concealable(self.statements.effects.turned_down)
        advise(context)
        warn_of_leaks(context)
        for example in ruleset.each(tree.Example):
            if not self._is_ruled_out(example):
                self._check_example(example)

    def expression(self, written: tree.Expression) -> Expr:
        return without_dice(self.expressions.value(written, Names()))

    def _check_definitions(self) -> None:
        context, definitions = self.context, self.expressions.definitions
        for setting in self.ruleset.each(tree.Setting):
            with context.reporting():
                definitions.setting(setting)
        for define in self.ruleset.each(tree.Define):
            with context.reporting():
                definitions.function(define)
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
        if not isinstance(define, tree.Define):
            span = self.ruleset.removed.get(name, self.ruleset.game.header.span)
            message = f"The game needs a define called `{name}`."
            raise fault("no-result", message, span, f"Add `{model_line}`.")
        definitions = self.expressions.definitions
        function = definitions.function(define)
        parameters, result = ([PLAYER], NUMBER) if name == "score" else ([], PLAYER.listed)
        if definitions.signatures[name] != parameters:
            raise fault("no-result", f"This must start like `{model_line}`.", define.span)
        body = convert(self.context, function.body, result)
        self.program.functions[f"${name}"] = function.replaced(body=body)

    def _check_routines(self) -> None:
        context, statements = self.context, self.statements
        frames = []
        for declaration in self.ruleset.each(tree.Routine):
            with context.reporting():
                frames.append((declaration, self._declare_routine(declaration)))
        for declaration, frame in frames:
            with context.reporting():
                self._check_body(declaration, frame)
        if not context.declared["phase"]:
            message = "The game has no phase, so nothing would ever happen."
            span = self.ruleset.game.header.span
            context.problems += fault("no-phase", message, span, "Add `phase play:`.").diagnostics
        self._report_unknown_targets()
        self._report_stranded_ends()
        for span, effects in statements.sealed_effects:
            if asking := sorted(reachable(self.program, effects.calls) & statements.asking):
                message = f"The effects of an `at once` cannot ask, and `{asking[0]}` does."
                context.problems += fault("late-choice", message, span).diagnostics

    def _report_stranded_ends(self) -> None:
        routines = self.program.routines
        for routine in routines.values() if not self.context.problems else ():
            for scope, span in routine.leaves.items():
                outer = scope.removeprefix("rule ")
                if outer != scope and routine.name not in reachable(self.program, {outer}):
                    message = f"`{routine.name}` never runs during `{outer}`, so it cannot end it."
                    self.context.problems += fault("nothing-to-end", message, span).diagnostics

    def _declare_routine(self, declaration: tree.Routine) -> Frame:
        context, name, span = self.context, declaration.name, declaration.span
        signatures = self.statements.effects.signatures
        other = signatures.get(name) or context.declared["trigger"].get(name)
        if other:
            message = f"The name `{name}` is used twice."
            raise fault("name-twice", message, span, "", [("also used here", other.span)])
        signatures[name] = declaration
        routine = Routine(name, declaration.role, span)
        frame = Frame(context, routine, name, Names())
        written = self._event_of(declaration).parameters
        types = self.expressions.definitions.parameter_types(written)
        for parameter, type_ in zip(written, types, strict=True):
            local = frame.bind(tree.Name(parameter.span, parameter.name), type_)
            routine.parameters.append(local)
            if parameter.type and parameter.type.capacity:
                capacity = self.expressions.typed(parameter.type.capacity, Names(), NUMBER)
                self.program.capacities[local.name] = capacity
        if declaration.role == "event" and (not types or types[0].many or types[0].base != "piece"):
            message = "An event's first value is the piece whose ability answers it."
            raise fault("event-without-piece", message, span)
        if declaration.gives:
            gives = context.type_named(declaration.gives)
            if gives == TEXT:
                raise fault("stored-text", "A rule cannot give text.", declaration.gives.span)
            routine.gives = frame.slot("result", gives, span)
            routine.result = context.declare(model.Variable(f"{name}:", gives, span, "internal"))
        self.program.routines[name] = routine
        return frame.nested()

    def _event_of(self, declaration: tree.Routine) -> tree.Routine:
        """The routine whose parameters this one has: for an ability, its event."""
        if declaration.role != "ability":
            return declaration
        declared, span = self.context.declared, declaration.span
        row_name, event_name = declaration.name.split(".")
        row, event = declared["pieces"].get(row_name), declared["event"].get(event_name)
        if not isinstance(row, tree.Row):
            raise self.context.unknown(
                "row of pieces", tree.Name(span, row_name), declared["pieces"]
            )
        if not isinstance(event, tree.Routine):
            raise self.context.unknown("event", tree.Name(span, event_name), declared["event"])
        if event_name not in self.program.routines:
            raise already_reported()
        kind = self.program.routines[event_name].parameters[0].type.of
        if kind != row.kind.name:
            message = f"`{event_name}` is for a {kind}, and `{row_name}` is a {row.kind.name}."
            raise fault("ability-of-other-kind", message, span)
        return event

    def _check_body(self, declaration: tree.Routine, frame: Frame) -> None:
        routine, name, span = frame.routine, declaration.name, declaration.span

        def check() -> Body:
            body = self.statements.block(declaration.body, frame)
            return [*body, self._abilities(routine)] if declaration.role == "event" else body

        label = declaration.label or spoken(name)
        opening: Body = [nodes.Mark(span=span, role=declaration.role, path=name, label=label)]
        if routine.gives:
            if not any(isinstance(node, tree.Give) for node in tree.walk(declaration)):
                message = f"`{name}` is declared with `gives`, and has no `give` line."
                self.context.warn("no-give", message, span, "End it with `give` and the result.")
            opening.append(assign(routine.gives, blank(routine.gives.type, span)))
        body = self.statements.hooked(name, declaration, frame, check)
        routine.body = [Scope(f"rule {name}", [*opening, *body])]

    def _abilities(self, event: Routine) -> Dispatch:
        abilities = [name for name in self.program.routines if name.endswith(f".{event.name}")]
        event.calls.update(abilities)
        arguments = tuple(event.parameters)
        calls = {
            name.split(".")[0]: nodes.Call(span=event.span, callee=name, arguments=arguments)
            for name in abilities
        }
        return Dispatch(row_of(event.parameters[0]), calls)

    def _report_unknown_targets(self) -> None:
        """Only once all else is sound, since a fault elsewhere can hide a target."""
        context, statements = self.context, self.statements
        if context.problems:
            holders = [*self.ruleset.each(tree.Routine), *self.ruleset.each(tree.Trigger)]
            for holder in holders:
                statements.targets.setdefault(holder.name, holder.span)
                for category, path, _, part in named_parts(holder):
                    known = statements.targets if category == "step" else statements.decisions.paths
                    known.setdefault(f"{holder.name}.{path}", part.span)
        for trigger in self.ruleset.each(tree.Trigger):
            target = trigger.target
            if target.name not in statements.targets:
                error = context.unknown("rule or step", target, statements.targets)
                steps = [path for path in statements.targets if path.endswith(f".{target.name}")]
                hint = suggestion("", steps, "Name its rule too:") or error.diagnostics[0].hint
                abilities = [
                    p for p in context.declared["ability"] if p.startswith(f"{target.name}.")
                ]
                hint = suggestion("", abilities, "Name one of its abilities:") or hint
                if target.name.rpartition(".")[0] in statements.decisions.paths:
                    hint = f"That is an option. Name a step, or `replace option {target.name}`."
                context.problems.append(replace(error.diagnostics[0], hint=hint))
        statements.decisions.report_unknown_targets()

    def _check_reports(self) -> None:
        context, program, typed = self.context, self.program, self.expressions.typed
        for limit in self.ruleset.each(tree.Limit):
            with context.reporting():
                program.decision_limit = typed(limit.value, Names(), NUMBER)
        for requirement in self.ruleset.each(tree.Requirement):
            with context.reporting():
                program.requirements[requirement.name] = typed(
                    requirement.condition, Names(), YES_NO
                )
        for measure in self.ruleset.each(tree.Measure):
            with context.reporting():
                value, name = self.expression(measure.value), f"measure {measure.name}"
                if not value.type.is_plain:
                    raise mismatch(value, "a number", NUMBER)
                program.functions[name] = model.Function(parameters=(), body=value)
                label = measure.label or spoken(measure.name)
                program.measures.append(model.Figure(name=measure.name, label=label, function=name))
        for picture in self.ruleset.each(tree.Picture):
            with context.reporting():
                size = tuple(typed(side, Names(), NUMBER) for side in picture.size)
                layers = tuple(map(self._check_layer, picture.layers))
                label = picture.label or spoken(picture.name)
                checked = model.Picture(name=picture.name, label=label, size=size, layers=layers)
                program.pictures.append(checked)

    def _check_layer(self, layer: tree.Layer) -> model.Layer:
        expressions, span = self.expressions, layer.span
        things = expressions.listed(layer.things, Names())
        item = self.context.temporary(things.type.element, span)
        names = inside(Names(), item, "it")
        it = tree.Name(span, "it")
        at = layer.at or [tree.Field(span, it, tree.Name(span, axis)) for axis in ("column", "row")]
        checked = model.Layer(
            things=things,
            item=item.value,
            at=tuple(expressions.typed(number, names, NUMBER) for number in at),
            toward=tuple(expressions.typed(number, names, NUMBER) for number in layer.toward),
            radius=layer.radius and expressions.typed(layer.radius, names, NUMBER),
            text=Expr(Op.TEXT, TEXT, span, (expressions.value(layer.text, names),)),
            player=layer.player and expressions.typed(layer.player, names, PLAYER),
        )
        return checked.rewritten(without_dice)

    def _is_ruled_out(self, example: tree.Example) -> bool:
        """Whether it is for a number of players that only some other variant does not take."""
        ruleset, author = self.ruleset, example.span.variant
        known = [
            u for u in ruleset.variants if u.name == author or ruleset.builds_on(author, u.name)
        ]
        counts = [unit.header.players for unit in (ruleset.game, *known) if unit.header.players][-1]
        return example.players in counts and example.players not in ruleset.players

    def _check_example(self, declaration: tree.Example) -> None:
        context, counts = self.context, self.ruleset.players
        routine = Routine(f"example {declaration.name}", "example", declaration.span)
        example = Example(declaration, routine, declaration.players or counts[0])
        self.program.examples[declaration.name] = example
        context.problems = example.problems
        if example.players not in counts:
            allowed = series([str(count) for count in counts], "or")
            message = (
                f"This example is for {example.players} players, and the game takes {allowed}."
            )
            context.problems += fault("example-players", message, declaration.span).diagnostics
        for setting in declaration.settings:
            with context.reporting():
                usual = self.program.settings.get(setting.name)
                if usual is None:
                    name = tree.Name(setting.span, setting.name)
                    raise context.unknown("setting", name, self.program.settings)
                value = self.expressions.typed(setting.value, Names(), usual.type)
                example.settings[setting.name] = value
        frame = Frame(context, routine, routine.name, Names(), in_example=True)
        body = self.statements.block(declaration.body, frame)
        routine.body = [Scope(f"rule {routine.name}", body)]
        if not any(isinstance(n, tree.Expect | tree.Answer) for n in tree.walk(declaration)):
            message = "This example expects nothing, so it can only fail by a fault."
            context.warn("no-expectation", message, declaration.span, "Add an `expect` line.")
