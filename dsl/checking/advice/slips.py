"""Warnings about rules that are sound, but probably not what their author meant."""

import re
from collections import Counter

from rulewright.dsl import icons, typed
from rulewright.dsl.checking.advice.unreachable import never_reached
from rulewright.dsl.checking.context import Context
from rulewright.dsl.diagnostics import closest, suggestion
from rulewright.dsl.graph.expressions import Op
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.expression_builder import PLACEHOLDER
from rulewright.dsl.variants.bodies import names_made
from rulewright.dsl.variants.ruleset import FLOWS

_NEVER = ("no", "false")


def advise(context: Context) -> None:
    ruleset = context.ruleset
    _placeholders(context, [note for _, notes in ruleset.prose() for note in notes])
    _idle_edits(context)
    _overwritten_edits(context)
    _unfilled_names(context)
    _preferences(context)


def _placeholders(context: Context, notes: list[tree.Note]) -> None:
    defines = [d.name for d in context.ruleset.each(tree.Define) if not d.parameters]
    known = [*context.declared["setting"], *defines]
    for name, row in context.program.rows.items():
        known += [f"{name}.{member.split('.')[1]}" for member in row.values]
    for note in notes:
        for name in PLACEHOLDER.findall(note.text):
            if name in known or not re.fullmatch(r"[\w.]+|[a-z0-9]+(-[a-z][a-z0-9]*)+", name):
                continue
            is_icon = icons.body(name) or (icons.could_be(name) and not closest(name, known))
            if not (is_icon or context.ruleset.icon_called(name)):
                typed = f"{{{name}}}"
                column = note.span.source_line.find(typed) + 1
                span = note.span.source.span(note.span.line, column, len(typed))
                message = f"`{typed}` names no setting, define, cell or icon, so it stays as typed."
                context.warn("unknown-placeholder", message, span, suggestion(name, known))


def _idle_edits(context: Context) -> None:
    program, declared = context.program, context.declared
    running = program.reachable(
        [*declared["phase"], *(f"next_{name}" for name in declared["rounds"])]
    )
    used = {"score", "winners", *(declaration.name for declaration in typed.uses(*program.places))}
    unstarted, unfinished = never_reached(program)
    for change in context.ruleset.changes:
        edit, new, reason = change.edit, change.now, ""
        when = getattr(new, "when", None)
        subject = getattr(new, "target", None)
        owner = subject.name if subject else edit.path
        holders = (".".join(owner.split(".")[:words]) for words in (2, 1))
        routine = next((name for name in holders if name in program.routines), None)
        if change.variant is None or new is None:
            continue
        if isinstance(when, tree.Name) and when.name in _NEVER:
            reason = "its `when` is never so"
        elif edit.category in ("phase", "step", "trigger") and (
            owner in unstarted or (owner in unfinished and getattr(new, "timing", "") == "after")
        ):
            reason = "the game always ends first, by `end game`"
        elif edit.category in ("setting", "define", "modifier"):
            reason = "" if owner in used else f"nothing uses `{owner}`"
        elif edit.category in (*FLOWS, "step", "option", "forbid", "allow"):
            reason = f"nothing runs `{routine}`" if routine and routine not in running else ""
        elif edit.category == "pieces" and edit.verb == "add":
            copies = program.rows[edit.path].copies if edit.path in program.rows else None
            none = copies and copies.op is Op.CONST and not copies.value and copies.span.text == "0"
            reason = "it adds no copies" if none else ""
            if isinstance(new, tree.Row) and _stays_in_the_box(context, new, used):
                reason = f"`{new.name}` starts in the box, and no rule takes it out"
        if reason and not _superseded(context, edit):
            context.warn("no-effect", f"This edit changes nothing: {reason}.", edit.span)


def _stays_in_the_box(context: Context, row: tree.Row, used: set[str]) -> bool:
    is_square = context.is_square(row.kind.name)
    return row.zone is None and not is_square and used.isdisjoint((row.name, row.kind.name))


def _overwritten_edits(context: Context) -> None:
    latest: dict[tuple[str | None, str, str], tree.Edit] = {}
    for change in context.ruleset.changes:
        if (edit := change.edit).verb in ("set", "replace") and change.variant:
            if earlier := latest.get((change.variant, edit.category, edit.path)):
                message = f"This edit changes nothing: line {edit.span.line} changes it again."
                context.warn("no-effect", message, earlier.span)
            latest[change.variant, edit.category, edit.path] = edit


def _unfilled_names(context: Context) -> None:
    """An `instead of` a step that leaves as `nothing` a piece or player which later lines use."""
    routines = context.program.routines
    for trigger in context.program.each(typed.Trigger):
        owner, step = trigger.target.name.rpartition(".")[0], trigger.laid_on
        leaves = any(isinstance(node, tree.End) for node in trigger.body)
        if trigger.timing != "instead of" or owner not in routines or leaves:
            continue
        in_order = list(tree.walk(routines[owner]))
        after = next(at for at, node in enumerate(in_order) if node is step)
        later = in_order[after + len(list(tree.walk(step))) :]
        used = {node.name for node in later if isinstance(node, tree.Name)}
        filled = {name.name for name in names_made(trigger)}
        own_uses = Counter(n.name for n in tree.walk(trigger) if isinstance(n, tree.Name))
        made = [name for name in names_made(step) if isinstance(name, typed.Name)]
        misspelt = any(own_uses[name] == 1 for name in filled - {name.name for name in made})
        for name in made:
            type_ = name.type
            is_needed = misspelt or not (type_.is_plain or type_.many or type_.optional)
            if is_needed and name.name in used - filled:
                message = f"This gives `{name.name}` no value, and later lines of `{owner}` use it."
                hint = f"Add `let {name.name} = ...`, or a choice of that name."
                context.warn("unfilled-name", message, trigger.span, hint)


def _superseded(context: Context, edit: tree.Edit) -> bool:
    """Whether a variant built on this one may have taken its use away on purpose."""
    ruleset = context.ruleset
    return any(ruleset.outranks(unit.name, edit.span.variant) for unit in ruleset.variants)


def _preferences(context: Context) -> None:
    """A `prefer` may name a variant that is not in play, so only a near miss is suspect."""
    names = [unit.name for unit in context.ruleset.variants]
    for unit in context.ruleset.variants:
        for item in unit.items:
            for word in (item.winner, item.loser) if isinstance(item, tree.Preference) else ():
                if word.name not in names and (meant := closest(word.name, names)):
                    message = f"No variant called `{word.name}` is in play."
                    context.warn("no-effect", message, word.span, f"Did you mean `{meant}`?")
