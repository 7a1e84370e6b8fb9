"""What the things that the rules declare are called: rows, zones, states, and a rule's names."""

import re

from rulewright.codegen.english import bookkeeping, labels, nouns
from rulewright.codegen.english.figures import COMPARISONS
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Count,
    Entity,
    Phrase,
    Thing,
    clause,
    noun,
    words,
)
from rulewright.codegen.english.punctuation import capitalised, quoted
from rulewright.codegen.english.usage import Holder, is_short, is_use, key_of, operands
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import TEAM
from rulewright.dsl.graph.types import NUMBER, PLAYER, Type
from rulewright.dsl.inflection import indefinite, settled, spoken
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

# A number with one of these names is added to. With any other, such as silver, it is gained.
_MEASURES = verbs.word_set(
    "purse pot treasury bank dial score total pool track stake hoard throw roll bid distance level "
    "strength speed rank value size limit count number position bonus penalty price cost range "
    "awards round turn voyage day age tally counter meter clock timer fund kitty jackpot streak "
    "face"
)
_PURSES = verbs.word_set("purse pot treasury bank fund kitty pool hoard loot jackpot")
_WHEREABOUTS = verbs.word_set("position place location")
MARKERS = verbs.word_set("counter disc mark marker token stone pawn cube flag meeple")
_MOST_RANKS = 4
_NOTED = verbs.word_set("last latest previous first current")
_VAGUE = verbs.word_set("card cards piece pieces item items thing things one")
_AGENT = re.compile(r"[a-z]{3,}(er|or)")  # `breaker`, but not `over` or `poor`
_ASKING = re.compile(r"(?:Which(?: \w+)?|What|Whom) do you (?!do\b)(\w+(?: up| away| back)?)\b")
# Any piece can be one of these.
_PARTS_PLAYED = verbs.word_set("discard bid spare prize reserve")


def label_of(declaration: tree.Declaration) -> str:
    return declaration.label or spoken(declaration.name.rpartition(".")[2])


def step_title(voice: Voice, step: typed.Step) -> str:
    label = voice.figures.prose(step.label or spoken(step.name))
    return capitalised(settled(label, plural=True))


def row_noun(voice: Voice, name: str) -> Thing:
    """`a galleon`, but `the ace of clubs` or `Tortuga` if there is just one."""
    row = voice.program.rows[name]
    if row.kind.name == TEAM:
        label = row.noun.label
        return Thing(label, label, "", plural=" and " in label, team=True)
    one, many = row.noun.label, row.noun.plural
    if not one[:1].isalpha():
        kind = voice.program.kinds[row.kind.name]
        one, many = (f"{quoted(row.noun.label)} {word}" for word in (kind.label, kind.plural))
    copies = voice.figures.copies(name)
    is_unique = copies == 1 or (row.each_player and copies == voice.figures.graph.players)
    is_proper = copies == 1 and one[:1].isupper()
    return Thing(one, many, "" if is_proper else "the" if is_unique else "a")


def rank_noun(
    voice: Voice, field: typed.Expression, value: typed.Expression, operator: str = "is"
) -> Thing | None:
    """`an eight` for `card.rank is 8`, if those are the `eight of clubs` and so on.

    A few ranks at one end are listed: `a queen, king or ace`.
    """
    given = value.items if isinstance(value, typed.ListOf) else (value,)
    numbers = [number for x in given if (number := voice.figures.fixed(x)) is not None]
    test = COMPARISONS.get(operator.removesuffix(" in")) if len(numbers) == len(given) else None
    if not (isinstance(field, typed.Field) and field.type == NUMBER and test):
        return None
    kind, _, column = field.meaning.name.partition(".")
    found: dict[bool, dict[str, int]] = {True: {}, False: {}}
    for row in voice.program.rows.values() if field.meaning.name in voice.program.printed else ():
        if row.kind.name == kind:
            rank, of, _ = row.noun.label.partition(" of ")
            cell, *others = set(voice.figures.cell(row.name, column).values()) or {""}
            if others or not cell.isdigit():
                return None
            is_rank = of or (column == "rank" and rank.isalpha() and rank.islower())
            found[any(test(int(cell), n) for n in numbers)][rank if is_rank else ""] = int(cell)
    ranks = sorted(found[True], key=found[True].__getitem__)
    if not (0 < len(ranks) <= _MOST_RANKS and all(ranks) and found[False].keys().isdisjoint(ranks)):
        return None
    many = series([nouns.plural(rank) for rank in ranks], "or")
    return Thing(series(ranks, "or"), many, "a", abstract=True)


