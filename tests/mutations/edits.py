"""Single edits of every sort, made at random from a game's own text, each as a variant."""

import re
from textwrap import dedent
from typing import NamedTuple

from rulewright.dsl import typed
from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import named_parts
from rulewright.dsl.variants.ruleset import FLOWS
from rulewright.interpreter.game import compiled_game

OPPOSITES = [
    *[("<=", ">"), (">=", "<"), ("<", ">="), (">", "<="), ("+", "-"), ("-", "+"), ("*", "+")],
    *[("and", "or"), ("or", "and"), ("is not", "is"), ("is", "is not"), ("yes", "no")],
    *[("no", "yes"), ("highest", "lowest"), ("lowest", "highest"), ("max", "min")],
    *[("min", "max"), ("first", "last"), ("any", "empty"), ("add", "subtract")],
]
TEXT = re.compile(r'"[^"]*"|#.*')
PLAIN_INSTRUCTION = re.compile(r"\s+(move|set|add|subtract|shuffle|reveal|do|end) ")


class Edit(NamedTuple):
    """`line` is the source and number of the line that differs, and `name` is what it redefines."""

    text: str
    line: tuple | None = None
    name: str = ""


def written(node):
    """Its lines, by their numbers."""
    lines, first = node.span.source.lines, node.span.line
    margin = _margin(lines[first - 1])
    found = {first: lines[first - 1]}
    for number, line in enumerate(lines[first:], first + 1):
        if line.strip() and _margin(line) <= margin:
            break
        found[number] = line
    return {number: line for number, line in found.items() if line.strip()}


def _margin(line):
    return len(line) - len(line.lstrip())


def _is_note(line):
    return line.lstrip().startswith((">", "assume ", "#"))


