"""One part of the rules in a sentence or two, with no regard to the page that it will stand on."""

from collections.abc import Iterable

from rulewright.codegen.english import callees, meanings, modifiers, names, nouns
from rulewright.codegen.english.figures import Figures, by_count
from rulewright.codegen.english.generator import English
from rulewright.codegen.english.phrases import (
    YOU,
    Count,
    Figure,
    Phrase,
    clause,
    noun,
    quantity,
    words,
)
from rulewright.codegen.english.prose import notes_of, paragraphs
from rulewright.codegen.english.punctuation import capitalised, quoted, sentence
from rulewright.codegen.english.speaker import Speaker
from rulewright.codegen.english.usage import built_in
from rulewright.codegen.printing.amendments import Amendments
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.model import Visibility
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree

_WHO_SEES: dict[Visibility, tuple[str, str]] = {  # a place of the table or a piece, and one's own
    "public": ("everyone", "everyone"),
    "owner": ("only its owner", "only you"),
    "team": ("only its own team", "only your team"),
    "others": ("everyone but its owner", "everyone but you"),
    "hidden": ("nobody", "nobody"),
}


class Plain:
    """If `literal`, the logic speaks even where there is prose."""

    def __init__(self, figures: Figures, amendments: Amendments, *, literal: bool) -> None:
        self.figures = figures
        self.program = figures.program
        self.amendments = amendments
        self.literal = literal
        self.voice = English(figures)

    def title(self, node: tree.Declaration | tree.Step | tree.Option) -> str:
        if isinstance(node, tree.Step | tree.Option):
            label, *more = getattr(node.label, "parts", None) or (node.label,)
            label = label if isinstance(label, str) and not more else spoken(node.name)
            return capitalised(self.figures.prose(label))
        if isinstance(node, typed.Routine) and node.role == "ability":
            row, _, event = node.name.partition(".")
            name = callees.event_name(self.program.routines[event])
            return f"{capitalised(self.program.rows[row].noun.label)} ({name})"
        if isinstance(node, typed.Routine) and node.name == "turn" and not node.label:
            return "A turn"
        if isinstance(node, typed.Define) and "{" in (node.label or ""):
            return capitalised(self.key_term(node) or spoken(node.name))
        is_checked = isinstance(node, typed.Node) or not isinstance(
            node, tree.Routine | tree.Define
        )
        return callees.title_of(self.voice, node) if is_checked else capitalised(spoken(node.name))

    def key_term(self, define: typed.Define) -> str:
        """The noun by which players know it, if it is a thing and has one."""
        name = spoken(define.name)
        is_noun = define.type != YES_NO and name in (define.label or name).lower()
        return name if is_noun and nouns.head_of(name) == name.split(" ")[-1] else ""

    def trusted(self, node: tree.Node) -> list[tree.Note]:
        """Its prose, unless that is stale, or is a bare `>` that would hide a variant's logic."""
        notes = [note for note in notes_of(node) if not note.assumed]
        is_blank = node.span.variant and not paragraphs(notes)
        return [] if self.literal or is_blank or node.span in self.amendments.stale else notes

    def prose(self, node: tree.Node) -> str:
        return " ".join(map(self.figures.prose, paragraphs(self.trusted(node))))

    def meaning(self, node: typed.Define | typed.Modifier | typed.Part, whole: typed.Define) -> str:
        return self.prose(node) or self.generated(node, whole)

    def generated(
        self, node: typed.Define | typed.Modifier | typed.Part, whole: typed.Define
    ) -> str:
        if isinstance(node, typed.Define):
            return Speaker().sentence(
                meanings.definition(self.voice, node), "." if node.value else ":"
            )
        if isinstance(node, typed.Part):
            return Speaker().sentence(meanings.part(self.voice, whole, node))
        return Speaker().sentence(modifiers.adjustment(self.voice, node))

    def figure(self, name: str) -> str:
        declared = self.program.declared
        label = names.label_of(declared["setting"].get(name) or declared["define"][name])
        return sentence(f"{label}: {by_count(self.figures.named(name))}")

    def cells(self, row: typed.Row, members: Iterable[str]) -> str:
        values = {name: self.figures.cell(row.name, name.partition(".")[2]) for name in members}
        told = [f"{self.program.printed[name].label} {by_count(v)}" for name, v in values.items()]
        return sentence(f"{row.noun.label}: {series(told)}")

    def _member(self, member: typed.Member, article: str = "each") -> tuple[English, Phrase]:
        kind = self.program.kinds.get(member.variable.holder)
        holder = (
            noun(kind.label).single(article) if kind else YOU if member.variable.holder else None
        )
        voice = self.voice
        if (it := self.program.initial.get(member.name, (None, None))[1]) and holder:
            voice = voice.knowing(it, holder)
        return voice, names.member(voice, member, member.variable.type, holder)

    def opening(self, member: typed.Member) -> str:
        """What a state starts as, or what an attribute usually is."""
        voice, subject = self._member(member)
        initial, type_ = member.initial, member.variable.type
        if member.each:
            amount = voice.thing(initial) if initial else "0"
            each = f"of each {spoken(member.each.name).lower()}"
            kind = self.program.kinds.get(member.variable.holder)
            who = f"each {kind.label if kind else 'player'}" if member.variable.holder else "it"
            return Speaker().sentence(words(who, "starts with", amount, each))
        value = voice.thing(initial) if initial else Figure("0", 0) if type_ == NUMBER else None
        if member.role == "attribute":
            return Speaker().sentence(clause(subject, "be", "usually", value or "blank"))
        if type_ == YES_NO and (initial is None or voice.figures.fixed(initial) is not None):
            holder = getattr(subject, "owner", None)
            holds = names.flag(names.label_of(member), holder)
            return Speaker().sentence(
                words("at first,", holds.but(denied=not voice.figures.fixed(initial)))
            )
        if isinstance(subject, Count) and subject.things.holder and value:
            things = subject.things.but(owner=None)
            amount = (
                things.several("no")
                if getattr(value, "value", None) == 0
                else quantity(value, things)
            )
            return Speaker().sentence(clause(subject.things.holder, "start", "with", amount))
        subject = subject.things if isinstance(subject, Count) else subject
        if value is None or built_in(initial) == "nothing" or getattr(initial, "items", None) == ():
            return Speaker().sentence(
                clause(subject, "start", "empty" if type_.many else "as nothing")
            )
        if type_.base == "player":
            return Speaker().sentence(words("at the start,", clause(subject, "be", value)))
        return Speaker().sentence(
            clause(subject, "start", "at" if type_ == NUMBER else "as", value)
        )

    def place(self, member: typed.Member, article: str) -> str:
        """A zone or state by name. `article` goes with the piece that holds it, if one does."""
        phrase = self._member(member, article)[1]
        return Speaker().say(phrase.things if isinstance(phrase, Count) else phrase)

    def secrecy(self, *members: typed.Member) -> str:
        """Who may look. They all must be seen by the same players."""
        variable, listed = members[0].variable, series([self.place(m, "a") for m in members], "or")
        who = _WHO_SEES[variable.visibility][variable.holder == "Player"]
        return sentence(f"{who} may {'count or ' * variable.uncounted}look at {listed}")

    def left_out(self, gone: tree.Node, sort: str) -> str:
        """With what a removed rule used to say, if it had prose."""
        assert isinstance(gone, tree.Declaration | tree.Step | tree.Option)
        title, said = (
            quoted(self.title(gone)),
            self.figures.prose(" ".join(paragraphs(notes_of(gone)))),
        )
        if sort not in ("trigger", "reaction", "forbid", "allow", "modifier"):
            return f"The {sort} {title} is left out."
        quotation = f" ({quoted(said)})" if said and "{" not in said else ""
        return f"The usual rule {title} does not apply{quotation}."
