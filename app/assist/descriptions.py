"""What hover and completion say about a name: its declaration, and its text in the rulebook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulewright.assist.declared import Entry, declared
from rulewright.codegen import escaping
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.printing import entries, strategies
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Line, headed
from rulewright.dsl import typed
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of
from rulewright.hooks import type_words


@dataclass(frozen=True)
class Description:
    """`code` is rules text, and `lines` are English."""

    code: str
    lines: Sequence[Line]

    def as_text(self, *, markdown: bool) -> str:
        code = self.code
        if markdown and code:
            fence = escaping.code_fence(code)
            code = f"{fence}rulewright\n{code}\n{fence}"
        return "\n\n".join(filter(None, [code, *_blocks(self.lines, "", markdown)]))


def signature(entry: Entry) -> str:
    """One line of rules text that says what the thing is."""
    if entry.type:
        return f"{entry.path}: {type_words(entry.type)}"
    if entry.about and entry.about.takes:
        return entry.about.how_to_write.replace("`", "")
    if entry.sort in ("name", "built-in"):
        return entry.path
    if entry.node is None:
        return ""
    if isinstance(entry.node, tree.Row):
        return f"{entry.path}: {entry.node.kind.name} name"
    if entry.sort == "choice" and entry.holder:
        return entry.holder.span.text
    return entry.node.span.text.removesuffix(":").removesuffix("=").rstrip()


def as_written(entry: Entry) -> Description:
    """With the author's own prose, which needs no sound rules."""
    prose = [] if entry.sort == "name" else paragraphs(_with_prose(entry.node))
    prose += [f"{entry.about.help.replace('`', '')}."] if entry.about else []
    return Description(signature(entry), [Line(text) for text in prose])


def as_printed(entry: Entry, book: Book | None) -> Description:
    """As the rulebook has it, with every variant applied."""
    merged = book and declared(book.writer.program, entry.sort).get(entry.path)
    if not book or not merged:
        return as_written(entry)
    return Description(signature(merged), _printed(merged, book))


def of_instruction(node: tree.Node | None, book: Book | None) -> Description | None:
    """An instruction, a priority or a line of prose, in English."""
    if book is None:
        return None
    if isinstance(node, tree.Note):
        return Description("", [Line(book.writer.figures.prose(node.text))])
    for strategy in book.writer.program.each(typed.Strategy):
        for plan in strategy.plans:
            if line := next((line for line in plan.lines if line is node), None):
                return Description("", [strategies.priority(book.writer, plan, line)])
    usage = book.writer.usage
    windows = (t for h in usage.holders_by_exit.values() for t in h.hooks.before if t.reaction)
    holders = (*usage.holders.values(), *windows)
    holder = next((h for h in holders if any(part is node for part in tree.walk(h))), None)
    if (
        holder is None
        or not isinstance(node, typed.Placed | typed.Arm)
        or isinstance(node, typed.Step)
    ):
        return None
    return Description("", book.literally.procedures.instruction(node, holder))


def _printed(entry: Entry, book: Book) -> list[Line]:
    node, holder, procedures = entry.node, entry.holder, book.procedures
    if isinstance(node, typed.Routine):
        return [Line(title=book.writer.title(node)), *procedures.routine(node)]
    if isinstance(holder, typed.Routine | typed.Trigger):
        if isinstance(node, typed.Step):
            return [procedures.step(node, procedures.place(holder))]
        if isinstance(node, typed.Option):
            return [procedures.option(node, procedures.place(holder))]
        if isinstance(node, typed.Decision):
            return book.literally.procedures.instruction(node, holder)
    if isinstance(node, typed.Trigger):
        return [procedures.trigger(node)]
    if isinstance(node, typed.Strategy):
        return strategies.lists(book.writer, node, explained=False)
    if isinstance(node, tree.Reaction | tree.Rounds | tree.Automa):
        return getattr(entries.entry(book, entry.sort, entry.path), "lines", [])
    if isinstance(node, typed.Priorities) and holder:
        return [strategies.plan_of(book.writer, holder.name, node)]
    if isinstance(node, typed.Restriction):
        place = procedures.place(book.writer.usage.holder_of(node.target.name))
        return [procedures.restriction(node, place, is_near=False)]
    if isinstance(node, typed.Define):
        return [headed(book.writer.title(node), book.terms.meaning(node))]
    if isinstance(node, typed.Part) and isinstance(holder, typed.Define):
        return [book.terms.part(holder, node)]
    if isinstance(node, typed.Modifier):
        return [book.terms.modifier(node)]
    if isinstance(node, typed.Row):
        cells = ", ".join(f"{cell.column}: {cell.text}" for cell in node.cells)
        abilities = book.abilities.get(node.name, [])
        return [Line(cells, book.components.label(node)), *abilities]
    prose = book.writer.prose(_with_prose(node))
    return (
        [Line(book.writer.plain.figure(entry.path)), *prose] if entry.sort == "setting" else prose
    )


def _with_prose(node: tree.Node | None) -> list[tree.Node]:
    return [*getattr(node, "notes", ()), *(body_of(node) if node else ())]


def _blocks(lines: Sequence[Line], indent: str, markdown: bool) -> Iterator[str]:
    escape = escaping.for_markdown if markdown else str
    for line in lines:
        if len(lines) == 1 and not indent:
            line = replace(line, style="paragraph")
        marker = {"step": f"{line.number}. ", "bullet": "- "}.get(line.style, "- " * bool(indent))
        title = escape(line.heading) if line.title else ""
        mark = f"(house rule: {line.house_rule})" if line.house_rule else ""
        see = f"(See {'; '.join(to.title for to in line.see)}.)" if line.see else ""
        parts = [
            f"**{title}**" if markdown and title else title,
            *map(escape, (line.text, see, mark)),
        ]
        yield indent + marker + " ".join(filter(None, parts))
        yield from _blocks(line.lines, indent + " " * len(marker), markdown)
