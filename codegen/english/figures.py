"""Whatever is known before play, in words, for the player counts that a sheet covers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property

from rulewright.codegen.english import words
from rulewright.codegen.english.phrase import has_plural_form, inflected
from rulewright.dsl import typed
from rulewright.dsl.builtins import BOX, NAMES, SEAT
from rulewright.dsl.diagnostics import RulesError, counts_in_words, series
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Cell, Choice, Graph, Noun
from rulewright.dsl.graph.types import NOTHING, Type
from rulewright.dsl.lowering.inventory import cell_value
from rulewright.dsl.lowering.simplify import Simplifier, is_constant
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.expression_builder import PLACEHOLDER
from rulewright.interpreter.game import Rules, compiled_game

TRUTHS = {"yes": True, "true": True, "no": False, "false": False}

PLAYERS = Noun(name="Player", label="player", stated_plural="players")

_FIGURE = re.compile(
    PLACEHOLDER.pattern + r"((?: (?:\[[^\]|]*\|[^\]|]*\]|[a-z]+(?:\(e?s\))?)){0,2})"
)
_COUNTED = re.compile(r"\b(?:an?|one|1|each|per|every) ([a-z]+)", re.IGNORECASE)


class Figures:
    def __init__(self, rules: Rules, players: int | None = None) -> None:
        self.rules = rules
        self.program = compiled_game(rules).program
        self.counts = rules.players if players is None else (players,)
        self.graphs = {count: compiled_game(rules).graph(count) for count in self.counts}
        self.graph = self.graphs[self.counts[0]]
        self._simplifiers = {n: Simplifier(self.program, n, {}) for n in self.counts}
        self._known: dict[Expr, dict[int, Expr]] = {}

    def at(self, graph: Graph, settings: Mapping[str, Expr]) -> "Figures":
        """The figures of one game, such as an example's, which may have settings of its own."""
        other = copy(self)
        other.counts, other.graph, other.graphs = (graph.players,), graph, {graph.players: graph}
        other._simplifiers = {graph.players: Simplifier(self.program, graph.players, settings)}
        other._known = {}
        return other

    def word(self, type_: Type, value: Cell) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, tuple):
            return series([self.word(type_.element, item) for item in value]) or "none"
        if value == NOTHING:
            return "none"
        if type_.base == "yes/no":
            return "yes" if value else "no"
        if type_.base == "choice":
            return self.program.choices[type_.of][value].label
        if type_.base == "name":
            return self.graph.rows[value].label
        if type_.base == "piece":
            return words.indefinite(self.program.kinds[type_.of].label)
        return f"player {value}" if type_.base == "player" else str(value)

    def shown(self, value: Expr) -> str:
        if value.op is Op.TEXT:
            return "".join(map(self.shown, value.args))
        return self.word(value.type, cell_value(value))

    def named(self, name: str) -> dict[int, str]:
        """A setting, constant define or `row.attribute` by player count, if there is one."""
        if "." in name:
            return self.cell(*name.split(".", 1))
        if any(name not in graph.constants for graph in self.graphs.values()):
            return {}
        return {count: self.shown(graph.constants[name]) for count, graph in self.graphs.items()}

    def cell(self, row_name: str, column: str) -> dict[int, str]:
        row = self.program.rows.get(row_name)
        if row is None:
            return {}
        member = f"{row.kind.name}.{column}"
        usual = self.program.initial.get(member, (None,))[0]
        value = row.copies if column == "copies" else row.values.get(member, usual)
        if value is None:
            return {}
        try:
            return {n: self.shown(s.known(value, "A cell")) for n, s in self._simplifiers.items()}
        except RulesError:
            return {}

    def known(self, node: tree.Expression) -> dict[int, Expr]:
        """An expression's value by player count, or nothing if it depends on play."""
        try:
            code = (
                node.code
                if isinstance(node, typed.Value)
                else compiled_game(self.rules).checker.expression(node)
            )
        except RulesError:
            return {}
        if code not in self._known:
            is_closed = not any(
                isinstance(p, tree.Field | tree.Text)
                or (
                    isinstance(p, typed.Name)
                    and (isinstance(p.meaning, Local) or p.meaning in (SEAT, BOX, NAMES["nothing"]))
                )
                for p in tree.walk(node)
            )
            values = {n: simplify(code) for n, simplify in self._simplifiers.items() if is_closed}
            self._known[code] = values if all(map(is_constant, values.values())) else {}
        return self._known[code]

    def fixed(self, node: tree.Expression | None) -> int | None:
        """The one number, or truth, that an expression has at every count."""
        values = list(self.known(node).values()) if node else []
        if not values or not values[0].type.is_plain or len({v.value for v in values}) > 1:
            return None
        return None if values[0].value == NOTHING else values[0].value

    def choice(self, node: tree.Name) -> str | None:
        """The label of the choice that a name stands for, if it stands for one."""
        return (
            node.meaning.label
            if isinstance(node, typed.Name) and isinstance(node.meaning, Choice)
            else None
        )

    def prose(self, text: str) -> str:
        """Fills each `{setting}`, and makes the noun after it agree with the number."""

        def fill(match: re.Match[str]) -> str:
            values = self.named(match[1])
            if not values:
                return match[0]
            many = set(values.values()) != {"1"}
            counted, rest = _counted(inflected(match[2], plural=many), self._nouns)
            if counted and not has_plural_form(match[2]) and self._flips(match[1], many):
                counted = (words.plural if many else words.singular)(counted)
            return by_count(values, counted) + rest

        return _FIGURE.sub(fill, text)

    def _flips(self, name: str, many: bool) -> bool:
        """Whether a figure has changed to or from 1 since its prose was written."""
        row, _, column = name.partition(".")
        for change in compiled_game(self.rules).ruleset.changes:
            was = change.was
            if isinstance(was, tree.Setting) and was.name == name:
                return (was.value.span.text == "1") == many
            if isinstance(was, tree.Row) and was.name == row and (cell := was.cell(column)):
                return (cell.text == "1") == many
        return False

    @cached_property
    def _nouns(self) -> set[str]:
        """Words that the rules themselves count, as in `a ship` or `ship(s)`."""
        labels = [kind.label for kind in self.program.kinds.values()]
        labels += [row.noun.label for row in self.program.rows.values()]
        text = " ".join(note.text for note in all_notes(self.rules))
        found = {*map(words.head_of, labels), *_COUNTED.findall(text)}
        found |= set(re.findall(r"([a-z]+)\(e?s\)", text))
        return found | {words.singular(word) for word in re.findall(r"[}\d] ([a-z]+s)\b", text)}


