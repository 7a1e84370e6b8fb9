"""What happens between one round of phases and the next."""

from rulewright.codegen.english import names, nouns
from rulewright.codegen.english.phrases import words
from rulewright.codegen.english.punctuation import capitalised, quoted
from rulewright.codegen.english.speaker import Speaker
from rulewright.codegen.printing.corrections import Passage
from rulewright.codegen.printing.document import Line, Section
from rulewright.codegen.printing.procedures import Procedures
from rulewright.codegen.printing.writer import Writer, anchor_of
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import series


def between_rounds(procedures: Procedures, rounds: typed.Rounds) -> Section:
    """Prose can stand in for the test, but the reset is always spelled out."""
    writer, one = procedures.writer, names.label_of(rounds).lower()
    start = quoted(writer.title(writer.program.routines[rounds.phases[0]]))
    kept = series([_kept(writer, name.name) for name in rounds.keeping])
    reset = (
        f"Before another {one}, "
        + "write down the scores, which add up from now on, and " * bool(rounds.banks)
        + "put everything back as it was when the game began"
        + f", except {kept}" * bool(kept)
    )
    lines = [
        *(writer.described(rounds, [rounds.until]) or [_ending(writer, rounds, one)]),
        Line(f"{reset}. Then play again from {start}.", made="sentence"),
        *_counted_once(writer, rounds, one),
        *map(procedures.trigger, writer.flow.triggers(rounds.between)),
        *writer.assumptions(rounds, [rounds.until]),
    ]
    mark = writer.amendments.at("rounds", rounds.name)
    return Section(anchor_of(rounds.between), f"After each {one}", lines, house_rule=mark)


def _counted_once(writer: Writer, rounds: typed.Rounds, one: str) -> list[Line]:
    score = writer.program.declared["define"]["score"]
    assert isinstance(score, typed.Define)
    parts = [capitalised(names.label_of(x)) for x in score.parts if not rounds.is_banked(x)]
    parts += map(writer.title, filter(writer.flow.can_apply, score.modifiers))
    if not (parts and rounds.banks):
        return []
    listed = series([quoted(part) for part in parts])
    return [Line(f"Count {listed} only once, at the end, and not in each {one}.", made="sentence")]


def _ending(writer: Writer, rounds: typed.Rounds, one: str) -> Line:
    phases = [phase.name for phase in writer.flow.phases]
    later = writer.flow.phases[phases.index(rounds.phases[-1]) + 1 :]
    end = f"go on to {quoted(writer.title(later[0]))}" if later else "the game is over"
    test = words("if", writer.voice.claim(rounds.until), f", {end}")
    line = Line(f"{Speaker().sentence(test)} Otherwise, play another {one}.", made="sentence")
    grounds = writer.grounds([rounds.until])
    found = writer.corrections.of(Passage("", rounds.span.variant, rounds, None, grounds))
    writer.annotate([line], found, grounds, rounds.span.variant)
    return line


def _kept(writer: Writer, name: str) -> str:
    if kind := writer.program.kinds.get(name):
        return nouns.definite(kind.plural)
    member = next(m for m in writer.program.each(typed.Member) if m.name == name)
    return writer.plain.place(member, "each")
