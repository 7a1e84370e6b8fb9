"""Automas and strategies, as lists that a person can follow at the table.

The lists are always generated, so they say what is played. Prose only introduces them.
"""

from rulewright.codegen.english import priorities
from rulewright.codegen.english.figures import player_counts
from rulewright.codegen.english.nouns import ordinal
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.english.speaker import Speaker
from rulewright.codegen.printing.document import Line, Section, numbered
from rulewright.codegen.printing.writer import Writer, anchor_of
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import series
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree

_HOW = (
    "For each choice, go down its list. Each line narrows the options that are left: skip one that "
    "would leave none. Pick at random among any that are still tied, and wherever there is no list."
)


def automas(writer: Writer) -> list[Section]:
    """One for each strategy that has a seat with some number of players, or that has lost it."""
    found = [
        _section(writer, strategy, [*seats, *lists(writer, strategy)])
        for strategy in writer.program.each(typed.Strategy)
        if (seats := seating(writer, strategy.name))
    ]
    for change in writer.amendments.removals("automa"):
        name, mark = change.edit.path, writer.amendments.mark([change])
        title = getattr(writer.declared["strategy"].get(name), "title", capitalised(spoken(name)))
        line = Line("This automa is left out, and a person takes its seat.", made="sentence")
        found.append(Section(f"automa-{len(found)}", title, [line], house_rule=mark))
    return found


def advice(writer: Writer) -> Section:
    """The other strategies, which are no part of the rules."""
    found = [
        _section(writer, strategy, lists(writer, strategy, explained=False))
        for strategy in writer.program.each(typed.Strategy)
        if strategy.plans and not (strategy.problems or seating(writer, strategy.name))
    ]
    opening = [Line(f"These are ways to play, and not rules. {_HOW}")] if found else []
    return Section("strategies", "Strategies", opening, sections=found)


def _section(writer: Writer, strategy: typed.Strategy, lines: list[Line]) -> Section:
    name, amendments = strategy.name, writer.amendments
    mark = amendments.at("strategy", name) or amendments.at("automa", name)
    return Section(anchor_of(strategy), strategy.title, lines, house_rule=mark)


def lists(writer: Writer, strategy: typed.Strategy, *, explained: bool = True) -> list[Line]:
    """The introduction sums them up, so it goes once another author has changed one."""
    amendments, within = writer.amendments, f"{strategy.name}."
    edits = [
        change
        for change in amendments.unknown_to(strategy.span.variant, amendments.changes)
        if change.edit.category == "priorities" and change.edit.path.startswith(within)
    ]
    lines = [] if edits else _introduction(writer, strategy)
    lines += [Line(_HOW, made="sentence")] * explained
    lines += (plan_of(writer, strategy.name, plan) for plan in strategy.plans)
    for change in amendments.removals("priorities"):
        decision = change.edit.path.removeprefix(within)
        if any(change is edit for edit in edits):
            text = f"Its list for choosing the {spoken(decision.rpartition('.')[2])} is left out."
            lines.append(Line(text, style="bullet", house_rule=amendments.mark([change])))
    return lines


def plan_of(writer: Writer, strategy: str, plan: typed.Priorities) -> Line:
    decision, holder = plan.decision, writer.usage.holder_of(plan.name)
    opening = f"{writer.title(holder)}: "
    title = opening + capitalised(priorities.question(decision).removeprefix(opening))
    steps = numbered([priority(writer, plan, x) for x in plan.lines if writer.flow.can_apply(x)])
    prose = " ".join(line.text for line in _introduction(writer, plan))
    mark = writer.amendments.at("priorities", f"{strategy}.{plan.name}")
    return Line(prose, title, "bullet", house_rule=mark, lines=steps)


def priority(writer: Writer, plan: typed.Priorities, line: typed.Priority) -> Line:
    text = Speaker().sentence(priorities.priority(writer.voice, plan, line))
    return Line(text, style="step", made="sentence")


def seating(writer: Writer, name: str) -> list[Line]:
    """Where an automa sits. It is empty if that is nowhere, however many play."""
    counts: dict[tuple[int, ...], list[int]] = {}
    for players, graph in writer.figures.graphs.items():
        if seats := tuple(sorted(n for n, who in graph.automas.items() if who == name)):
            counts.setdefault(seats, []).append(players)
    if not counts:
        return []
    places = [
        f"the {series([ordinal(seat) for seat in seats])} seat{'s' * (len(seats) > 1)}"
        + f" with {player_counts(players)}" * (len(players) < len(writer.figures.graphs))
        for seats, players in counts.items()
    ]
    text = (
        f"This automa counts as a player, and takes {series(places, 'or')}. It follows all the "
        "rules, and you make its moves for it. In its lists, “you” means the automa."
    )
    return [Line(text, made="sentence"), *_introduction(writer, writer.declared["automa"][name])]


def _introduction(writer: Writer, host: tree.Declaration) -> list[Line]:
    is_outdated = host.span in writer.amendments.stale
    return [] if writer.plain.literal or is_outdated else writer.prose(host.notes)