def _counted(following: str, nouns: set[str]) -> tuple[str, str]:
    """Splits the words after a number at the end of the noun that it counts, if any."""
    parts, end = following.split(), 0
    for at, word in enumerate(parts, 1):
        if word in words.PREPOSITIONS | words.AUXILIARIES | words.DETERMINERS | {"and", "or"}:
            break
        end = at if words.singular(word) in nouns else end
        if words.is_plural(word):
            break
    return "".join(f" {part}" for part in parts[:end]), "".join(f" {p}" for p in parts[end:])


def placeholders(text: str) -> list[str]:
    return PLACEHOLDER.findall(text)


def all_notes(rules: Rules) -> Iterator[tree.Note]:
    ruleset = compiled_game(rules).ruleset
    opening = [note for unit in ruleset.units for note in unit.notes]
    everything = tree.walk(*opening, *ruleset.each(tree.Declaration))
    return (node for node in everything if isinstance(node, tree.Note))


def by_count(values: Mapping[int, str], counted: str = "") -> str:
    """`4 cards`, or `4 cards (3 with 5 or 6 players)`, where `counted` is ` cards`."""
    groups: dict[str, list[int]] = {}
    for count, value in values.items():
        groups.setdefault(value, []).append(count)
    usual, *others = groups
    if len(groups) > 2 and len(groups) == len(values) and all(v.isdigit() for v in groups):
        counts = series([str(count) for count in values], "or")
        return f"{series(list(groups), 'or')}{counted} (for {counts} players)"
    exceptions = "; ".join(f"{v} with {player_counts(groups[v])}" for v in others)
    return f"{usual}{counted} ({exceptions})" if others else usual + counted


def player_counts(counts: Sequence[int]) -> str:
    return f"{counts_in_words(counts)} player{'' if list(counts) == [1] else 's'}"
