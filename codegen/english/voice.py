"""What the parts of the generator share: the rules, and what each name stands for here."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from rulewright.codegen.english import nouns
from rulewright.codegen.english.figures import Figures
from rulewright.codegen.english.phrases import YOU, Clause, Entity, Figure, Phrase, Thing
from rulewright.codegen.english.usage import Key, Usage, key_of
from rulewright.dsl import typed
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import TEAM
from rulewright.dsl.graph.types import NUMBER, PLAYER, SPOT, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.program import Program
from rulewright.dsl.scopes import Local
from rulewright.dsl.source import Span


@dataclass(frozen=True)
class Voice(ABC):
    """`terms` collects the defines that were named, so that a sheet can explain them.

    `actor` is who carries out an instruction that names nobody. In an ability, `bearer` is the
    name for the piece that has it, and that piece's row. `seats` are the players' names in an
    example. `implied` are statements that an opening such as "once a game" has already told.
    """

    figures: Figures
    names: Mapping[Key, Phrase] = field(default_factory=dict)
    terms: dict[str, typed.Define] = field(default_factory=dict)
    actor: Phrase | None = None
    bearer: tuple[Key, str] = ("", "")
    seats: tuple[str, ...] = ()
    implied: frozenset[Span] = frozenset()
    stand_ins: Mapping[Span, Phrase] = field(default_factory=dict)  # for what was just told
    replaced: typed.Step | typed.Routine | None = None  # by the `instead of` that it speaks for
    needs: Counter[Key] = field(default_factory=Counter)  # how often its trigger reads each name
    owned: frozenset[Key] = frozenset()  # those of them whose owners it speaks of
    pending: frozenset[Span] = frozenset()  # choices that are made but not yet carried out
    fresh: frozenset[Key] = frozenset()  # what has only just been chosen or rolled
    upcoming: typed.Block = ()  # what its trigger comes just before
    feat: Clause | None = None  # what makes the reader the one that a trigger is about
    looks_back: bool = False  # the names that it has not been told of were made earlier in play
    unknown: dict[Key, Phrase] = field(default_factory=dict)  # what those were called
    people: dict[tuple[Phrase | None, Hashable], Phrase] = field(default_factory=dict)

    @abstractmethod
    def thing(self, node: typed.Expression) -> Phrase: ...

    @abstractmethod
    def items(self, node: typed.Expression) -> Thing:
        """A list by what is in it: `the cards in the deck` rather than `the deck`."""

    @abstractmethod
    def claim(self, node: typed.Expression, *, denied: bool = False) -> Phrase: ...

    @property
    def program(self) -> Program:
        return self.figures.program

    @property
    def usage(self) -> Usage:
        return self.figures.usage

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def knowing(self, code: Expr, phrase: Phrase) -> Self:
        return self.but(names={**self.names, key_of(code): phrase})

    def person(self, holder: Phrase | None, role: Hashable, phrase: Phrase) -> Phrase:
        """The same phrase each time for `the ship's owner`, so that it can then be "they"."""
        is_one = (phrase.person or role == "team") and not phrase.plural
        return self.people.setdefault((holder, role), phrase) if is_one else phrase

    def familiar(self) -> Self:
        """For a new passage, whose reader has already met `a ship` and now needs `the ship`."""
        met = {
            key: phrase.but(first=None)
            for key, phrase in self.names.items()
            if isinstance(phrase, Entity) and getattr(phrase.first, "determiner", "the") != "the"
        }
        actor = next((met[key] for key in met if self.names[key] is self.actor), self.actor)
        return self.but(names={**self.names, **met}, actor=actor)

    def lettered(self, code: Expr) -> Self:
        """A voice in which a number that could be any is `N`, or the next free letter."""
        used = {phrase.text for phrase in self.names.values() if isinstance(phrase, Figure)}
        letter = next((letter for letter in "NMKJPQR" if letter not in used), "Z")
        return self.knowing(code, Figure(letter, abstract=True))

    def addressing(self, inputs: Iterable[Local]) -> Self:
        """The only player among a rule's values, or the one called `player`, becomes "you"."""
        players = [local for local in inputs if local.code.type == PLAYER]
        you = [x for x in players if x.name == "player"] or players
        return self.knowing(you[0].code, YOU).but(actor=YOU) if len(you) == 1 else self

    def with_item(
        self, code: Expr, first: Phrase | None = None, adjective: str = ""
    ) -> tuple[Self, Entity]:
        """A voice in which a name stands for one new entity, which is later `that card`."""
        sort = self.noun(code.type)
        if code.type == NUMBER and isinstance(first, Thing):
            sort = sort.but(one=first.one)
        later = sort.several("those") if code.type.many else sort.single("that")
        later = later.but(determiner="the", before=(adjective,)) if adjective else later
        item = Entity(later, first, plural=later.plural, person=sort.person, abstract=sort.abstract)
        return self.knowing(code, item), item

    def noun(self, type_: Type) -> Thing:
        """What a value of a type is called."""
        kind = self.program.kinds.get(type_.of)
        if kind and type_.base == "name":
            return Thing("type", "types", abstract=True, typifies=kind.plural)
        if kind:
            return Thing(kind.label, kind.plural, team=type_.of == TEAM)
        if type_.element == SPOT:
            return Thing("spot", "spots")
        plain = {"player": "player", "number": "number", "yes/no": "answer"}
        one = plain.get(type_.base) or spoken(type_.of.rpartition(".")[2]).lower() or "item"
        is_player = type_.base == "player"
        return Thing(
            nouns.singular(one), nouns.plural(one), person=is_player, abstract=not is_player
        )
