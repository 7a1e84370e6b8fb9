"""All that can be found wrong with rules that load, without playing them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulewright.codegen.english.figures import Figures
from rulewright.codegen.english.proofreading import proofread
from rulewright.codegen.looks.catalogue import Looks
from rulewright.dsl.diagnostics import (
    Diagnostic,
    RulesError,
    counts_in_words,
    in_reading_order,
    warning,
)
from rulewright.dsl.graph.divisions import divisions_by_zero
from rulewright.dsl.graph.model import Graph
from rulewright.dsl.graph.quiet_answers import unshown_answers
from rulewright.interpreter.examples import ExampleResult, run_examples
from rulewright.interpreter.game import Rules, compiled_game


def lint(rules: Rules, counts: Sequence[int]) -> tuple[Diagnostic, ...]:
    """The errors and warnings for those numbers of players."""
    faults = list(_lowering_faults(rules, counts))
    advice: list[Diagnostic] = []
    if not faults:
        figures = Figures(compiled_game(rules), None if counts[1:] else counts[0])
        advice += [*proofread(figures), *Looks(figures).problems()]
    quiet = () if faults else _quiet_secrets(compiled_game(rules).graph(counts[-1]))
    return in_reading_order([*faults, *_example_faults(rules), *rules.warnings, *advice, *quiet])


def how_to_mend(result: ExampleResult) -> str:
    return (
        f"The variant `{result.broken_by}` breaks the example `{result.name}`, which passes "
        f"without it.\nIf that is on purpose, write `remove example {result.name}` in "
        f"`{result.broken_by}`,\nor `replace example {result.name}:` with what now happens."
    )


def _quiet_secrets(graph: Graph) -> Iterator[Diagnostic]:
    kept = (graph.nodes[at] for at, is_kept in unshown_answers(graph).items() if is_kept)
    for name, span in {q.name: q.span for node in kept for q in node.footprint().questions}.items():
        message = f"Another player is asked before anything shows the answer to `{name}`."
        hint = "`quietly` only leaves out a line of the log. For a secret, write `secretly`."
        yield warning("quiet-secret", message, span, hint)


def _lowering_faults(rules: Rules, counts: Sequence[int]) -> Iterator[Diagnostic]:
    """Some faults show only at some player counts. Each is given once, with those counts."""
    found: dict[tuple[str, str], tuple[Diagnostic, list[int]]] = {}
    for count in counts:
        try:
            faults = tuple(divisions_by_zero(compiled_game(rules).graph(count)))
        except RulesError as error:
            faults = error.diagnostics
        for fault in faults:
            found.setdefault((str(fault.span), fault.message), (fault, []))[1].append(count)
    for fault, failing in found.values():
        yield _hinted(fault, f"This happens with {counts_in_words(failing)} players.")


def _example_faults(rules: Rules) -> Iterator[Diagnostic]:
    """An example that cannot be checked is only a warning if a later variant is the cause."""
    faulty = [name for name, e in compiled_game(rules).program.examples.items() if e.problems]
    for result in run_examples(rules, faulty) if faulty else ():
        for problem in result.problems:
            if result.broken_by:
                yield replace(_hinted(problem, how_to_mend(result)), severity="warning")
            else:
                yield problem


def _hinted(diagnostic: Diagnostic, hint: str) -> Diagnostic:
    return replace(diagnostic, hint=f"{diagnostic.hint}\n{hint}".strip())
