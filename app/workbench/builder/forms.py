"""What the builder's sentences are made of.

A *form* is one way to say something, in words and as rules text, with *slots* for other forms. The
same forms write a sentence and read one back.
"""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal, NamedTuple

from rulewright.dsl.graph.types import Type

Template = tuple[str | int, ...]
"""Text, and the numbers of slots."""

Role = Literal[
    "sentence",
    "pick",
    "event",
    "strictness",
    "actions",
    "action",
    "more",
    "when",
    "otherwise",
    "value",
    "thing",
    "same",
    "list",
    "pieces",
    "zone",
    "counter",
    "row",
    "constant",
    "integer",
    "name",
    "text",
]
TYPED_IN = ("integer", "name", "text")
OPTIONAL = ("more", "when", "otherwise")
"""Their first form is empty, and their second is the thing itself."""


class Level(IntEnum):
    """How tightly a formula binds. One that is looser than its slot goes in brackets."""

    LIST, OR, AND, NOT, TEST, SUM, PRODUCT, ATOM = range(8)


class Named(NamedTuple):
    name: str
    type: Type
    words: str


@dataclass(frozen=True)
class Scope:
    """What can be said at one place. `taken` has names that are in use, in sight or not."""

    names: tuple[Named, ...] = ()
    taken: frozenset[str] = frozenset()
    timing: str = ""
    can_roll: bool = False
    can_decline: bool | None = None  # known only at a decision

    def knowing(self, *names: Named) -> "Scope":
        kept = (old for old in self.names if all(old.name != new.name for new in names))
        taken = self.taken | {new.name for new in names}
        return replace(self, names=(*names, *kept), taken=taken)

    def fresh(self, word: str) -> str:
        numbered = (word + f"_{n}" * (n > 1) for n in range(1, len(self.taken) + 2))
        return next(name for name in numbered if name not in self.taken)


class Item(NamedTuple):
    """A name for each item of the list in an earlier slot. `words` has `{}` for their sort."""

    name: str
    slot: int
    words: str


@dataclass(frozen=True)
class Slot:
    """It wants a value `of` a type, or of the sort that the earlier slot that it is `like` has.

    A `pick` has its own `forms`. In a `calm` slot no die can be rolled.
    """

    role: Role
    hint: str
    of: Type | None = None
    like: int | None = None
    level: Level = Level.LIST
    item: Item | None = None
    forms: "tuple[Form, ...]" = ()
    calm: bool = False


@dataclass(frozen=True, eq=False)
class Form:
    """Its value has the `type`, or else that of its first slot.

    The scope that it `opens` holds for the slots after its own. It `claims` names for good.
    """

    code: Template
    words: Template
    slots: tuple[Slot, ...] = ()
    type: Type | None = None
    group: str = ""
    level: Level = Level.ATOM
    opens: Scope | None = None
    claims: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """It tells the form from the others of a slot: its code, with what each slot wants."""
        plain = [slot.hint if slot.role == "pick" else slot.role for slot in self.slots]
        wants = [
            s.of.of or s.of.base if s.of else p for s, p in zip(self.slots, plain, strict=True)
        ]
        return "".join(part if isinstance(part, str) else f"<{wants[part]}>" for part in self.code)


def form(
    code: str,
    words: str,
    *slots: Slot,
    type: Type | None = None,
    group: str = "",
    level: Level = Level.ATOM,
    opens: Scope | None = None,
    claims: tuple[str, ...] = (),
) -> Form:
    """`{0}` in either text stands for the first slot."""

    def template(text: str) -> Template:
        parts = re.split(rf"\{{([0-{min(len(slots), 10) - 1}])\}}", text) if slots else [text]
        return tuple(int(part) if at % 2 else part for at, part in enumerate(parts) if part)

    return Form(template(code), template(words), slots, type, group, level, opens, claims)


def pick(hint: str, *pairs: tuple[str, str]) -> Slot:
    """Among plain pairs of code and words."""
    return Slot("pick", hint, forms=tuple(form(code, words) for code, words in pairs))
