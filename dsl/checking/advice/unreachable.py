"""Finding what can never run, because the game has always ended before it."""

from collections.abc import Iterator

from rulewright.dsl.program import Program
from rulewright.dsl.syntax import tree
from rulewright.dsl.typed import GAME


def never_reached(program: Program) -> tuple[set[str], set[str]]:
    """The phases and steps that never start, and those that start but never finish.

    It errs towards silence: a phase with any other way out is taken to finish.
    """
    unstarted, unfinished = set[str](), set[str]()
    for phase in program.ruleset.each(tree.Routine):
        if phase.role != "phase":
            continue
        if unfinished & program.ruleset.declared["phase"].keys():
            unstarted |= {phase.name, *_steps(phase.name, phase)}
        elif not _has_other_exit(program, phase) and any(map(_is_final, phase.body)):
            unfinished.add(phase.name)
            ended = False
            for statement in _in_sequence(phase.body):
                if ended:
                    unstarted |= _steps(phase.name, statement)
                elif not isinstance(statement, tree.Step):
                    ended = _is_final(statement)
                elif _is_final(statement):
                    unfinished.add(f"{phase.name}.{statement.name}")
    return unstarted, unfinished


def _in_sequence(block: tree.Block) -> Iterator[tree.Statement]:
    for statement in block:
        yield statement
        if isinstance(statement, tree.Step):
            yield from _in_sequence(statement.body)


def _steps(owner: str, holder: tree.Node) -> set[str]:
    return {f"{owner}.{node.name}" for node in tree.walk(holder) if isinstance(node, tree.Step)}


def _is_final(statement: tree.Statement) -> bool:
    match statement:
        case tree.Step():
            return any(map(_is_final, statement.body))
        case tree.Repeat():
            return not (statement.times or statement.until)
        case tree.TakeTurns():
            return not (statement.among or statement.skipping or statement.until)
    return isinstance(statement, tree.End) and statement.what.name == GAME


def _has_other_exit(program: Program, phase: tree.Routine) -> bool:
    triggers = program.ruleset.each(tree.Trigger)
    laid_on = [t for t in triggers if t.target.name.split(".")[0] == phase.name]
    leaves = {s for name in program.reachable({phase.name}) for s in program.routines[name].leaves}
    return bool(leaves & {"phase", f"rule {phase.name}"}) or any(
        isinstance(node, tree.Cancel)
        or (isinstance(node, tree.End) and node.what.name != GAME)
        or (isinstance(node, tree.Trigger) and node.timing == "instead of")
        for node in tree.walk(phase, *laid_on)
    )