def sort_noun(voice: Voice, declared: tree.Row | tree.Subkind) -> Thing:
    """One of the pieces that a row or a subkind has."""
    if isinstance(declared, tree.Row):
        return row_noun(voice, declared.name)
    one = declared.label or spoken(declared.name).lower()
    return Thing(one, declared.plural or nouns.plural(one), "a")


def member(voice: Voice, declared: tree.Declaration, type_: Type, holder: Phrase | None) -> Phrase:
    """A zone, state or attribute. A number that is an amount of something is a `Count`."""
    label = label_of(declared)
    label += " total" * (
        type_ == NUMBER and label.isalpha() and label.endswith("ed") and verbs.is_participle(label)
    )
    if choice := bookkeeping.remembered(voice.usage, declared):
        name, verb = spoken(choice.name.name), _done_with(choice) or "choose"
        sort = noun(name, abstract=True) if type_ == NUMBER else voice.noun(type_)
        who = ("that", clause(holder, "have")) if holder else ()
        return sort.but(after=(*who, "most recently", verbs.participle(verb)))
    *first, last = label.split(" ")
    if is_a_note(declared) and type_.base in ("player", "piece") and verbs.is_participle(last):
        sort = voice.noun(type_)  # "the last player told"
        return sort.but(owner=holder, holder=holder, before=tuple(first), after=(last,))
    if _only_counts(voice, declared, holder):
        label = f"{nouns.singular(label)} count"
    thing = noun(
        label, owner=holder, holder=holder, person=type_.base == "player" and not type_.many
    )
    thing = thing.but(abstract=type_.base not in ("piece", "player", "name"), team=type_.of == TEAM)
    if type_ != NUMBER or nouns.head_of(label).lower() in _MEASURES or is_a_note(declared):
        return thing
    unit = voice.usage.units.get(declared.name, label)
    is_state = isinstance(declared, tree.Member) and declared.role == "state"
    if unit in label and (thing.plural or (holder and is_state)):
        return Count(thing.but(mass=not thing.plural), abstract=True, plural=thing.plural)
    return thing


def _only_counts(voice: Voice, declared: tree.Declaration, holder: Phrase | None) -> bool:
    """Whether a house rule keeps it to count how often something happens: `rolls`."""
    label, writers = label_of(declared), voice.usage.writers[declared.name]
    changes = {line.operator + line.value.span.text for line in writers}
    is_a_word = label.isalpha() and nouns.is_plural(label)
    if holder:  # what is never wiped out, or is no deed, can be had like tokens
        is_a_word &= "=0" in changes and verbs.is_verb(nouns.singular(label))
    return bool(declared.span.variant) and is_a_word and changes - {"=0"} == {"+1"}


def is_a_sort(voice: Voice, label: str) -> bool:
    """Whether pieces are called that, as they are `cannon` but not `trick`."""
    return label.split(" ")[-1].lower() in voice.usage.piece_words | _PARTS_PLAYED


def contents(voice: Voice, declared: tree.Declaration, type_: Type, holder: Phrase | None) -> Thing:
    """What a zone or a stored list has in it."""
    label, sort = label_of(declared), voice.noun(type_)
    whole = noun(label, owner=holder, holder=holder, person=sort.person)
    if (
        holder
        and not holder.person
        and label == sort.many
        and getattr(declared, "role", "") == "zone"
    ):
        return sort.several().but(after=("at", holder), holder=holder)
    is_title = holder is not None and label[:1].isupper()  # "your First Mate"
    is_zone = getattr(declared, "role", "") == "zone"
    if whole.one.endswith(sort.one) and not whole.plural:  # "the turned card"
        return whole
    is_theirs = whole.plural and (not is_zone or is_a_sort(voice, whole.one))
    if is_theirs or is_title or whole.one == sort.many:
        return whole.but(plural=whole.plural or not is_title)
    place = "on" if isinstance(declared, tree.Grid) else nouns.inside(label)
    place = "in" if place == "among" and is_zone else place
    return sort.several().but(after=(place, whole.but(person=False, abstract=True)), holder=holder)


