"""Putting the graph together."""

from collections.abc import Sequence
from itertools import chain

from rulewright.dsl import limits, typed
from rulewright.dsl.diagnostics import Diagnostic, RulesError
from rulewright.dsl.endings import Endings
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, constant
from rulewright.dsl.graph.types import LARGEST, NUMBER
from rulewright.dsl.inflection import spoken
from rulewright.dsl.lowering import loops
from rulewright.dsl.lowering.automas import automa_seats
from rulewright.dsl.lowering.flow import GAME_ROUTINE, Flow
from rulewright.dsl.lowering.inventory import Inventory
from rulewright.dsl.lowering.layout import Capacities, Planner
from rulewright.dsl.lowering.opening import Opening
from rulewright.dsl.lowering.simplify import Simplifier, is_constant
from rulewright.dsl.lowering.structure import Body, Scope
from rulewright.dsl.program import Program
from rulewright.dsl.syntax import tree

_SEATS = ("Red", "Blue", "Green", "Yellow", "Black", "White", "Orange", "Purple")


def lower(program: Program, players: int, examples: Sequence[typed.Example] = ()) -> model.Graph:
    """`examples` get entries of their own. They must agree in their settings."""
    simplify = Simplifier(program, players, examples[0].overrides if examples else {})
    if unmet := unmet_requirements(simplify):
        raise RulesError(unmet)
    inventory = Inventory(program, simplify)
    names = [*program.routines, GAME_ROUTINE, *(example.routine.name for example in examples)]
    present = {"", *names}
    variables = {name: v for name, v in program.variables.items() if v.routine in present}

    flow, entries = Flow(program, simplify, variables), {}
    for name, routine in program.routines.items():
        ending: Body = []
        if (rounds := program.rounds) and routine is rounds.between:
            ending = Opening(inventory, flow.locals_of(name), rounds.span).next_round(rounds)
        entries[name] = flow.routine(routine, ending)
    whole = _phases(program, flow.locals_of(GAME_ROUTINE), flow.endings)
    outermost = {
        GAME_ROUTINE: (program.ruleset.game.header.span, whole),
        **{e.routine.name: (e.span, Scope(e.routine.exit, [*e.body])) for e in examples},
    }
    for name, (span, body) in outermost.items():
        opening = Opening(inventory, flow.locals_of(name), span).first_values()
        entries[name] = flow.outermost(name, span, [*opening, body])

    planner = Planner(Capacities(inventory, variables, flow.nodes))
    layout = planner.plan(names, filter(flow.is_reentrant, program.routines))
    functions = {name: simplify.function(name) for name in program.functions}
    limit, automas = program.decision_limit, automa_seats(simplify)
    return model.Graph(
        players=players,
        sides=tuple(inventory.sides),
        together=inventory.together,
        seats=_seat_names(program, players, automas),
        automas=automas,
        nodes=tuple(flow.nodes),
        entry=entries[GAME_ROUTINE],
        examples={e.name: entries[e.routine.name] for e in examples},
        phases=tuple(
            model.Choice(name=name, label=phase.label or spoken(name))
            for name, phase in program.ruleset.declared["phase"].items()
        ),
        routines={
            name: model.Routine(
                name=name,
                entry=entries[name],
                parameters=tuple(local.code.name for local in routine.inputs),
                frame=planner.frames[name].start,
                frame_size=len(planner.frames[name]),
            )
            for name, routine in program.routines.items()
        },
        functions=functions,
        temporaries=program.temporaries,
        variables=variables,
        layout=layout,
        kinds=inventory.kinds,
        rows=inventory.rows(),
        attributes=program.printed,
        printed=inventory.printed(),
        choices=program.choices,
        boards=inventory.boards,
        tilings={layout.name: layout.tiling for layout in program.each(typed.Layout)},
        relations=inventory.relations,
        pictures=tuple(picture.rewritten(simplify) for picture in program.pictures),
        constants=_constants(program, simplify),
        score_parts=tuple(program.score_parts),
        measures=tuple(program.measures),
        decision_limit=(
            simplify.number(limit, "The limit", LARGEST, 1) if limit else limits.DEFAULT_DECISIONS
        ),
        made_secret=_made_secret(program),
    )


def unmet_requirements(simplify: Simplifier) -> list[Diagnostic]:
    return [
        Diagnostic("requirement", message, condition.span)
        for message, condition in simplify.program.requirements.items()
        if not simplify.known(condition, "What is required").value
    ]


def _phases(program: Program, local: loops.NewVariable, endings: Endings) -> Scope:
    bodies: dict[str, Body] = {}
    for number, (name, phase) in enumerate(program.declared["phase"].items()):
        current = Expr(Op.READ, NUMBER, phase.span, name=model.PHASE)
        call = nodes.Call(span=phase.span, callee=name, arguments=())
        bodies[name] = [
            nodes.assign(current, constant(number, phase.span)),
            Scope(typed.PHASE, [call]),
        ]
    if rounds := program.rounds:
        repeated = [line for name in rounds.phases for line in bodies[name]]
        bodies |= {name: [] for name in rounds.phases}
        bodies[rounds.phases[0]] = loops.rounds(rounds, repeated, local, endings)
    return Scope(typed.GAME, [endings.played_out.mark, *chain.from_iterable(bodies.values())])


def _seat_names(program: Program, players: int, automas: dict[int, str]) -> tuple[str, ...]:
    names = next((seats.names for seats in program.ruleset.each(tree.Seats)), _SEATS)
    named = [names[at] if at < len(names) else f"Player {at + 1}" for at in range(players)]
    for strategy in program.each(typed.Strategy):
        seats = sorted(seat for seat, name in automas.items() if name == strategy.name)
        for number, seat in enumerate(seats, 1):
            named[seat - 1] = strategy.title + f" {number}" * (len(seats) > 1)
    return tuple(named)


def _made_secret(program: Program) -> dict[str, tuple[str, ...]]:
    ruleset, states = program.ruleset, dict[str, tuple[str, ...]]()
    for change in ruleset.changes:
        was = change.was
        now = program.variables.get(was.name) if isinstance(was, tree.Member) else None
        if not (isinstance(was, tree.Member) and now and now.role == "state"):
            continue
        was_public = all(flag.name == "quiet" for flag in was.flags)
        if was_public and now.visibility != "public":
            authors = (unit.name for unit in ruleset.variants)
            states[now.name] = tuple(a for a in authors if ruleset.knows(a, change.variant))
    return states


def _constants(program: Program, simplify: Simplifier) -> dict[str, Expr]:
    bodies = {name: simplify.function(name).body for name in program.ruleset.declared["define"]}
    defines = {name: body for name, body in bodies.items() if is_constant(body)}
    return {name: simplify.setting(name) for name in program.settings} | defines
