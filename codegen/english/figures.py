"""Whatever is known before play, in words, for the player counts that a sheet covers."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import eq, ge, gt, le, lt
from weakref import WeakKeyDictionary

from rulewright.codegen.english import nouns
from rulewright.codegen.english.usage import Usage, built_in, is_use, key_of, negated
from rulewright.dsl import typed, verbs
from rulewright.dsl.diagnostics import RulesError, counts_in_words, series
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Cell, Choice, Graph, Noun
from rulewright.dsl.graph.types import NOTHING, Type
from rulewright.dsl.inflection import has_plural_form, indefinite, settled
from rulewright.dsl.lowering.inventory import cell_value
from rulewright.dsl.lowering.simplify import Simplifier, is_constant
from rulewright.dsl.pipeline import CompiledGame
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.expression_builder import PLACEHOLDER

PLAYERS = Noun(name="Player", label="player", stated_plural="players")
COMPARISONS = {"is": eq, "<": lt, "<=": le, ">": gt, ">=": ge}

_FIGURE = re.compile(
    PLACEHOLDER.pattern + r"((?: (?:\[[^\]|]*\|[^\]|]*\]|[a-z]+(?:\(e?s\))?)){0,2})"
)
_COUNTED = re.compile(r"\b(?:an?|one|1|each|per|every) ([a-z]+)", re.IGNORECASE)
_USAGES = WeakKeyDictionary[CompiledGame, Usage]()  # every sheet and example of a game shares one


class Figures:
    """`blank_states` are those that stay `nothing` or no all game. `Flow` finds them."""

    def __init__(
        self,
        game: CompiledGame,
        players: int | None = None,
        example: Graph | None = None,
        settings: Mapping[str, Expr] | None = None,
    ) -> None:
        """An `example`'s graph may have `settings` of its own."""
        self.game, self.program = game, game.program
        self.counts = game.players if players is None else (players,)
        self.graphs = {count: example or game.graph(count) for count in self.counts}
        self.graph = self.graphs[self.counts[0]]
        self.blank_states: set[str] = set()
        self._simplifiers = {n: Simplifier(self.program, n, settings or {}) for n in self.counts}
        self._known: dict[Expr, dict[int, Expr]] = {}

    @cached_property
    def usage(self) -> Usage:
        if self.game not in _USAGES:
            _USAGES[self.game] = Usage(self.program)
        return _USAGES[self.game]

    def word(self, type_: Type, value: Cell) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, tuple):
            items = [self.word(type_.element, item) for item in value]
            return series(self.graph.tallied(type_, items)) or "none"
        if value == NOTHING:
            return "none"
        if type_.base == "yes/no":
            return "yes" if value else "no"
        if type_.base == "choice":
            return self.program.choices[type_.of][value].label
        if type_.base == "name":
            return self.graph.rows[value].label
        if type_.base == "piece":
            return indefinite(self.program.kinds[type_.of].label)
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

    def copies(self, row: str) -> int:
        """With the fewest players that have any."""
        numbered = self._simplifiers[self.counts[0]].row_numbers[row]
        return next(
            filter(None, (graph.rows[numbered].copies for graph in self.graphs.values())), 0
        )

    def known(self, node: typed.Expression) -> dict[int, Expr]:
        """An expression's value by player count, or nothing if it depends on play."""
        if node.code not in self._known:
            is_closed = not any(map(_depends_on_play, tree.walk(node)))
            values = {n: fold(node.code) for n, fold in self._simplifiers.items() if is_closed}
            self._known[node.code] = values if all(map(is_constant, values.values())) else {}
        return self._known[node.code]

    def fixed(self, node: typed.Expression | None) -> int | None:
        """The one number, or truth, that an expression has at every count."""
        values = list(self.known(node).values()) if node else []
        if not values or not values[0].type.is_plain or len({v.value for v in values}) > 1:
            return None
        return None if values[0].value == NOTHING else values[0].value

    def truth(self, test: typed.Expression | None) -> bool | None:
        """Whether it always or never holds, if the settings and the pieces in play decide that."""
        if test is None or (fixed := self.fixed(test)) is not None:
            return test is None or bool(fixed)
        if inner := negated(test):
            return None if (truth := self.truth(inner)) is None else not truth
        if not isinstance(test, typed.Binary):
            return False if self._is_blank(test) else None
        if test.operator in ("and", "or"):
            both, decisive = {self.truth(test.left), self.truth(test.right)}, test.operator == "or"
            return decisive if decisive in both else None if None in both else not decisive
        if not test.operator.startswith("is"):
            return None
        for one, other in ((test.left, test.right), (test.right, test.left)):
            row, given = next(typed.uses(one), None), getattr(other, "meaning", None)
            is_absent = isinstance(row, tree.Row) and not self.copies(row.name)
            is_there = isinstance(given, Local) and key_of(given.code) not in self.usage.makers
            if self._is_blank(one) and built_in(other) == "nothing":
                return "not" not in test.operator
            compared = other.items if isinstance(other, typed.ListOf) else (other,)
            is_in_play = other.type.base != "name" or {*map(built_in, compared)} == {"name"}
            if (is_absent and is_in_play) or (self._is_blank(one) and is_there):
                return "not" in test.operator
        return None

    def rows_passing(self, test: typed.Expression, piece: Expr) -> set[str] | None:
        """The rows whose pieces pass a test of that name, if what is printed on them decides."""
        if not isinstance(test, typed.Binary):
            return None
        if test.operator in ("and", "or"):
            one, other = (self.rows_passing(side, piece) for side in (test.left, test.right))
            if one is None or other is None:
                return None
            return one & other if test.operator == "and" else one | other
        left, row = test.left, next(typed.uses(test.right), None)
        if is_use(left, piece) and test.operator == "is" and isinstance(row, tree.Row):
            return {row.name}
        holds, bound = COMPARISONS.get(test.operator), self.fixed(test.right)
        label = (
            choice.label
            if isinstance(choice := getattr(test.right, "meaning", None), Choice)
            else ""
        )
        if not (isinstance(left, typed.Field) and is_use(left.subject, piece) and holds):
            return None
        if (bound is None and not label) or left.meaning.name not in self.program.printed:
            return None
        found = set()
        for name in (n for n, r in self.program.rows.items() if r.kind.name == piece.type.of):
            cell, *others = set(self.cell(name, left.name.name).values()) or {""}
            if others or not cell or not (label or cell.isdigit()):
                return None
            if holds(cell, label) if label else holds(int(cell), bound or 0):
                found.add(name)
        return found

    def _is_blank(self, node: typed.Expression) -> bool:
        return any(declared.name in self.blank_states for declared in typed.uses(node))

    def prose(self, text: str) -> str:
        """Fills each `{setting}`, and makes the noun after it agree with the number."""

        def fill(match: re.Match[str]) -> str:
            values = self.named(match[1])
            if not values:
                return match[0]
            many = set(values.values()) != {"1"}
            counted, rest = _counted(settled(match[2], plural=many), self._nouns)
            if counted and not has_plural_form(match[2]) and self._flips(match[1], many):
                counted = (nouns.plural if many else nouns.singular)(counted)
            return by_count(values, counted) + rest

        return _FIGURE.sub(fill, text)

    def _flips(self, name: str, many: bool) -> bool:
        """Whether a figure has changed to or from 1 since its prose was written."""
        row, _, column = name.partition(".")
        for change in self.program.ruleset.changes:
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
        text = " ".join(note.text for _, notes in self.program.ruleset.prose() for note in notes)
        found = {*map(nouns.head_of, labels), *_COUNTED.findall(text)}
        found |= set(re.findall(r"([a-z]+)\(e?s\)", text))
        return found | {nouns.singular(word) for word in re.findall(r"[}\d] ([a-z]+s)\b", text)}


