"""Everything in a game that a house rule can name."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from rulewright.catalogue import catalogue
from rulewright.codegen.english.figures import Figures
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import counts_in_words
from rulewright.dsl.graph.types import Type
from rulewright.dsl.pipeline import as_rules_text
from rulewright.dsl.scopes import Scope
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import named_parts
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.library import is_bundled_source


@dataclass(frozen=True)
class Hook:
    """`name` is as a variant writes it. `scope` has the names that can be used there.

    `brings` are those of them that a rule starts with, or that a step adds to the ones before.
    """

    sort: str
    name: str
    detail: str = ""
    scope: dict[str, str] | None = None
    inside: str | None = None
    variant: str | None = None
    brings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Section:
    """`usage` shows the edits that apply to these hooks."""

    title: str
    usage: str
    hooks: list[Hook]


def sections(rules: Rules, players: int | None) -> list[Section]:
    of = _Hooks(rules, players)
    flow_edits = (
        "trigger NAME before|after|instead of RULE.STEP: · replace step RULE.STEP: · "
        "forbid RULE.DECISION as NAME when TEST"
    )
    return [
        Section("Settings", "set NAME = VALUE", [*of.settings()]),
        Section(
            "Phases",
            "add phase NAME after PHASE: · add step PHASE.NAME after STEP:",
            [*of.flows("phase"), *of.rounds()],
        ),
        Section("Rules", flow_edits, [*of.flows("rule")]),
        Section("Events", "replace ability ROW.EVENT:", [*of.flows("event"), *of.abilities()]),
        Section(
            "Triggers", "replace trigger NAME ...: · remove trigger NAME", [*of.flows("trigger")]
        ),
        Section(
            "Reactions", "replace reaction NAME ...: · remove reaction NAME", [*of.reactions()]
        ),
        Section("Modifiers and limits", "remove modifier|forbid|allow NAME", [*of.adjustments()]),
        Section(
            "Strategies",
            "--bots NAME · automa NAME plays SEAT · add|replace priorities NAME.RULE.DECISION:",
            [*of.strategies()],
        ),
        Section("Defines", "modifier NAME of DEFINE(...) = VALUE when TEST", [*of.defines()]),
        Section("Score parts", "add|replace part score.NAME = VALUE", [*of.score_parts()]),
        Section("Zones and states", "add to kind KIND: · replace zone NAME: ...", [*of.members()]),
        Section("Pieces", "change pieces KIND: · remove pieces ROW", [*of.pieces()]),
        Section("Bundled variants", "--with NAME", [*of.variants()]),
    ]


def type_words(type_: Type) -> str:
    """A type as it is written in rules."""
    words = str(type_)
    return words.partition(" ")[2] if words.startswith(("a ", "an ")) else words


class _Hooks:
    def __init__(self, rules: Rules, players: int | None) -> None:
        self._rules, self._program = rules, compiled_game(rules).program
        self._declared = self._program.declared
        self._counts = rules.players if players is None else (players,)
        self._figures = Figures(compiled_game(rules), players)

    def settings(self) -> Iterator[Hook]:
        values = {count: self._rules.settings(count) for count in self._counts}
        for name, setting in self._declared["setting"].items():
            counts = defaultdict(list)
            for count in self._counts:
                counts[as_rules_text(values[count][name])].append(count)
            shown = [f"{value} with {counts_in_words(n)} players" for value, n in counts.items()]
            detail = f"= {'; '.join(shown if len(counts) > 1 else counts)}"
            if choices := self._program.choices.get(self._program.settings[name].type.of):
                detail += f" (of {', '.join(choice.name for choice in choices)})"
            label = f' "{setting.label}"' if setting.label else ""
            yield Hook("setting", name, detail + label, variant=setting.span.variant)

    def flows(self, category: str) -> Iterator[Hook]:
        for name, holder in self._declared[category].items():
            yield from self._flow(category, name, holder)

    def rounds(self) -> Iterator[Hook]:
        if rounds := self._program.rounds:
            detail = f"of {', '.join(rounds.phases)}, until {rounds.until.span.text}"
            yield Hook("rounds", rounds.name, detail, variant=rounds.span.variant)
            yield from self._flow("rule", rounds.between.name, rounds.between)

    def abilities(self) -> Iterator[Hook]:
        """Those with nothing inside to hook are only named, on one line for each event."""
        plain = defaultdict(list)
        for name, ability in self._declared["ability"].items():
            if any(named_parts(ability)):
                yield from self._flow("ability", name, ability)
            else:
                row, _, event = name.partition(".")
                plain[event].append(row)
        yield from (Hook("ability", f"ROW.{e}", ", ".join(rows)) for e, rows in plain.items())

    def reactions(self) -> Iterator[Hook]:
        for found in self._program.each(typed.Reaction):
            name, author, decision = found.name, found.span.variant, found.decision
            detail = f"to {', '.join(target.name for target in found.targets)}"
            yield Hook(
                "reaction", name, detail, _scope_at(self._program.routines[name]), None, author
            )
            yield Hook("decision", decision.question.path, "", _scope_at(decision), name, author)
            yield from [*self._flow("reaction", name, found)][1:]

    def adjustments(self) -> Iterator[Hook]:
        for sort, word in (("modifier", "of"), ("forbid", "on"), ("allow", "on")):
            for name, found in self._declared[sort].items():
                assert isinstance(found, tree.Modifier | tree.Restriction)
                yield Hook(sort, name, f"{word} {found.target.name}", variant=found.span.variant)

    def strategies(self) -> Iterator[Hook]:
        for found in self._program.each(typed.Strategy):
            name = found.name
            yield Hook("strategy", name, f'"{found.title}"', variant=found.span.variant)
            for plan in found.plans:
                scope = _scope_in(plan.lines[0].scope) if plan.lines else None
                yield Hook("priorities", f"{name}.{plan.name}", "", scope, name, plan.span.variant)
        for automa in self._program.each(typed.Automa):
            detail = f"plays {automa.seats.span.text}"
            yield Hook("automa", automa.name, detail, variant=automa.span.variant)

    def defines(self) -> Iterator[Hook]:
        for define in self._program.each(typed.Define):
            taken = ", ".join(f"{p.name}: {_written(p.type)}" for p in define.parameters)
            gives = f"gives {type_words(define.type)}"
            detail = f"({taken}) {gives}" if taken else gives
            yield Hook("define", define.name, detail, variant=define.span.variant)

    def score_parts(self) -> Iterator[Hook]:
        score = self._declared["define"]["score"]
        for part in score.parts if isinstance(score, tree.Define) else ():
            formula = f"= {part.value.span.text}"
            yield Hook("part", f"score.{part.name}", formula, variant=part.span.variant)

    def members(self) -> Iterator[Hook]:
        for member in sorted(self._program.each(tree.Member), key=lambda m: m.name.split(".")[:-1]):
            held = _written(member.type) + (f" for each {member.each.name}" if member.each else "")
            detail = ", ".join([held, *(flag.name for flag in member.flags)])
            own = member.name.rpartition(".")[2]
            for name in [f"{kind}.{own}" for kind in member.subkinds] or [member.name]:
                yield Hook(member.role, name, detail, variant=member.span.variant)
        graph = self._figures.graph
        for board in self._program.each(tree.Grid):
            detail = f"{board.shape}, {len(graph.boards[board.name].places)} places"
            if board.shape == "squares":
                grid = graph.grids[board.name]
                detail = f"{grid.rows} by {grid.columns}"
            yield Hook("grid", board.name, detail)
        for team in self._program.each(tree.Team):
            yield Hook("team", team.name, variant=team.span.variant)
        for kind in self._program.each(tree.Subkind):
            detail = f"is {kind.parent.name}: {', '.join(kind.rows)}"
            yield Hook("kind", kind.name, detail, variant=kind.span.variant)
        for name, choices in self._program.choices.items():
            yield Hook("choices", name, ", ".join(choice.name for choice in choices))

    def pieces(self) -> Iterator[Hook]:
        graph = self._figures.graph
        for kind in graph.kinds:
            rows = [
                row.name if row.copies == 1 else f"{row.name} ({row.copies})"
                for row in graph.rows
                if row.kind == kind
            ]
            if rows:
                varying = len({g.kinds[kind].count for g in self._figures.graphs.values()}) > 1
                note = f"; copies are for {graph.players} players" if varying else ""
                yield Hook("pieces", kind, ", ".join(rows) + note)

    def variants(self) -> Iterator[Hook]:
        listings = [listing for listing in catalogue() if listing.game == self._rules.name]
        ours = is_bundled_source(self._program.ruleset.game.header.span.source.name)
        for listing in listings if ours else ():
            if listing.base:
                plain = listing.summary and "{" not in listing.summary
                yield Hook("variant", listing.name, listing.summary if plain else listing.title)

    def _flow(self, category: str, name: str, holder: tree.Declaration) -> Iterator[Hook]:
        detail = f"{holder.timing} {holder.target.name}" if isinstance(holder, tree.Trigger) else ""
        if isinstance(holder, tree.Routine) and holder.gives:
            detail = f"gives {_written(holder.gives)}"
        whole = _scope_at(holder) or {}
        known = [local.name for local in holder.inputs] if isinstance(holder, typed.Routine) else []
        yield Hook(category, name, detail, whole, None, holder.span.variant, tuple(known))
        for sort, path, _, node in named_parts(holder):
            scope = _scope_at(node)
            brings = [n for n in scope or () if sort == "decision" or n not in known]
            known += brings if sort == "step" else ()
            yield Hook(sort, f"{name}.{path}", "", scope, name, node.span.variant, tuple(brings))


def _scope_at(node: tree.Node) -> dict[str, str] | None:
    """The names that a trigger after it, or a `forbid` on it, can use."""
    if not isinstance(node, typed.Hookable | typed.Decision):
        return None
    return _scope_in(node.scope_after if isinstance(node, typed.Hookable) else node.ruling_scope)


def _scope_in(scope: Scope) -> dict[str, str]:
    return {name: type_words(local.code.type) for name, local in scope.locals().items()}


def _written(type_: tree.TypeName | None) -> str:
    return f"{'list of ' * type_.many}{type_.name}" if type_ else "?"
