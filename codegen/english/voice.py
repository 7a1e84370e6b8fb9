"""What the parts of the generator share: the rules, and the names that stand for other words."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from rulewright.codegen.english import claims, things, words
from rulewright.codegen.english.figures import Figures
from rulewright.codegen.english.phrase import Phrase
from rulewright.dsl import typed
from rulewright.dsl.graph.types import NOTHING_TYPE, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.program import Program
from rulewright.dsl.syntax import tree
from rulewright.interpreter.game import compiled_game

# Unicode's non-characters stand for `it` until the sentence around it has taken shape.
_FIRST_MARK, _MARKS = 0xFDD0, 32


@dataclass(frozen=True)
class Voice:
    """`mentioned` collects the defines that were named, so that a sheet can explain them.

    `seats` are the players' names in an example. Elsewhere `p1` is "player 1". In an ability,
    `bearer` is the name for the piece that has it, and that piece's row.
    """

    figures: Figures
    names: Mapping[str, Phrase] = field(default_factory=dict)
    mentioned: dict[str, None] = field(default_factory=dict)
    seats: tuple[str, ...] = ()
    bearer: tuple[str, str] = ("", "")
    depth: int = 0

    @property
    def program(self) -> Program:
        return self.figures.program

    def thing(self, node: tree.Expression) -> Phrase:
        return things.thing(self, node)

    def text(self, node: tree.Expression) -> str:
        return self.thing(node).text

    def listed(self, node: tree.Expression) -> Phrase:
        """As `thing`, but sure to have `one` and `many`."""
        phrase, type_ = self.thing(node), self.type_of(node)
        if phrase.one and (type_.many or type_.base == "name"):
            return phrase
        one, many = self.noun(type_)
        among = f"{'among' if phrase.plural else 'in'} {phrase.text}"
        return replace(phrase, one=f"{one} {among}", many=f"{many} {among}")

    def claim(self, node: tree.Expression, *, denied: bool = False) -> str:
        return claims.claim(self, node, denied)

    def type_of(self, node: tree.Node) -> Type:
        assert isinstance(node, typed.Value)
        return node.type

    def meaning(self, node: tree.Node) -> tree.Declaration | None:
        return next(typed.uses(node), None)

    def knowing(self, names: Mapping[str, Phrase]) -> "Voice":
        return replace(self, names={**self.names, **names})

    def marking(self, *aliases: str) -> tuple["Voice", str]:
        """A voice in which these names all come out as one new mark, and that mark."""
        mark = chr(_FIRST_MARK + self.depth % _MARKS)
        inner = self.knowing(dict.fromkeys(aliases, Phrase(mark)))
        return replace(inner, depth=self.depth + 1), mark

    def noun(self, type_: Type) -> tuple[str, str]:
        """What one and several values of a type are called."""
        if type_.base == "name":
            return (
                f"{self.program.kinds[type_.of].label} type",
                f"{self.program.kinds[type_.of].label} types",
            )
        if type_.of in self.program.kinds:
            return self.program.kinds[type_.of].label, self.program.kinds[type_.of].plural
        plain = {"player": "player", "number": "number", "yes/no": "answer"}
        one = plain.get(type_.base) or spoken(type_.of.rpartition(".")[2]).lower() or "item"
        return words.singular(one), words.plural(one)

    def written_type(self, written: tree.TypeName | None) -> Type:
        context = compiled_game(self.figures.rules).checker.context
        return context.type_named(written) if written else NOTHING_TYPE

    def local(self, name: str, type_: Type) -> Phrase:
        """A parameter, a `let` or a choice, by its own name: `the victim`, `the spared ships`."""
        said, (one, many) = spoken(name), self.noun(type_)
        if len(said) == 1 or (len(said) == 2 and said[1].isdigit()):
            letter = said.upper()
            return Phrase(letter if type_.is_plain else f"{'list' if type_.many else one} {letter}")
        if said in ("here", "there"):
            return Phrase(f"{'this' if said == 'here' else 'that'} {one}")
        if words.is_participle(said) and type_.base == "number":
            said = f"{many if type_.many else one} {said}"
        elif words.is_adjective(said) and type_.base != "yes/no":
            said = f"{said} {many if type_.many else one}"
        if type_.many and words.is_plural(said):
            return Phrase(f"the {said}", True, words.singular(said), said, bare=said)
        return Phrase(f"the {said}", words.is_plural(said) and type_.base == "number", bare=said)
