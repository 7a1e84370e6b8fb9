"""Zones, states and settings: what they are, how they start, and who may look."""

from itertools import groupby

from rulewright.codegen.english import bookkeeping, names
from rulewright.codegen.english.figures import placeholders
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.english.punctuation import capitalised, quoted
from rulewright.codegen.english.speaker import Speaker
from rulewright.codegen.english.usage import built_in, operands
from rulewright.codegen.printing.boards import Boards
from rulewright.codegen.printing.corrections import Passage
from rulewright.codegen.printing.document import Line, headed, latest
from rulewright.codegen.printing.writer import Writer
from rulewright.dsl import typed
from rulewright.dsl.graph.model import TEAM
from rulewright.dsl.syntax import tree


class Members:
    def __init__(self, writer: Writer, boards: Boards) -> None:
        self.writer, self.boards = writer, boards
        self.amendments = writer.amendments
        prose = (note.text for _, notes in writer.ruleset.prose() for note in notes)
        self._filled_in = set(placeholders(" ".join(prose)))

    def of(self, holder: str) -> list[typed.Member]:
        return [m for m in self.writer.program.each(typed.Member) if m.variable.holder == holder]

    def every_place(self) -> list[Line]:
        holders = dict.fromkeys([TEAM, *self.writer.program.kinds, "Player", ""])
        return [
            line for holder in holders for line in self.places(holder, with_secrets=False)
        ] + self._secrets([member for holder in holders for member in self.of(holder)])

    def places(self, holder: str, *, with_secrets: bool = True) -> list[Line]:
        """The zones and states of each player or piece, or with no `holder`, of the table."""
        kind = self.writer.declared["kind"].get(holder) if holder in ("Player", TEAM) else None
        lines = [
            *self.writer.prose(kind.notes if kind else ()),
            *filter(None, map(self.member, self.of(holder))),
        ]
        program = self.writer.program
        if holder == TEAM:
            lines[:0] = map(self.team, program.each(typed.Team))
        if not holder:
            grids = filter(self.writer.flow.can_apply, program.each(typed.Grid))
            lines += [self.boards.line(grid) for grid in grids if not grid.squares]
            lines += map(self.boards.line, program.each(typed.Layout))
        return lines + self._secrets(self.of(holder)) * with_secrets

    def _secrets(self, members: list[typed.Member]) -> list[Line]:
        def audience(member: typed.Member) -> tuple[str, bool, bool]:
            variable = member.variable
            is_own = variable.holder == "Player" and variable.visibility != "hidden"
            return variable.visibility, is_own, variable.uncounted

        secret = [m for m in members if m.variable.visibility != "public" and not m.span.variant]
        groups = groupby(sorted(secret, key=audience, reverse=True), key=audience)
        text = " ".join(self.writer.plain.secrecy(*alike) for _, alike in groups)
        return [Line(text, "Secrets", "bullet", made="sentence")] * bool(text)

    def member(self, member: typed.Member, *, always: bool = False) -> Line | None:
        """A zone, state or attribute, if there is anything to say of it."""
        writer, mark = self.writer, self.amendments.at(member.role, member.name)
        logic = [member.initial] if member.initial else []
        lines = writer.described(member, logic) or []
        found = writer.corrections.of(
            Passage("", member.span.variant, member, None, writer.grounds(logic))
        )
        is_news = bool(mark or found or always)
        if bookkeeping.is_folded(writer.usage, member) and not lines:
            return None
        told = []
        if member.role == "state" and (is_news or self._starts_unsaid(member)):
            told.append(writer.plain.opening(member))
        if (
            member.role == "attribute"
            and member.initial
            and (found or any(c.was for c in self.amendments.edits("attribute", member.name)))
        ):
            told.append(writer.plain.opening(member))
        if is_news and (
            member.role == "zone"
            or member.variable.visibility != "public"
            or self._was_secret(member)
        ):
            told.append(writer.plain.secrecy(member))
        if not (lines or told):
            return None
        text = " ".join([*(line.text for line in lines), *told])
        mark = latest(mark, writer.mark_of(found), *(line.house_rule for line in lines))
        body = [Line(text), *writer.assumptions(member, logic)]
        return headed(
            capitalised(names.label_of(member)), body, mark, f"{member.role} {member.name}"
        )

    def _was_secret(self, member: typed.Member) -> bool:
        earlier = (change.was for change in self.amendments.edits(member.role, member.name))
        return any(isinstance(was, tree.Member) and was.flags != member.flags for was in earlier)

    def _starts_unsaid(self, member: typed.Member) -> bool:
        """Whether it starts with something that is neither obvious nor told by prose."""
        initial = member.initial
        if initial is None or member.variable.quiet or paragraphs(member.notes):
            return False
        is_blank = self.writer.figures.fixed(initial) == 0 or built_in(initial) == "nothing"
        is_told = isinstance(initial, typed.Name) and initial.name in self._filled_in
        is_obvious = operands(initial, "first") or getattr(initial, "items", None) == ()
        return not (is_blank or is_told or is_obvious) or (
            self.writer.plain.literal and not is_blank
        )

    def team(self, team: typed.Team) -> Line:
        text = Speaker().sentence(self.writer.voice.thing(team.members))
        prose = (line.text for line in self.writer.described(team, [team.members]) or ())
        title = f"Team {quoted(capitalised(names.label_of(team)))}"
        return Line(" ".join([text, *prose]), title, "bullet", house_rule=self.amendments.of(team))

    def is_new_and_told(self, setting: typed.Setting) -> bool:
        """Whether a variant brought it, with prose that fills it in, and nobody has changed it."""
        is_changed = self.amendments.figures.get(setting.name)
        return bool(setting.span.variant and setting.name in self._filled_in and not is_changed)

    def setting_notes(self) -> list[Line]:
        lines = []
        for setting in self.writer.program.each(typed.Setting):
            grounds = self.writer.grounds([setting.value])
            grounds.declarations[setting.name] = setting
            notes = [] if self.writer.plain.literal else setting.notes
            if told := self.writer.prose(notes):
                passage = Passage(
                    " ".join(paragraphs(notes)), notes[0].span.variant, setting, None, grounds
                )
                self.writer.annotate(told, self.writer.corrections.of(passage), grounds, None)
                lines.append(headed(self.writer.title(setting), told))
        return lines
