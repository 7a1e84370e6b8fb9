"""A strategy's priorities, spoken to whoever follows them."""

from rulewright.codegen.english import cast, lists, names
from rulewright.codegen.english.options import option_title
from rulewright.codegen.english.phrases import YOU, Phrase, joined, noun, words
from rulewright.codegen.english.punctuation import quoted
from rulewright.codegen.english.usage import is_use, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.model import Choice
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree


def question(decision: typed.Decision) -> str:
    """Its prompt, unless that has figures which mean nothing away from a position."""
    parts = decision.asking.parts if isinstance(decision.asking, typed.Text) else ()
    if len(parts) == 1 and isinstance(parts[0], str) and parts[0]:
        return parts[0]
    options = decision.options if isinstance(decision, typed.Menu) else ()
    if [option.name for option in options] == ["accept", "refuse"]:
        return "Answering an offer"
    return f"Choosing the {spoken(decision.name.name)}"


def priority(voice: Voice, plan: typed.Priorities, line: typed.Priority) -> Phrase:
    decision = plan.decision
    voice = _as_chooser(voice, decision, line)
    tests = [voice.claim(line.when)] if line.when and not voice.figures.truth(line.when) else []
    if line.value:
        act = words("prefer", _preferred(voice, decision, line.value))
    else:
        act = words("stop choosing" if decision.question.most else "choose nothing")
        tests[:0] = [words("no line above fits")] * (line is not plan.lines[0])
    return words("if", joined("and", *tests), ",", act) if tests else act


def _as_chooser(voice: Voice, decision: typed.Decision, line: typed.Priority) -> Voice:
    voice = cast.voice_in(voice, voice.usage.holder_of(decision.question.path))
    if isinstance(decision.chooser, typed.Name):
        others = {key: phrase for key, phrase in voice.names.items() if phrase is not YOU}
        voice = voice.but(names=others).knowing(decision.chooser.code, YOU).but(actor=YOU)
    sort = voice.noun(line.options.type)
    if isinstance(decision, typed.Menu):
        sort = noun("option", abstract=True)
    return voice.knowing(line.options, sort.several())


def _preferred(voice: Voice, decision: typed.Decision, value: typed.Expression) -> Phrase:
    if isinstance(value, typed.ListOf) and value.items:
        return joined("or", *(_preferred(voice, decision, item) for item in value.items))
    if isinstance(value, typed.Ranked) and isinstance(value.subject, typed.Where):
        best, *ties = (lists.superlative(voice, value.item, key) for key in value.keys)
        then = (words(", and then", tie) for tie in ties)
        return words(voice.items(value.subject), "; of those, prefer any with", best, *then)
    if isinstance(value, typed.Where) and isinstance(decision, typed.Menu):
        pair = sides(value.condition, "is not")
        if pair and is_use(pair[0], value.item) and not isinstance(value.subject, typed.Where):
            return words("anything but", _preferred(voice, decision, pair[1]))
    meaning = value.meaning if isinstance(value, typed.Name) else None
    if isinstance(meaning, tree.Row | tree.Subkind):
        return names.sort_noun(voice, meaning)
    if isinstance(meaning, Choice) and isinstance(decision, typed.Menu):
        option = next(option for option in decision.options if option.name == meaning.name)
        return words(quoted(option_title(voice, option)))
    return voice.items(value) if value.type.many else voice.thing(value)