class Editor:
    """Each method in `SORTS` makes one edit, or raises `IndexError` if the game has no such thing.

    An edit need not compile.
    """

    SORTS = (
        *("set_setting", "change_cell", "change_copies", "add_pieces", "remove_pieces"),
        *("change_opening", "change_secrecy", "change_board", "add_state", "add_zone"),
        *("remove_part", "remove_declaration", "move_step", "move_phase"),
        *("rewrite_part", "rewrite_flow", "rewrite_formula", "rewrite_score_part"),
        *("add_trigger", "add_step", "add_forbid", "add_modifier", "add_score_part"),
    )

    def __init__(self, rules, rng):
        self.program, self.rng, self.pick = compiled_game(rules).program, rng, rng.choice
        self.declared = self.program.declared
        self.settings = rules.settings()
        self.holders = [h for sort in FLOWS for h in self.program.ruleset.declared[sort].values()]
        self.parts = [
            (sort, f"{holder.name}.{path}", node)
            for holder in self.holders
            for sort, path, _, node in named_parts(holder)
        ]

    def _of(self, *categories):
        return self.pick([(c, d) for c in categories for d in self.declared[c].values()])

    def _part(self, *sorts):
        return self.pick([part for part in self.parts if part[0] in sorts])

    def set_setting(self):
        name, value = self.pick([(n, v) for n, v in self.settings.items() if isinstance(v, int)])
        other = ("no" if value else "yes") if isinstance(value, bool) else self._other(value)
        return Edit(f"set {name} = {other}", name=name)

    def _other(self, number):
        return self.pick([n for n in (1, number - 1, number + 1, number * 2) if 0 <= n != number])

    def _table(self, verb, cells):
        return Edit(f"{verb}:\n  | {' | '.join(cells)} |\n  | {' | '.join(cells.values())} |")

    def change_cell(self):
        row = self._of("pieces")[1]
        cell = self.pick([c for c in row.cells if c.column not in ("name", "label", "copies")])
        others = [r.cell(cell.column) for r in self.declared["pieces"].values()]
        text = self.pick([other.text for other in others if other and other.text != cell.text])
        cells = {"name": row.name, cell.column: text}
        return self._table(f"change pieces {row.kind.name}", cells)

    def change_copies(self):
        row = self._of("pieces")[1]
        cells = {"name": row.name, "copies": str(self.rng.randint(2, 9))}
        return self._table(f"change pieces {row.kind.name}", cells)

    def add_pieces(self):
        row = self.pick([r for r in self.declared["pieces"].values() if r.zone])
        cells = {c.column: c.text for c in row.cells if c.column != "label"} | {"name": "oddity"}
        return self._table(f"add pieces {row.kind.name} in {row.zone.name}", cells)

    def remove_pieces(self):
        return Edit(f"remove pieces {self._of('pieces')[1].name}")

    def _redeclared(self, member, initial, flags):
        each = f" for each {member.each.name}" if member.each else ""
        head = f"replace {member.role} {member.name}: {member.type.span.text}{each}"
        return Edit(", ".join([head + f" = {initial}" * bool(initial), *flags]))

    def change_opening(self):
        values = {NUMBER: str(self.rng.randint(2, 9)), YES_NO: "yes", PLAYER: "last(players)"}
        member = self._of("state", "attribute")[1]
        value = self.pick([v for type_, v in values.items() if type_ == member.variable.type])
        return self._redeclared(member, value, [flag.name for flag in member.flags])

    def change_secrecy(self):
        member = self._of("zone", "state")[1]
        flag = "seen by everyone" if member.variable.is_secret else "hidden"
        return self._redeclared(member, member.initial and member.initial.span.text, [flag])

    def change_board(self):
        grid = self._of("grid", "team")[1]
        lines = list(written(grid).values())
        drawn = [at for at, line in enumerate(lines) if line.lstrip().startswith("|")]
        if not drawn:
            return self._rewritten(grid)
        one, other = self.pick(drawn), self.pick(drawn)
        lines[one], lines[other] = lines[other], lines[one]
        return Edit("replace " + "\n".join(lines))

    def _prose(self):
        return self.pick(["", "", "  >\n"])

    def _effect(self):
        states = (m for m in self.declared["state"].values() if m.variable.type == NUMBER)
        held = [m.name for m in states if m.variable.holder in ("", "Player") and not m.each]
        effects = [f"add 2 to {name.replace('Player.', 'p1.')}" for name in held]
        effects += [f"shuffle {name}" for name in self.declared["zone"] if "." not in name]
        return self.pick([*effects, "end game"])

    def _target(self):
        paths = [path for sort, path, _ in self.parts if sort == "step"]
        return self.pick([*paths, *(h.name for h in self.holders if isinstance(h, tree.Routine))])

    def add_state(self):
        return Edit(
            "add to kind Player:\n  state favours: number = 3\n"
            "modifier favoured of score(player) = score + player.favours"
        )

    def add_zone(self):
        zone = self.pick([z for name, z in self.declared["zone"].items() if "." not in name])
        return Edit(
            f"zone vault: {zone.type.span.text}, hidden\n"
            f"trigger stash after {self._target()}:\n  move top({zone.name}) to vault"
        )

    def add_trigger(self):
        timing = self.pick(["before", "after", "instead of"])
        options = [path for sort, path, _ in self.parts if sort == "option"]
        is_on_option = options and timing != "instead of" and self.pick([True, False])
        target = self.pick(options) if is_on_option else self._target()
        return Edit(f"trigger oddity {timing} {target}:\n{self._prose()}  {self._effect()}")

    def add_step(self):
        holder, _, step = self._part("step")[1].rpartition(".")
        head = f"add step {holder}.oddity {self.pick(['before', 'after'])} {step}:\n"
        return Edit(f"{head}{self._prose()}  {self._effect()}")

    def add_forbid(self):
        head = f"forbid {self._part('decision')[1]} as oddity if possible"
        test = f"{self.pick(list(self.declared['pieces']) or ['p1'])}"
        option = self.pick([test, *(n.name for sort, _, n in self.parts if sort == "option")][:3])
        return Edit(f"{head} when it is {option}\n{self._prose()}")

    def add_modifier(self):
        defines = self.program.each(typed.Define)
        define = self.pick([d for d in defines if d.type in (NUMBER, YES_NO)])
        inputs = ", ".join(local.name for local in define.inputs)
        value = f"{define.name} + 2" if define.type == NUMBER else f"not {define.name}"
        head = f"modifier oddity of {define.name}{f'({inputs})' * bool(inputs)}"
        return Edit(f"{head} = {value}\n{self._prose()}", name=define.name)

    def add_score_part(self):
        define = self.pick([d for d in self.program.each(typed.Define) if d.parts])
        return Edit(f"add part {define.name}.oddity = 3\n{self._prose()}")

    def remove_part(self):
        parts = [
            ("part", f"{define.name}.{part.name}", part)
            for define in self.program.each(typed.Define)
            for part in define.parts
        ]
        sort, path, _ = self.pick(parts + [p for p in self.parts if p[0] != "decision"])
        return Edit(f"remove {sort} {path}")

    def remove_declaration(self):
        sorts = ("trigger", "forbid", "allow", "modifier", "ability", "phase", "reaction", "rounds")
        sort, declared = self._of(*sorts)
        return Edit(f"remove {sort} {declared.name}")

    def move_step(self):
        path = self._part("step")[1]
        holder = path.rpartition(".")[0]
        others = [p for s, p, _ in self.parts if s == "step" and p.startswith(f"{holder}.")]
        other = self.pick([p for p in others if p != path]).rpartition(".")[2]
        return Edit(f"move step {path} {self.pick(['before', 'after'])} {other}")

    def move_phase(self):
        one, other = self._of("phase")[1], self._of("phase")[1]
        return Edit(f"move phase {one.name} before {other.name}")

    def rewrite_part(self):
        sort, path, node = self._part("step", "option")
        return self._rewritten(node, f"{sort} {path}")

    def rewrite_flow(self):
        return self._rewritten(self._of("phase", "rule", "ability", "trigger", "reaction")[1])

    def rewrite_formula(self):
        sort, node = self._of("define", "modifier", "forbid", "allow", "rounds")
        return self._rewritten(node)._replace(name=node.name * (sort == "define"))

    def rewrite_score_part(self):
        define = self.pick([d for d in self.program.each(typed.Define) if d.parts])
        part = self.pick(define.parts)
        return self._rewritten(part, f"part {define.name}.{part.name}")

    def _rewritten(self, node, head=""):
        """With one word or instruction changed. Its prose is copied along, dropped or blanked."""
        lines = written(node)
        number, changed = self.pick(
            [
                (number, changed)
                for number, line in lines.items()
                if not _is_note(line) and not line.lstrip().startswith("say ")
                for changed in self._mutants(line)
            ]
        )
        lines[number] = changed
        prose = self.pick(["copied", "copied", "dropped", "blanked"])
        kept = [
            line if prose == "copied" or not _is_note(line) else " " * _margin(line) + ">"
            for line in lines.values()
            if prose != "dropped" or not _is_note(line)
        ]
        first, _, rest = dedent("\n".join(kept)).partition("\n")
        first = re.sub(r"^(add|replace) ", "", first)
        first = re.sub(r"^((step|option|part) )?[\w.]+", head, first) if head else first
        return Edit(f"replace {first}\n{rest}", (node.span.source, number))

    def _mutants(self, line):
        code = TEXT.sub(lambda text: "_" * len(text[0]), line)
        swaps = [
            (found, other)
            for word, other in OPPOSITES
            for found in re.finditer(rf"(?<=[ (]){re.escape(word)}(?=[ (:,)]|$)", code)
        ]
        swaps += [(n, str(int(n[0]) + 1)) for n in re.finditer(r"(?<![\w.])\d+\b", code)]
        yield from (line[: found.start()] + other + line[found.end() :] for found, other in swaps)
        if PLAIN_INSTRUCTION.match(line):
            yield " " * _margin(line) + "do nothing"
