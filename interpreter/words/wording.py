"""Values in the words that one seat reads."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import Any, cast

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError, fault, series
from rulewright.dsl.graph.boards import Spot
from rulewright.dsl.graph.model import Variable
from rulewright.dsl.graph.types import NOTHING, NUMBER, SPOT, TEXT, Type
from rulewright.dsl.inflection import agreeing, indefinite
from rulewright.dsl.source import NOWHERE, Span
from rulewright.interpreter.tabletop import Zone
from rulewright.interpreter.words.naming import UNSEEN, Naming

_LONGEST_WORD = 200
WITHHELD = 2**31
"""In a text, a number that stands for any value which the reader may not know."""


def too_much_text(span: Span = NOWHERE) -> RulesError:
    message = (
        f"The text between two decisions comes to over {limits.TEXT:,} characters, "
        "counting each list item that is gone through to write it."
    )
    return fault("too-much-text", message, span, "Say less, or say it once, after the loop.")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def possessive(owner: str, thing: str) -> str:
    return f"{owner}'s {thing}"


class Wording(Naming):
    """`seats` holds the players' names. `also_known` are pieces that the reader saw just now.

    Where it is `pointing`, the rules chose the pieces to speak of, and may mean a secret pick.
    """

    seats: tuple[str, ...] = ()
    also_known: frozenset[int] = frozenset()
    pointing = False

    @property
    def outlook(self) -> object:
        return self.seat, self.pointing, self.also_known

    def face(self, piece: int) -> int:
        table, m = self.table, self.m
        seats = m[table.seen + piece]
        if self.pointing:
            seats = table.followers(m, piece, self._followers)
        known = piece in self.also_known or table.includes(seats, self.seat)
        return m[table.rows + piece] if known else UNSEEN

    def player(self, seat: int) -> str:
        return "nobody" if seat == NOTHING else (self.seats or self.graph.seats)[seat - 1]

    def label(self, piece: int) -> str:
        """A piece with no article or owner: `galleon`, `Spanish board 2`, `B3`."""
        if piece in self.table.place_labels:
            return self.table.place_labels[piece]
        face, number = self.face(piece), self.number(piece)
        label = (self.table.kinds[piece] if face == UNSEEN else self.graph.rows[face]).label
        zone = self.table.zone_of(self.m, piece).variable
        if number and face != UNSEEN and zone.numbered and zone.is_secret:
            return f"{label} (place {number})"
        return f"{label} {number}" if number else label

    def phrase(self, piece: int, count: int = 1, *, owned: bool = True) -> str:
        """A piece, or `count` like it, in a sentence: `Red's galleon`, `a card`, `3 chests`."""
        kind, face, label = self.table.kinds[piece], self.face(piece), self.label(piece)
        named = kind if face == UNSEEN else self.graph.rows[face]
        plural, numbered = named.plural, label != named.label
        if not numbered and not label[:1].isalpha():
            label, plural = f'"{label}" {kind.label}', f'"{label}" {kind.plural}'
        owner = self.m[self.table.owners + piece]
        if owned and owner != NOTHING and piece not in self.table.place_names:
            whose = self.player(owner)
            return possessive(whose, label) if count == 1 else f"{count} of {whose}'s {plural}"
        if count > 1 or numbered:
            return label if numbered else f"{count} {plural}"
        if face != UNSEEN and self.graph.rows[face].copies == 1:
            return label if label[0].isupper() else f"the {label}"
        return indefinite(label)

    def phrases(self, pieces: Iterable[int], *, owned: bool = True) -> str:
        """Like pieces are counted together, in an order that does not follow the given one."""
        keys = {p: (self.face(p), self.m[self.table.owners + p], self.label(p)) for p in pieces}
        counts, one_of = Counter(keys.values()), {key: piece for piece, key in keys.items()}
        on_boards = all(piece in self.table.place_labels for piece in keys)
        order = sorted(counts, key=one_of.__getitem__) if on_boards else sorted(counts)
        return series([self.phrase(one_of[k], counts[k], owned=owned) for k in order])

    def zone(self, zone: Zone) -> str:
        variable = zone.variable
        if zone.piece == NOTHING:
            return self.variable(variable, zone.seat)
        siblings = self.table.members(variable.holder, "zone")
        only_one = sum(other.type == variable.type for other in siblings) == 1
        only_one &= zone.piece not in self.table.teams
        return self.phrase(zone.piece) if only_one else self.variable(variable, zone.piece)

    def holder(self, variable: Variable, holder: int) -> str:
        return self.player(holder) if variable.holder == "Player" else self.phrase(holder)

    def variable(self, variable: Variable, holder: int) -> str:
        if variable.holder:
            return possessive(self.holder(variable, holder), variable.label)
        return (
            variable.label if variable.label.lower().startswith("the ") else f"the {variable.label}"
        )

    def words(self, type_: Type, value: Any, *, bare: bool = False) -> str:
        """Any value. A `bare` piece has no article or owner."""
        if type_ == TEXT:
            return self.text(value)
        if type_.many:
            if type_.base == "piece" and not bare:
                return self.phrases(value) or "nothing"
            items = [self.words(type_.element, item, bare=bare) for item in value]
            return series(self.graph.tallied(type_, items)) or "none"
        if type_.base == "player":
            return self.player(value)
        if value == NOTHING:
            return "nothing"
        if type_.base == "piece":
            return self.label(value) if bare else self.phrase(value)
        if type_.base == "name":
            return self.graph.rows[int(value)].label
        if type_.base == "choice":
            return self.graph.choices[type_.of][int(value)].label
        if type_ == SPOT:
            return Spot.numbered(value).label
        return "?" if value == WITHHELD else self.option(type_, value)

    def clues(
        self, kind: str, ruled_out: Container[int]
    ) -> Iterator[tuple[Variable, list[int], str]]:
        """Each attribute that this narrows down, the values left to it, and those in words."""
        graph = self.graph
        rows = [row for row in graph.rows_of(kind) if graph.rows[row].copies]
        for name, attribute in graph.attributes.items():
            if attribute.holder != kind or attribute.type.many or attribute.type == TEXT:
                continue
            cells = {row: cast("int", graph.printed[name][row]) for row in rows}
            left = sorted({cell for row, cell in cells.items() if row not in ruled_out})
            if gone := sorted(set(cells.values()) - set(left)):
                named = left if len(left) <= len(gone) else gone
                words = series([self.words(attribute.type, value) for value in named], "or")
                yield attribute, left, words if named is left else f"not {words}"

    def clues_to(self, piece: int) -> Iterable[tuple[Variable, list[int], str]]:
        """What the reader has been told of a piece. The host has what anyone was told."""
        table, kind = self.table, self.table.kinds[piece].name
        if kind not in table.clued:
            return ()
        told = {row: self.m[table.clue(piece, row)] for row in self.graph.rows_of(kind)}
        return self.clues(kind, {r for r in told if told[r] and table.includes(told[r], self.seat)})

    def text(self, fragments: list[tuple[Type, Any]], *, bare: bool = False) -> str:
        """A piece takes its own article or owner, unless the author wrote one before it."""
        text, number, last_word = "", None, ""
        for type_, value in fragments:
            if type_ == TEXT and number is not None:
                value = agreeing(last_word, number, value)
            number = value if type_ == NUMBER else None
            last_word = "".join(text[-_LONGEST_WORD:].lower().split()[-1:])
            determined = bare or last_word in _DETERMINERS or last_word.endswith("'s")
            text += value if type_ == TEXT else self.words(type_, value, bare=determined)
            if len(text) > limits.TEXT:
                raise too_much_text()
        return text


_DETERMINERS = {"the", "a", "an", "their", "your", "its", "this", "that", "another", "each"}
