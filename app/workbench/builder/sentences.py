"""The forms of whole house rules. Each is one declaration or edit of a variant."""

from collections.abc import Iterator
from dataclasses import replace

from rulewright.codegen.english import names
from rulewright.dsl import typed
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.workbench.builder.actions import ACTIONS, offered
from rulewright.workbench.builder.forms import Form, Level, Named, Scope, Slot, form, pick
from rulewright.workbench.builder.literals import literals
from rulewright.workbench.builder.values import number, player, test
from rulewright.workbench.builder.vocabulary import Vocabulary

NAME, EVENT = Slot("name", "house rule"), Slot("event", "something happens")
_CONDITION = test(Level.AND, calm=True)
_WHEN = Slot("when", "only if…")
_TIMINGS = {"after": "After", "before": "Just before", "instead of": "In place of the usual, when"}
_SEEN_BY = pick(
    "whom",
    *(("seen by everyone", "everyone"), ("seen by owner", "only its owner")),
    *(("seen by others", "everyone but its owner"), ("hidden", "nobody")),
)
_AND_IF = Slot("when", "only if…", forms=(form("", ""), form(" and {0}", "if {0}", _CONDITION)))
EXAMPLES = {
    "When something happens": "After a turn, whoever is last draws a card.",
    "Only the first time": "The first time that you lose a piece, you gain 2.",
    "A power for once a game": "Once a game, you may take an extra turn.",
    "Another way to end": "The game ends as soon as anyone has 20.",
    "Forbid a choice": "You may not lead with your highest card.",
    "Allow a choice": "You may play where the rules usually stop you.",
    "Change a number": "Start with 6 cards, not 4.",
    "Change a number in a rule": "Draw 2 cards, not 1.",
    "Another way to score": "Each card left in your hand scores 1.",
    "Count something differently": "Whoever is last counts as 1 stronger.",
    "Leave something out": "Play without a step, a piece or a way to score.",
    "Move a step": "Draw before you play, not after.",
    "Replace a step": "The leader takes everything, in place of sharing.",
    "A new counter": "Everyone keeps a tally, for other rules to use.",
    "Change what is secret": "Play with open hands.",
}
"""For each sort of sentence, the kind of thing that it can say, in no game in particular."""
_CALLED = "\nCall it {%d}"


def strictness(scope: Scope) -> list[Form]:
    """For a forbid. The likely one comes first."""
    lenient = form(" if possible", "unless every choice is forbidden")
    if scope.can_decline:
        return [form("", "even if the player is left with no choice"), lenient]
    return [lenient, form("", "even if that leaves no choice, which stops the game")]