def flag(label: str, holder: Phrase | None) -> Clause:
    """That a yes/no is yes."""
    if holder:
        verb, rest = verbs.predicate(label)
        rest = indefinite(rest) if verb == "be" and _AGENT.fullmatch(rest) else rest
        return labels.predicated(holder, [verb, *filter(None, rest.split(" "))], {})
    first, *rest_ = label.split(" ")
    if first not in verbs.AUXILIARIES and not verbs.AUXILIARIES.isdisjoint(rest_):
        return labels.as_claim(label, {})
    if rest_ and verbs.is_adjective(rest_[-1]) and first not in verbs.PREPOSITIONS:
        return clause(noun(label.rpartition(" ")[0], abstract=True), "be", rest_[-1])
    return clause(words(quoted(label), abstract=True), "be", "in force")


def named(voice: Voice, name: str, type_: Type) -> Thing:
    """A value by the name that the rules give it: `the victim`, `the spared ships`."""
    said, sort = spoken(name), voice.noun(type_).but(plural=type_.many)
    if len(said) == 1 or (len(said) == 2 and said[1].isdigit()):
        return sort.but(determiner="", after=(said.upper(),))
    if (said in _VAGUE and type_.base == "piece") or (said == sort.one and not type_.many):
        return sort
    if said in ("mine", "yours", "ours", "theirs", "temp", "tmp"):
        return sort.but(before=("noted",))
    if said in ("here", "there"):
        return sort.but(determiner="this" if said == "here" else "that")
    if verbs.is_adjective(said) and type_.base == "number":
        return sort.but(after=(said,))
    if verbs.is_adjective(said) or said in verbs.PREPOSITIONS:
        return sort.but(before=(said,))
    thing = noun(said, person=sort.person, abstract=sort.abstract, team=sort.team)
    return thing.but(person=False, abstract=True) if type_.many and not thing.plural else thing


def entity(voice: Voice, name: str, code: Expr, *, new: bool = False) -> Entity:
    """If it is `new`, it is first `a victim`."""
    later = named(voice, name, code.type)
    first = (later.several("some") if later.plural else later.single()) if new else None
    return Entity(later, first, plural=later.plural, person=later.person, abstract=later.abstract)


def local(voice: Voice, name: Local) -> Phrase:
    """One that the passage has not introduced is told by where it came from."""
    key = key_of(name.code)
    if key not in voice.names and key not in voice.unknown:
        voice.unknown[key] = entity(voice, name.name, name.code)
        if spoken(name.name) not in verbs.ROLES and (origin := _origin(voice, name)):
            voice.unknown[key] = origin
    return voice.names.get(key) or voice.unknown[key]


def _origin(voice: Voice, name: Local) -> Phrase | None:
    key, usage = key_of(name.code), voice.usage
    maker = usage.makers.get(key)
    if usage.writers[key]:
        return None
    if isinstance(maker, typed.Let) and voice.looks_back:
        value = maker.value
        home = usage.home_of[maker.span]
        if [value] == [node for node in tree.walk(home) if operands(node, "roll")]:
            return noun("number", after=("rolled",), abstract=True)
        if marked := _marked(voice, name, home):
            return marked
        if isinstance(value, typed.Do) or value.code.rolls or not is_short(value):
            return None
        roles = {x.name for x in typed.uses(*tree.walk(value)) if _is_a_role(x)}
        if any(usage.writers[role] for role in roles):
            return None  # "the leader" may be somebody else by now
        if value.type.many and usage.values_of(value)[1:]:
            return None  # one list inside another is too much to say in passing
        return (voice.items(value) if value.type.many else voice.thing(value)).but(past=True)
    if isinstance(either := usage.loops.get(key), typed.ListOf) and len(either.items) == 2:
        one = voice.noun(name.code.type)
        return Entity(one.single("that"), one.single("either"), person=one.person)
    if not isinstance(maker, typed.Choose):
        return None
    sort = voice.noun(name.code.type).but(plural=name.code.type.many)
    if verb := _done_with(maker):
        later = sort.but(
            after=(*("being",) * (maker.span in voice.pending), verbs.participle(verb))
        )
    elif isinstance(home := usage.home_of[maker.span], typed.Step) and _has_rival(voice, maker):
        later = sort.but(after=_chosen_in(voice, maker, home))
    else:
        is_named = name.code.type == NUMBER and verbs.is_noun(spoken(name.name))
        later = (named(voice, name.name, NUMBER) if is_named else sort).but(before=("chosen",))
    return Entity(later, plural=later.plural, person=later.person, abstract=later.abstract)


