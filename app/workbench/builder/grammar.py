"""All the forms of one game, and filling a slot with a phrase: the choices made on the page."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from pydantic import Field

from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.types import NUMBER, PLAYER, Type
from rulewright.dsl.inflection import spoken
from rulewright.interpreter.game import Rules
from rulewright.workbench.builder import actions
from rulewright.workbench.builder.forms import OPTIONAL, TYPED_IN, Form, Named, Scope, Slot
from rulewright.workbench.builder.sentences import Sentences, strictness
from rulewright.workbench.builder.values import Values
from rulewright.workbench.builder.vocabulary import Vocabulary
from rulewright.workbench.messages import Message

SENTENCE = Slot("sentence", "a house rule")
_FIXED = {
    "actions": actions.SEQUENCE,
    "more": actions.MORE,
    "when": actions.WHEN,
    "otherwise": actions.OTHERWISE,
}


class Phrase(Message):
    """A `form` by its id, with a phrase or `None` for each slot. What is typed in has a `text`."""

    form: str | None = None
    parts: "list[Phrase | None]" = Field(default_factory=list, max_length=20)
    text: str | None = Field(default=None, max_length=200)


@dataclass
class Filled:
    """A slot in its scope. It is empty if it has neither a `form` nor a `text`."""

    slot: Slot
    scope: Scope
    form: Form | None = None
    parts: "list[Filled]" = field(default_factory=list)
    text: str = ""

    @property
    def is_whole(self) -> bool:
        return bool(self.text or self.form) and all(part.is_whole for part in self.parts)

    @property
    def type(self) -> Type | None:
        own = self.form.type if self.form else None
        return own or (self.parts[0].type if self.parts else None)

    def claims(self) -> Iterator[str]:
        yield from self.form.claims if self.form else ()
        yield from (name for part in self.parts for name in part.claims())

    def code(self) -> str:
        """A part of several lines is indented as far as the line on which it starts."""
        if not self.form:
            return self.text
        text = ""
        for piece in self.form.code:
            if isinstance(piece, str):
                text += piece
            else:
                part, line = self.parts[piece], text.rpartition("\n")[2]
                is_block = part.slot.role == "actions"
                text += part.code().replace("\n", "\n" + line if is_block else "\n")
        return f"({text})" if self.form.level < self.slot.level else text


class Grammar:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.words = rules, Vocabulary(rules)
        self._values, self._sentences = Values(self.words), Sentences(self.words)
        self._actions = actions.Actions(self.words, self._values)
        self.forms = cache(self._forms)

    def filled(self, slot: Slot, scope: Scope, phrase: Phrase | None) -> Filled:
        """Whatever no longer fits is dropped, and a slot with one likely form is given that."""
        if slot.role in TYPED_IN:
            return Filled(slot, scope, text=self._typed(slot, phrase.text if phrase else None))
        forms = self.forms(slot, scope)
        chosen = forms.get(phrase.form or "") if phrase and phrase.form is not None else None
        given = phrase.parts if phrase and chosen else []
        whole = Filled(slot, scope, chosen or self.likely(slot, scope))
        while whole.form and len(whole.parts) < len(whole.form.slots):
            at = len(whole.parts)
            whole.parts.append(self.filled(*self.next_slot(whole), (given[at:] or [None])[0]))
        return whole

    def next_slot(self, whole: Filled) -> tuple[Slot, Scope]:
        """The first that is not among its parts yet, as those before it have shaped it."""
        assert whole.form
        slot, scope = whole.form.slots[len(whole.parts)], whole.scope
        for part in whole.parts:
            scope = (part.form and part.form.opens) or scope
            scope = replace(scope, taken=scope.taken | set(part.claims()))
        scope = replace(scope, taken=scope.taken | set(whole.form.claims))
        if slot.like is not None:
            slot = replace(slot, of=whole.parts[slot.like].type)
        if slot.item and (listed := whole.parts[slot.item.slot].type):
            said = slot.item.words.format(self.words.noun(listed))
            scope = scope.knowing(Named(slot.item.name, listed.element, said))
        return slot, replace(scope, can_roll=False) if slot.calm else scope

    def likely(self, slot: Slot, scope: Scope) -> Form | None:
        forms = list(self.forms(slot, scope).values())
        is_plain_pick = slot.role == "pick" and not any(f.group or f.type for f in forms)
        if slot.role == "strictness":
            return None if scope.can_decline is None else forms[0]
        if slot.role in OPTIONAL or len(forms) == 1 or (is_plain_pick and len(forms) <= 6):
            return forms[0] if forms else None
        if slot.role == "value" and slot.of == NUMBER:
            return forms[0] if slot.hint == "a number" else None
        at_hand = [each for each in forms if not each.slots and slot.role == "value"]
        is_one = slot.of is not None and slot.of.base in ("piece", "player") and not slot.of.many
        here = [each for each in at_hand if any(each.id == name.name for name in scope.names)]
        return here[0] if is_one and len(here) == 1 else None

    def _typed(self, slot: Slot, text: str | None) -> str:
        """As it goes into the rules, whatever was typed."""
        if slot.role == "integer":
            usual = slot.hint if slot.hint.isdigit() else "1"
            return usual if text is None else text * bool(re.fullmatch(r"-?[0-9]{1,9}", text))
        if slot.role == "text":
            said = slot.hint if text is None and slot.hint.endswith("?") else text or ""
            return " ".join(re.sub(r'["“”{}\\]', " ", said).split())
        words = re.findall(r"\w+", (text or "").lower())
        name = "_".join(words) or self.words.outermost.fresh(slot.hint.replace(" ", "_"))
        return f"rule_{name}" if name[0].isdigit() else name

    def _forms(self, slot: Slot, scope: Scope) -> dict[str, Form]:
        """By id, each that can be filled in here."""
        found: dict[str, Form] = {}
        for each in self._every_form(slot, scope):
            if all(self._is_at_hand(inner, scope) for inner in each.slots):
                found.setdefault(each.id, each)
        return found

    def _is_at_hand(self, slot: Slot, scope: Scope) -> bool:
        """What needs one piece is offered only where some piece of that kind has a name."""
        if slot.role != "value" or slot.of is None or slot.of.many or slot.of.base != "piece":
            return True
        states = (m.type for m in self.words.members if m.holder in ("", "Player"))
        return slot.of in (*(named.type for named in scope.names), *states)

    def _every_form(self, slot: Slot, scope: Scope) -> Iterable[Form]:
        values, of = self._values, slot.of
        if slot.like is not None and of is None:
            return ()
        match slot.role:
            case "sentence":
                return self._sentences.each()
            case "event":
                return self._sentences.events(scope)
            case "strictness":
                return strictness(scope)
            case "action":
                return self._actions.each(scope)
            case "thing":
                return values.things(scope)
            case "list" | "pieces":
                return values.lists(slot, scope)
            case "zone":
                return values.members("zone", of and of.listed)
            case "counter":
                return values.members("state", of)
            case "value" | "same" | "row" | "constant" if of:
                by_scope = {"value": values.of_type, "same": values.same_as}.get(slot.role)
                plain = values.rows if slot.role == "row" else values.constants
                return by_scope(of, scope) if by_scope else plain(of)
        return slot.forms or _FIXED.get(slot.role, ())

    def note(self, filled: Filled) -> str:
        """Why a player that a person may look for is not on the list."""
        names = [n for n in filled.scope.names if n.type.base in ("player", "piece")]
        is_known = any(named.type == PLAYER for named in names)
        if filled.slot.of != PLAYER or is_known or not filled.scope.can_roll:
            return ""
        owned = [n for n in names if not n.type.many and self.words.has_owners(n.type.of)]
        known = series([*(n.words for n in names), *(f"{n.words}'s owner" for n in owned)])
        unknown = "Here the game does not know who did it, or whose turn it is"
        return f"{unknown}. It does know {known}" if names else unknown


def typed_words(filled: Filled) -> str:
    """What was typed in, as the page shows it again."""
    return spoken(filled.text) if filled.slot.role == "name" else filled.text