class Sentences:
    """A form's `group` is the title by which the page offers it."""

    def __init__(self, words: Vocabulary) -> None:
        self._words, self._program = words, words.program

    def each(self) -> Iterator[Form]:
        every = (*self._happenings(), *self._rulings(), *self._sums(), *self._parts(), *self._box())
        return (each for each in every if all(s.forms for s in each.slots if s.role == "pick"))

    def events(self, scope: Scope) -> Iterator[Form]:
        words = self._words
        for routine in words.routines:
            group, opens = words.title(routine), words.scope_at(routine, scope.timing)
            yield form(routine.name, words.event_words(routine), group=group, opens=opens)
            for step in words.steps(routine):
                said, opens = words.step_words(routine, step), words.scope_at(step, scope.timing)
                yield form(step.path, f"the step {said}", group=group, opens=opens)
            for option in words.options(routine) if scope.timing != "instead of" else ():
                said, opens = (
                    words.option_words(routine, option),
                    words.scope_at(option, scope.timing),
                )
                yield form(option.path, f"a player chooses {said}", group=group, opens=opens)

    def _happenings(self) -> Iterator[Form]:
        forms = (form(code, said, opens=Scope(timing=code)) for code, said in _TIMINGS.items())
        timing = Slot("pick", "when", forms=tuple(forms))
        yield form(
            "trigger {4} {0} {1}{2}:\n  {3}",
            "{0} {1} {2}: {3}" + _CALLED % 4,
            *(timing, EVENT, _WHEN, ACTIONS, NAME),
            group="When something happens",
        )
        once = (
            "add to kind Player:\n  state {N}_used: yes/no = no\n\n"
            "trigger {N} {0} {1} when not {2}.{N}_used{3}:\n  "
        )
        yield form(
            once.replace("{N}", "{5}") + "set {2}.{5}_used = yes\n  {4}",
            "{0} {1}, but only once a game for {2} {3}: {4}" + _CALLED % 5,
            *(timing, EVENT, player(), _AND_IF, ACTIONS, NAME),
            group="Only the first time",
        )
        power = offered("{2}", "{4}", "use", "set {2}.{6}_used = yes\n    {5}")
        yield form(
            once.replace("{N}", "{6}") + power.replace("\n", "\n  "),
            "{0} {1} {3}, {2} is asked {4} until they say yes, once a game. Then: {5}"
            + _CALLED % 6,
            *(timing, EVENT, player(), _AND_IF, Slot("text", "Do you use your power?"), ACTIONS),
            Slot("name", "power"),
            group="A power for once a game",
        )
        yield form(
            "trigger {3} {0} {1} when {2}:\n  end game",
            "{0} {1}, the game ends if {2}" + _CALLED % 3,
            *(replace(timing, forms=timing.forms[:2]), EVENT, test(calm=True), NAME),
            group="Another way to end",
        )

    def _rulings(self) -> Iterator[Form]:
        words, decisions = self._words, []
        for routine in words.routines:
            for path, node in words.parts(routine, typed.Decision):
                assert isinstance(node, typed.Decision)
                locals_ = node.ruling_scope.locals()
                known = [x for name, x in locals_.items() if name != "it" or node.question.most]
                can_decline = node.question.declining != "never"
                scope = replace(words.scope_of(known[::-1]), can_decline=can_decline)
                group = words.title(routine)
                decisions.append(form(path, words.decision_words(node), group=group, opens=scope))
        decision = Slot("pick", "a choice", forms=tuple(decisions))
        yield form(
            "forbid {0} as {3}{2} when {1}",
            "At {0}, a choice is forbidden if {1}, {2}" + _CALLED % 3,
            *(decision, test(calm=True), Slot("strictness", "how strictly"), NAME),
            group="Forbid a choice",
        )
        yield form(
            "allow {0} as {2} when {1}",
            "At {0}, a choice is allowed after all if {1}" + _CALLED % 2,
            *(decision, test(calm=True), NAME),
            group="Allow a choice",
        )

    def _sums(self) -> Iterator[Form]:
        words, score = self._words, self._words.declared["define"]["score"]
        assert isinstance(score, typed.Define)
        settings = tuple(
            form(name, words.setting_words(name), type=each.type)
            for name, each in self._program.settings.items()
            if not each.type.many and each.type.base in ("number", "yes/no", "choice")
        )
        setting, value = Slot("pick", "a setting", forms=settings), Slot("constant", "this", like=0)
        yield form("set {0} = {1}", "Change {0} to {1}", setting, value, group="Change a number")
        written = Slot("pick", "a number in a rule", forms=tuple(literals(words)))
        yield form("{0}", "Change {0}", written, group="Change a number in a rule")
        scorer = form("", "each player", opens=words.scope_of(score.inputs))
        code = f"modifier {{2}} of score({score.inputs[0].name}){{0}} = score + {{1}}"
        yield form(
            "add part score.{2}{0} = {1}" if score.parts else code,
            "At the end, {0} also scores {1}" + _CALLED % 2,
            Slot("pick", "who", forms=(scorer,)),
            number(level=Level.LIST if score.parts else Level.PRODUCT),
            Slot("name", "bonus"),
            group="Another way to score",
        )
        defines = (d for d in self._program.each(typed.Define) if d.type in (NUMBER, YES_NO))
        yield form(
            "modifier {3} of {0} = {1}{2}",
            "Count {0} as {1} {2}" + _CALLED % 3,
            Slot("pick", "something that is worked out", forms=tuple(map(self._adjusted, defines))),
            *(Slot("value", "this", like=0, level=Level.OR), _WHEN, NAME),
            group="Count something differently",
        )

    def _adjusted(self, define: typed.Define) -> Form:
        given = [local.name for local in define.inputs]
        said = self._words.phrase(define, define.inputs)
        for number_, name in enumerate(given):
            said = said.replace(f"{{{number_}}}", f"the {spoken(name)}")
        usual = Named(define.name, define.type, "the usual figure")
        scope = self._words.scope_of(define.inputs).knowing(usual)
        code = define.name + f"({', '.join(given)})" * bool(given)
        return form(code, said, type=define.type, opens=scope)

    def _parts(self) -> Iterator[Form]:
        """Edits of the steps and other parts that the rules have."""
        words = self._words
        bodies, moves, removals = list[Form](), list[Form](), list[Form]()
        for routine in words.routines:
            group, steps = words.title(routine), words.steps(routine)
            if routine.role == "ability":
                scope = words.scope_at(routine, "instead of")
                bodies.append(
                    form(f"ability {routine.name}", group, group="Abilities", opens=scope)
                )
                removals.append(form(f"ability {routine.name}", group, group="Abilities"))
            for step in steps:
                said, scope = words.step_words(routine, step), words.scope_at(step, "instead of")
                bodies.append(form(f"step {step.path}", said, group=group, opens=scope))
                removals.append(form(f"step {step.path}", f"the step {said}", group=group))
                others = [
                    (s.name, f"“{names.step_title(words.voice, s)}”")
                    for s in steps
                    if s is not step
                ]
                slots = (
                    pick("where", ("before", "before"), ("after", "after")),
                    pick("a step", *others),
                )
                moves += [
                    form(
                        f"{step.path} {{0}} {{1}}",
                        f"{said} to just {{0}} {{1}}",
                        *slots,
                        group=group,
                    )
                ] * bool(others)
            for option in words.options(routine):
                said = f"the option {words.option_words(routine, option)}"
                removals.append(form(f"option {option.path}", said, group=group))
        removed = Slot("pick", "something", forms=(*removals, *self._other_removals()))
        yield form("remove {0}", "Leave out {0}", removed, group="Leave something out")
        moved = Slot("pick", "a step", forms=tuple(moves))
        yield form("move step {0}", "Move {0}", moved, group="Move a step")
        body = Slot("pick", "a step or ability", forms=tuple(bodies))
        yield form(
            "replace {0}:\n  {1}", "In place of {0}: {1}", body, ACTIONS, group="Replace a step"
        )

    def _other_removals(self) -> Iterator[Form]:
        words = self._words
        for part in getattr(words.declared["define"]["score"], "parts", ()):
            said = f"the score for “{words.prose(names.label_of(part))}”"
            yield form(f"part score.{part.name}", said, group="Scoring")
        for sort in ("trigger", "reaction", "forbid", "allow", "modifier"):
            for name, each in words.declared[sort].items():
                said = f"the rule “{words.prose(names.label_of(each))}”"
                yield form(f"{sort} {name}", said, group="Special rules")
        for row in words.rows:
            group = words.graph.kinds[row.kind].plural
            yield form(f"pieces {row.name}", row.plural, group=group)

    def _box(self) -> Iterator[Form]:
        words, slots = self._words, (Slot("name", "counter"), Slot("integer", "0"))
        state, said = "state {0}: number = {1}", "a new counter called {0}, which starts at {1}"
        holders = {"Player": "player"} | {name: k.label for name, k in words.graph.kinds.items()}
        counters = [
            form(f"add to kind {kind}:\n  {state}", f"each {label} {said}", *slots)
            for kind, label in holders.items()
        ]
        counters.insert(1, form(state, f"the table {said}", *slots))
        yield form(
            "{0}", "Give {0}", Slot("pick", "whom", forms=tuple(counters)), group="A new counter"
        )
        zones = []
        for zone in (
            m for m in words.members if m.role == "zone" and m.name in words.declared["zone"]
        ):
            label = getattr(words.declared["zone"][zone.name], "label", None)
            code = f"{zone.name}: {zone.type.of}" + ", numbered" * zone.numbered
            code += ", quiet" * zone.quiet + ", uncounted" * zone.uncounted
            whose = f"each {holders.get(zone.holder, zone.holder)}'s" if zone.holder else "the"
            zones.append((code, f"{whose} {label or words.label(zone)}"))
        code, said = "replace zone {0}, {1}", "From now on {0} can be seen by {1}"
        yield form(code, said, pick("a place", *zones), _SEEN_BY, group="Change what is secret")