def _is_a_role(declared: tree.Declaration) -> bool:
    return isinstance(declared, typed.Member) and declared.variable.type.element == PLAYER


def _marked(voice: Voice, name: Local, home: typed.Step | Holder) -> Entity | None:
    """`the square where you put your disc`."""
    for line in home.body:
        match line:
            case typed.Set(target=typed.Field() as mark, value=typed.Name() as who) if (
                is_use(mark.subject, name.code) and mark.name.name in MARKERS
            ):
                sort, where = voice.noun(name.code.type), ("where you put your", mark.name.name)
                is_yours = voice.thing(who) is YOU
                return Entity(sort.single("that"), sort.but(after=where)) if is_yours else None
    return None


def _chosen_in(voice: Voice, choice: typed.Choose, step: typed.Step) -> tuple[str, ...]:
    """`where you played the card`, if it asks "Where" in a step called "Play a card"."""
    title, asking = step_title(voice, step), getattr(choice.asking, "parts", ("",))[0]
    deed = re.fullmatch(r"(\w+) an? (\w+)", title)
    is_where = isinstance(asking, str) and asking.startswith("Where ")
    if deed and is_where and voice.thing(choice.chooser) is YOU:
        if choice.span in voice.pending:
            return "where you are", verbs.gerund(deed[1].lower()), "the", deed[2]
        done = verbs.participle(deed[1].lower())
        return ("where you" if done.endswith("ed") else "where you have", done, "the", deed[2])
    return "chosen in", quoted(title)


def _has_rival(voice: Voice, choice: typed.Choose) -> bool:
    """Whether its rule has another choice of the same sort of thing."""
    holder = voice.usage.holder_of(choice.question.path)
    choices = (node for node in tree.walk(holder) if isinstance(node, typed.Choose))
    return any(other.name.type == choice.name.type for other in choices if other is not choice)


def _done_with(choice: typed.Choose) -> str:
    """Its verb, if that is one whose participle is known."""
    verb = choosing_verb(choice)
    return verb * verbs.is_verb(verb.partition(" ")[0])


def choosing_verb(decision: typed.Decision) -> str:
    """What is done with the choice, if its prompt says: "Which card do you play?"."""
    parts = decision.asking.parts if isinstance(decision.asking, typed.Text) else ()
    found = _ASKING.match(parts[0]) if parts and isinstance(parts[0], str) else None
    rest = found.string[found.end() :].rstrip() if found else ""
    is_dangling = rest.endswith("?") and rest[:-1].rpartition(" ")[2] in verbs.PREPOSITIONS
    return found[1] if found and not is_dangling else ""


def is_called(phrase: Phrase, word: str) -> bool:
    """Whether it is `the trump suit` or `that suit`, for "suit"."""
    said = phrase.later if isinstance(phrase, Entity) else phrase
    return isinstance(said, Thing) and not said.owner and said.one.split(" ")[-1] == word


def is_a_purse(phrase: Phrase) -> bool:
    return isinstance(phrase, Thing) and phrase.one.split(" ")[-1] in _PURSES


def in_a_purse(voice: Voice, node: typed.Expression, purse: Phrase) -> Thing | None:
    """`the doubloons in your purse`, if the rules say what it holds."""
    unit = next((voice.usage.units.get(member.name) for member in typed.uses(node)), None)
    if unit and isinstance(purse, Thing) and is_a_purse(purse):
        return noun(unit, after=("in", purse), holder=purse.owner, abstract=True)
    return None


def placed(phrase: Phrase | None) -> Phrase | None:
    """Whose whereabouts it is, if it is the piece at which somebody stands."""
    is_place = isinstance(phrase, Thing) and phrase.one in _WHEREABOUTS and not phrase.abstract
    return getattr(phrase, "owner", None) if is_place else None


def is_a_note(declared: tree.Declaration) -> bool:
    """Whether a state remembers which one something was, as `last column` does."""
    label = label_of(declared)
    return label.partition(" ")[0] in _NOTED and " " in label and not nouns.is_plural(label)


def names_a_note(written: typed.Expression) -> bool:
    """Whether it is a state such as `the last market`, which names whatever it is given."""
    return any(is_a_note(member) for member in typed.uses(written))