def _counted(following: str, countable: set[str]) -> tuple[str, str]:
    """Splits the words after a number at the end of the noun that it counts, if any."""
    parts, end = following.split(), 0
    for at, word in enumerate(parts, 1):
        if word in verbs.PREPOSITIONS | verbs.AUXILIARIES | verbs.DETERMINERS | {"and", "or"}:
            break
        end = at if nouns.singular(word) in countable else end
        if nouns.is_plural(word):
            break
    return "".join(f" {part}" for part in parts[:end]), "".join(f" {p}" for p in parts[end:])


def _depends_on_play(node: tree.Node) -> bool:
    is_local = isinstance(node, typed.Name) and isinstance(node.meaning, Local)
    is_vague = built_in(node) in ("p1", "box", "nothing")
    return is_local or is_vague or isinstance(node, tree.Field | tree.Text)


def placeholders(text: str) -> list[str]:
    return PLACEHOLDER.findall(text)


def split_by_count(values: Mapping[int, str]) -> tuple[str, str]:
    """`4` and `(3 with 5 or 6 players)`. What is counted goes between them."""
    groups: dict[str, list[int]] = {}
    for count, value in values.items():
        groups.setdefault(value, []).append(count)
    usual, *others = groups
    if len(groups) > 2 and len(groups) == len(values) and all(v.isdigit() for v in groups):
        counts = series([str(count) for count in values], "or")
        return series(list(groups), "or"), f"(for {counts} players)"
    exceptions = "; ".join(f"{v} with {player_counts(groups[v])}" for v in others)
    return usual, f"({exceptions})" if others else ""


def by_count(values: Mapping[int, str], counted: str = "") -> str:
    """`4 cards`, or `4 cards (3 with 5 or 6 players)`, where `counted` is ` cards`."""
    usual, aside = split_by_count(values)
    return f"{usual}{counted} {aside}".rstrip()


def player_counts(counts: Sequence[int]) -> str:
    return f"{counts_in_words(counts)} player{'' if list(counts) == [1] else 's'}"
