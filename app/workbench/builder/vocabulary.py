"""What one game has that a sentence can name, in the words of its printed sheets."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from rulewright.codegen.english import callees, events, names
from rulewright.codegen.english.figures import Figures
from rulewright.codegen.english.generator import English
from rulewright.codegen.english.options import option_title
from rulewright.codegen.english.punctuation import capitalised, in_mid_sentence
from rulewright.codegen.english.speaker import Speaker
from rulewright.dsl import typed
from rulewright.dsl.graph.model import Variable
from rulewright.dsl.graph.types import PLAYER, Type
from rulewright.dsl.inflection import indefinite, settled, spoken
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import named_parts
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.workbench.builder.forms import Named, Scope

Target = typed.Routine | typed.Step | typed.Option


class Vocabulary:
    def __init__(self, rules: Rules) -> None:
        self.game = compiled_game(rules)
        self.program, self.declared = self.game.program, self.game.program.declared
        self.figures = Figures(self.game, None)
        self.voice = English(self.figures)
        self.graph = self.figures.graph
        self.rows = [row for row in self.graph.rows if row.name in self.declared["pieces"]]
        every = (*self.program.variables.values(), *self.program.printed.values())
        self.members = [
            member
            for member in every
            if member.role in ("state", "zone", "attribute") and "$" not in member.name
        ]

    @cached_property
    def outermost(self) -> Scope:
        """Every name that the game uses is taken."""
        words = (word for names_ in self.declared.values() for n in names_ for word in n.split("."))
        return Scope(taken=frozenset(words))

    def scope_of(self, locals_: Sequence[Local], timing: str = "") -> Scope:
        known = [local for local in locals_ if local.value]
        named = (Named(x.name, x.code.type, f"the {spoken(x.name)}") for x in known)
        scope = self.outermost.knowing(*named)
        return Scope(scope.names, scope.taken, timing, can_roll=bool(timing))

    def scope_at(self, target: Target, timing: str) -> Scope:
        if timing == "after":
            return self.scope_of(list(target.scope_after.locals().values()), timing)
        if isinstance(target, typed.Step | typed.Option):
            return self.scope_of(list(target.scope.locals().values()), timing)
        return self.scope_of(target.inputs, timing)

    def noun(self, type_: Type, *, many: bool = False) -> str:
        sort = self.voice.noun(type_.element)
        return sort.many if many else sort.one

    def hint(self, type_: Type) -> str:
        """What an empty slot for it says."""
        return f"some {self.noun(type_, many=True)}" if type_.many else indefinite(self.noun(type_))

    def holder_type(self, member: Variable) -> Type:
        return PLAYER if member.holder == "Player" else Type("piece", member.holder)

    def label(self, member: Variable) -> str:
        return self.prose(member.label or spoken(member.short_name))

    def amount_words(self, member: Variable) -> str:
        """What follows a number: `doubloons (purse)`."""
        label = self.label(member)
        unit = self.voice.usage.units.get(member.name, label)
        return label if unit in label else f"{unit} ({label})"

    def setting_words(self, name: str) -> str:
        return f"“{capitalised(names.label_of(self.declared['setting'][name]))}”"

    def prose(self, text: str) -> str:
        return settled(self.figures.prose(text), plural=True)

    def phrase(self, declared: tree.Declaration, inputs: Sequence[Local]) -> str:
        """Its label, with the number of a slot for each value that it is given."""
        text, missing = self.prose(names.label_of(declared)), []
        for number, local in enumerate(inputs):
            head, found, tail = text.partition(f"{{{local.name}}}")
            text = head + f"{{{number}}}" * bool(found) + tail.replace(found or "\0", "them")
            link = "for" if local.code.type == PLAYER else f"with {spoken(local.name)}"
            missing += [] if found else [f"{link} {{{number}}}"]
        if missing and not declared.label:
            text = f"“{capitalised(text)}”"
        return " ".join([text, *missing])

    def has_owners(self, kind: str) -> bool:
        rows = (row for row in self.program.rows.values() if row.kind.name == kind)
        return self.program.changes_owners or any(row.each_player for row in rows)

    def title(self, node: tree.Declaration) -> str:
        if isinstance(node, typed.Routine) and node.role == "ability":
            row, _, event = node.name.partition(".")
            return f"{self.program.rows[row].noun.label} ({spoken(event)})"
        return callees.title_of(self.voice, node)

    @cached_property
    def routines(self) -> list[typed.Routine]:
        """In the order that a rulebook would have them."""
        sorts = ("phase", "rule", "event", "ability")
        found = (each for sort in sorts for each in self.declared[sort].values())
        return [routine for routine in found if isinstance(routine, typed.Routine)]

    def parts(
        self, routine: typed.Routine, sort: type[tree.Node]
    ) -> Iterator[tuple[str, tree.Node]]:
        """Its steps, options or decisions, each with its whole path."""
        inside = ((f"{routine.name}.{path}", node) for _, path, _, node in named_parts(routine))
        return ((path, node) for path, node in inside if isinstance(node, sort))

    def steps(self, routine: typed.Routine) -> list[typed.Step]:
        return [node for _, node in self.parts(routine, typed.Step) if isinstance(node, typed.Step)]

    def options(self, routine: typed.Routine) -> list[typed.Option]:
        parts = (node for _, node in self.parts(routine, typed.Option))
        return [node for node in parts if isinstance(node, typed.Option)]

    def option_words(self, routine: typed.Routine, option: typed.Option) -> str:
        return f"“{option_title(self.voice, option)}” ({in_mid_sentence(self.title(routine))})"

    def step_words(self, routine: typed.Routine, step: typed.Step) -> str:
        return f"“{names.step_title(self.voice, step)}” ({in_mid_sentence(self.title(routine))})"

    def event_words(self, routine: typed.Routine) -> str:
        """As in "after a ship is sunk"."""
        if routine.name == "turn":
            return "a player takes a turn"
        event = events.happening(self.voice.but(unknown={}), routine, [])[1]
        if event and routine.role != "ability":
            return Speaker().say(event)
        title = f"“{self.title(routine)}”"
        return f"the {title} phase is played" if routine.role == "phase" else f"{title} happens"

    def decision_words(self, decision: typed.Decision) -> str:
        parts = getattr(decision.asking, "parts", ())
        asked = "".join(part if isinstance(part, str) else "…" for part in parts)
        return f"“{asked}”" if re.search(r"\w", asked) else f"the {spoken(decision.name.name)}"

    @cached_property
    def takes_turns(self) -> bool:
        return any(isinstance(node, typed.TakeTurns) for node in tree.walk(*self.routines))
