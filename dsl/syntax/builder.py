"""From Lark's parse tree to statements, declarations and edits, for the rules not in `FORMS`."""

from itertools import pairwise
from typing import Any

from lark import Token

from rulewright.dsl import limits, looks
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tables, tree
from rulewright.dsl.syntax.expression_builder import ExpressionBuilder, unquote, without_notes
from rulewright.dsl.syntax.tree import Block, Expression, Name, Node

Clause = tuple[Token, Expression | None]
Notes = tuple[tree.Note, ...]
Table = tuple[list[tuple[str, Span]], Notes, dict[str, Any]]  # typed rows, or what names a file


def category_of(node: Node) -> str:
    """The word for a declaration in `remove WORD name`."""
    if isinstance(node, tree.Member | tree.Routine | tree.Restriction):
        return node.role
    return "pieces" if isinstance(node, tree.Row) else type(node).__name__.lower()


def as_edit(span: Span, verb: str, new: tree.Declaration) -> tree.Edit:
    return tree.Edit(span, verb, category_of(new), new.name, new, getattr(new, "anchor", None))


class Builder(ExpressionBuilder):
    block = notes = amount = stretch = keeping = matching = ExpressionBuilder.gathered
    targets = chosen = priorities = ExpressionBuilder.gathered
    references = members = flags = point = overrides = parameters = ExpressionBuilder.gathered

    def file(self, _span: Span, *items: Node | list[Node]) -> tuple[Node, ...]:
        return tuple(n for item in items for n in (item if isinstance(item, list) else [item]))

    def language(self, span: Span, version: Token) -> list[Node]:
        if self.whole_number(version) > limits.LANGUAGE_VERSION:
            raise fault(
                "later-language",
                f"This file is written in language {version}, and this Rulewright reads "
                f"language {limits.LANGUAGE_VERSION}.",
                span,
                "Install a later Rulewright.",
            )
        return []

    def header(self, span: Span, word: Token, name: Token, *rest: Any) -> Node:
        title, base, players, together, bundle = rest
        if (word == "variant") != (base is not None):
            message = "A variant names its game, and a game does not."
            raise fault("header-base", message, span, f"Write `variant {name} of GAME`.")
        shown = unquote(title) or name.replace("_", " ").capitalize()
        return tree.Header(
            span, str(name), shown, base, players or (), bundle or (), bool(together)
        )

    def counts(self, _span: Span, *ranges: range) -> tuple[int, ...]:
        return tuple(sorted({count for counts in ranges for count in counts}))

    def count(self, span: Span, low: Token, high: Token | None) -> range:
        first, last = self.whole_number(low), self.whole_number(high or low)
        if not 1 <= first <= last <= limits.PLAYERS:
            message = f"Player counts run upward, from 1 to {limits.PLAYERS}."
            raise fault("player-range", message, span)
        return range(first, last + 1)

    def reference(self, span: Span, token: Token) -> Name:
        return Name(span, token.strip('"'))

    def kind(self, span: Span, name: Token, *rest: Any) -> tree.Kind:
        label, plural, parent, body = rest
        members, notes = without_notes(body)
        named = tuple(member.replaced(name=f"{name}.{member.name}") for member in members)
        return tree.Kind(
            span,
            str(name),
            unquote(label),
            notes,
            unquote(plural),
            named,
            parent and self.word(parent),
        )

    def stepwise(self, span: Span, name: Token, parameters: Any, label: Any, *body: Any) -> Node:
        (*bindings, value), notes = without_notes(body)
        for binding in reversed(bindings):
            value = binding.replaced(result=value)
        return tree.Define(span, str(name), unquote(label), notes, parameters or (), value)

    def rounds(self, span: Span, name: Token, label: Any, ends: Any, *rest: Any) -> Node:
        until, keeping, notes = rest
        return tree.Rounds(span, str(name), unquote(label), notes, *ends, until, keeping)

    def plan(self, span: Span, target: Name, body: Any) -> tree.Priorities:
        lines, notes = without_notes(body)
        return tree.Priorities(span, target.name, None, notes, target, lines)

    def flag(self, span: Span, *words: Token) -> Name:
        return Name(span, " ".join(words))

    def drawing(self, _span: Span, *body: Any) -> Table:
        rows, notes = without_notes(body)
        return [(str(row), self.span_of(row)) for row in rows], notes, {}

    def table_file(self, _span: Span, path: Token, sheet: Token | None, body: Any) -> Table:
        columns, notes = without_notes(body)
        file = Name(self.span_of(path), unquote(path) or "")
        return [], notes, {"file": file, "sheet": unquote(sheet) or "", "columns": columns}

    columns = file

    def column(self, span: Span, heading: Token, means: Token) -> Node:
        return tree.Column(span, unquote(heading), self.word(means))

    def ignored(self, _span: Span, *headings: Token) -> list[Node]:
        return [tree.Column(self.span_of(heading), unquote(heading)) for heading in headings]

    def for_each(self, _span: Span, _each: Token, *words: Token) -> tuple[tree.Cell, ...]:
        """The cells of `for each suit in ...`. `for each player` has none."""
        return tuple(tree.Cell(self.span_of(w), words[0].lower(), str(w)) for w in words[1:])

    def pieces(self, span: Span, kind: Token, *rest: Any) -> tree.Pieces:
        each, zone, for_each, (rows, notes, file) = rest
        if zone and "." in zone.name:
            if not each or not zone.name.startswith("player."):
                message = "Pieces start in a zone of the game, or in one of each player."
                raise fault("table-zone", message, zone.span, "Write `in each player.hand`.")
            zone = zone.replaced(name="P" + zone.name[1:])
        each_player = bool(each) or for_each == ()
        table = tree.Pieces(span, str(kind), None, notes, self.word(kind), zone, each_player)
        return table.replaced(lines=tables.typed_lines(rows), across=for_each or (), **file)

    def drawn_grid(self, span: Span, name: Token, label: Any, kind: Token, *rest: Any) -> Node:
        when, (rows, notes, _) = rest
        squares = tables.grid_squares(rows)
        return tree.Grid(span, str(name), unquote(label), notes, self.word(kind), when, squares)

    def drawn_board(self, span: Span, shape: str, *rest: Any) -> Node:
        return self.drawn_grid(span, *rest).replaced(shape=str(shape))

    def drawn_hexes(self, span: Span, *rest: Any) -> Node:
        return self.drawn_board(span, "hexagons", *rest)

    def ability(self, span: Span, name: Name, body: Block) -> Node:
        if name.name.count(".") != 1:
            message = "An ability is named for a row of pieces and an event."
            raise fault("ability-name", message, name.span, "Write `ability ROW.EVENT:`.")
        return tree.Routine(span, name.name, role="ability", body=body)

    def timing(self, _span: Span, *words: Token) -> str:
        return " ".join(words)

    verb = timing

    def anchor(self, span: Span, side: Token, name: Name) -> Node:
        return tree.Anchor(span, side == "after", name.name.rpartition(".")[2])

    def picture(self, span: Span, name: Token, label: Any, *rest: Any) -> Node:
        size = rest[:2] if rest[0] else ()
        return tree.Picture(span, str(name), unquote(label), size=size, layers=rest[2:])

    def look(self, _span: Span, name: Name, *cells: tree.Cell) -> Node:
        return tree.Look(name.span, name.name, cells=cells)

    def looks(self, span: Span, table: Table) -> list[tree.Look]:
        lines = [tables.split_row(*row) for row in table[0]]
        filled = [line for line in lines if any(text.strip(":-") for text, _ in line)]
        return list(looks.table_of_looks(filled or [[("", span)]]))

    def trait(self, _span: Span, *parts: Any) -> tree.Cell:
        *words, value = parts
        column = looks.trait_named(" ".join(words), self.span_of(words[0]))
        return tree.Cell(value.span, column, value.name)

    def as_typed(self, span: Span, *tokens: Token) -> Name:
        """With one space wherever there were any, and after each comma."""
        text = str(tokens[0])
        for left, right in pairwise(tokens):
            is_apart = left == "," or (right != "," and left.end_pos != right.start_pos)
            text += " " * is_apart + right
        return Name(span, text)

    def example(self, span: Span, name: Token, *rest: Any) -> Node:
        label, counts, settings, body = rest
        if counts and len(counts) > 1:
            raise fault("example-counts", "An example is for one number of players.", span)
        players = counts[0] if counts else None
        return tree.Example(span, str(name), unquote(label), (), players, settings or (), body)

    # ---- Statements

    def prose(self, span: Span, line: Token) -> tree.Note:
        return tree.Note(span, line[1:].strip())

    def if_(self, span: Span, condition: Expression, body: Block, *rest: Any) -> Node:
        *others, otherwise = rest
        last = [tree.Arm(otherwise[0].span, None, otherwise)] if otherwise else []
        return tree.If(span, (tree.Arm(span, condition, body), *others, *last))

    def repeat_until(self, span: Span, word: Token | None, test: Any, body: Block) -> Node:
        if test and word == "while":
            test = tree.Unary(test.span, "not", test)
        return tree.Repeat(span, None, test, body)

    def take_turns(self, span: Span, name: Token, *rest: Any) -> Node:
        *clauses, body = rest
        given = self._clauses(clauses)
        counter = given.get("counting")
        if counter is not None and not isinstance(counter, tree.Name):
            message = "`counting` takes a new name, such as `round`."
            raise fault("counter-not-a-name", message, counter.span)
        among, starter, skipping, until = map(given.get, ("in", "from", "skipping", "until"))
        return tree.TakeTurns(span, self.word(name), among, starter, counter, skipping, until, body)

    def turn_clause(self, _span: Span, word: Token, value: Expression | None = None) -> Clause:
        return word, value

    choice_clause = turn_clause

    def chooses(self, _span: Span, first: Token, *_rest: Token) -> bool:
        return str(first) == "may"

    def menu(self, span: Span, chooser: Expression, may: bool, *rest: Any) -> Node:
        name, asking, *body = rest
        for option in body:
            if isinstance(option, tree.Option) and "." in option.name:
                raise fault("dotted-option", "An option's name is one word.", option.span)
        return tree.Menu(span, chooser, self.word(name), may, asking, tuple(body))

    def choose(self, span: Span, chooser: Expression, may: bool, amount: Any, *parts: Any) -> Node:
        (least, most), body = amount or (None, None), []
        for name, source, *clauses in parts:
            given = self._clauses(clauses)
            wording = {word: given.get(word) for word in ("asking", "labelled", "declining")}
            part = tree.Choose(
                span, chooser=chooser, name=self.word(name), source=source, **wording
            )
            body.append(part.replaced(if_able="if able" in given, secretly="secretly" in given))
        if len(body) == 1:
            return body[0].replaced(may=may, least=least, most=most or least)
        if amount or any(part.if_able for part in body[1:]):
            message = "Each part of a choice is one thing, and only the whole can be declined."
            hint = "Put `if able` on the first part, and a choice with a count on its own line."
            raise fault("uneven-parts", message, span, hint)
        if any(part.secretly for part in body):
            message, hint = "A secret choice has one part.", "Give each part a line of its own."
            raise fault("uneven-parts", message, span, hint)
        return tree.Parts(span, (body[0].replaced(may=may), *body[1:]))

    def worded(self, _span: Span, effect: Node, saying: Expression | None) -> Node:
        if isinstance(effect, tree.Parts) and saying:
            *earlier, last = effect.body
            quiet = (part.replaced(saying=tree.Text(saying.span, ())) for part in earlier)
            return effect.replaced(body=(*quiet, last.replaced(saying=saying)))
        return effect.replaced(saying=saying)

    def wording(self, span: Span, text: Expression | None = None) -> Expression:
        return text or tree.Text(span, ())

    def fetch(self, span: Span, copies: Token | None, row: Token) -> tree.Fetch:
        return tree.Fetch(span, self.whole_number(copies) if copies else 1, self.word(row))

    def _clauses(self, clauses: Any) -> dict[str, Expression | None]:
        given: dict[str, Expression | None] = {}
        for token, value in clauses:
            word = " ".join(token.split())
            if word in given:
                raise fault("clause-twice", f"This line has `{word}` twice.", self.span_of(token))
            given[word] = value
        return given

    # ---- Edits

    def edit_declaration(self, span: Span, verb: Any, new: Any) -> Any:
        if isinstance(new, list):
            return [as_edit(look.span, verb, look) for look in new]
        return new if isinstance(new, tree.Remark) else as_edit(span, verb, new)

    edit_part = edit_declaration

    def change_looks(self, span: Span, new: Any) -> Any:
        return self.edit_declaration(span, "change", new)

    def edit_option(self, span: Span, verb: Any, path: Name, *rest: Any) -> Node:
        label, anchor, when, body = rest
        option = self.form("option", span, path, label, when, body)
        return tree.Edit(span, verb, "option", path.name, option, anchor)

    def edit_step(self, span: Span, verb: Any, path: Name, *rest: Any) -> Node:
        label, anchor, body = rest
        step = self.form("step", span, path, label, body)
        return tree.Edit(span, verb, "step", path.name, step, anchor)

    def edit_priorities(self, span: Span, verb: Any, path: Name, body: Any) -> Node:
        decision = path.name.partition(".")[2]
        plan = self.plan(span, Name(path.span.narrowed(decision), decision), body)
        return tree.Edit(span, verb, "priorities", path.name, plan, notes=plan.notes)

    def edit_attribute(self, span: Span, verb: str, path: Name, *rest: Any) -> Node:
        return as_edit(span, verb, self.form("attribute", span, path, *rest))

    def edit_kind(self, span: Span, verb: str, name: Token, body: Any) -> list[Node]:
        kind = self.kind(span, name, None, None, None, body)
        members = (m.replaced(notes=m.notes or kind.notes) for m in kind.members)
        return [self.edit_declaration(member.span, verb, member) for member in members]

    def removal(self, span: Span, category: Token, *rest: Any) -> list[Node]:
        *paths, notes = rest
        sort = "grid" if category in tree.BOARD_WORDS else str(category)
        return [tree.Edit(span, "remove", sort, p.name, notes=notes) for p in paths]

    def change_pieces(self, span: Span, kind: Token, table: Table) -> Node:
        pieces = self.pieces(span, kind, None, None, None, table)
        return tree.Edit(span, "change", "pieces", str(kind), pieces, notes=pieces.notes)
