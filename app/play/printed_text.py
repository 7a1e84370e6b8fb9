"""The authors' prose for each part of the rules, with its figures filled in."""

from rulewright.codegen.english.figures import Figures
from rulewright.codegen.looks.lines import Lines
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of, named_parts
from rulewright.dsl.variants.ruleset import FLOWS
from rulewright.interpreter.game import Rules, compiled_game


class PrintedText:
    """It knows only the rules, which are public."""

    def __init__(self, rules: Rules, players: int) -> None:
        self._rules, self._players, self._compiled = rules, players, compiled_game(rules)
        self._declared = self._compiled.ruleset.declared
        self._figures = Figures(self._compiled, players)
        self._icons = Lines(self._compiled.program)
        self._parts: dict[str, tree.Node] = {}
        for flow in FLOWS:
            for name, holder in self._declared[flow].items():
                self._parts[name] = holder
                inside = (part for part in named_parts(holder) if part[0] != "decision")
                self._parts |= {f"{name}.{path}": node for _, path, _, node in inside}

    def part(self, path: str) -> tree.Node | None:
        return self._parts.get(path)

    def about(self, path: str) -> str:
        """The text of a rule, step or option."""
        return self._prose(self.part(path))

    def _prose(self, node: tree.Node | None) -> str:
        notes = [*getattr(node, "notes", ()), *(body_of(node) if node else ())]
        lines = (note.text for note in notes if isinstance(note, tree.Note) and not note.assumed)
        return self._icons.plain(self._figures.prose(" ".join(lines)))
