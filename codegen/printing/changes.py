"""What is different tonight: each thing that a variant changed, as it was and as it is now."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulewright.codegen.english import nouns
from rulewright.codegen.english.figures import placeholders, player_counts
from rulewright.codegen.english.prose import notes_of, paragraphs
from rulewright.codegen.english.punctuation import after_opening, needs_indenting
from rulewright.codegen.english.usage import built_in, logic_of
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Difference, HouseRule, Line, every_line, headed
from rulewright.codegen.printing.entries import Entry, entry, find, new_pieces
from rulewright.codegen.printing.writer import SCORING
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.types import NUMBER
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of
from rulewright.dsl.variants.ruleset import Change

_UNPRINTED = ("example", "measure", "picture", "requirement")
_MOST_USES = 3
_LONGEST_GIST = 400  # letters


def context(book: Book) -> dict[str, object]:
    return {"house_rules": _compared(book)}


def _compared(book: Book) -> list[HouseRule]:
    ruleset, house_rules = book.writer.ruleset, book.game().house_rules
    owners = [unit.name for unit in ruleset.variants]
    first: dict[tuple[str, str], Change] = {}
    last: dict[tuple[str, str], Change] = {}
    for change in ruleset.changes:
        if change.edit.category not in _UNPRINTED:
            key = (change.edit.category, change.edit.path)
            first.setdefault(key, change)
            last[key] = change

    def position(change: Change) -> int:
        return owners.index(change.variant) if change.variant else len(owners)

    # Defines go last, once it is known which of them the other entries speak of.
    found: defaultdict[int, list[tuple[Change, Difference]]] = defaultdict(list)
    for key, change in sorted(last.items(), key=lambda item: item[0][0] == "define"):
        before = book.beneath(position(first[key]))
        if first[key].variant != change.variant and _is_undone(before, book, change):
            before = book.beneath(position(change))
        if difference := _difference(before, book, change):
            found[position(change)].append((change, difference))
    for at, differences in found.items():
        house_rules[at].differences += _gathered(book, differences)
    for unit, house_rule in zip(ruleset.variants, house_rules, strict=False):
        _add_player_counts(book, unit.header.players, house_rule)
    for house_rule in house_rules:
        _unmark(house_rule)
    return house_rules


def introductions(book: Book) -> list[Line]:
    """Each house rule with its reason, or if it gives none and is short, with what it does.

    Writing up a change names terms and cites rules, so ask for this after the rest of a sheet.
    """
    house_rules = book.game().house_rules
    if not all(rule.reason for rule in house_rules):
        house_rules = _compared(book)
    return [headed(f"◆ {rule.title}", _gist(rule)) for rule in house_rules]


def _gist(rule: HouseRule) -> list[Line]:
    lines = [
        line
        for change in rule.differences
        for line in ([headed(change.title, change.now)] if change.was else change.now)
    ]
    is_short = 0 < sum(len(line.text) for line in every_line(lines)) <= _LONGEST_GIST
    return lines if is_short and not rule.reason else [Line(rule.reason)]


def _is_undone(before: Book, after: Book, change: Change) -> bool:
    """Whether it puts back what an earlier variant changed, which is then the thing to tell."""
    was, now = (entry(b.literally, change.edit.category, change.edit.path) for b in (before, after))
    return _is_reworded_only(was, now) if was and now else was is now


def _gathered(book: Book, found: list[tuple[Change, Difference]]) -> list[Difference]:
    """A new state that starts blank has no entry. The new rules that name it share its title."""
    kept = [difference for _, difference in found]
    titled = [
        difference
        for change, difference in found
        if getattr(change.now, "label", None) and change.edit.category != "part"
    ]
    for change, state in found:
        member = find(book, change.edit.category, change.edit.path)
        if change.was is None and _is_spelled_out(book, member):
            kept = [d for d in kept if d is not state]
        if change.was is not None or not _starts_blank(book, member):
            continue
        name = nouns.singular(state.title.lower()).split(" ")
        users = [
            d
            for d in kept
            if d is not state and any(_has_all(x.text, name) for x in every_line(d.now))
        ]
        if not users:
            continue
        kept = [d for d in kept if d is not state]
        told = [d for d in users if not d.was and all(x.made != "prose" for x in d.now)]
        told = [d for d in told if not any(d is other for other in titled)]
        if told[1:]:
            told[0].title, told[0].now = state.title, [line for d in told for line in d.now]
            kept = [d for d in kept if not any(d is other for other in told[1:])]
    return kept


def _is_spelled_out(book: Book, setting: tree.Node | None) -> bool:
    """Whether it is a new setting that generated sentences already give."""
    if not isinstance(setting, typed.Setting) or setting.notes or setting.value.type != NUMBER:
        return False
    declared = (d for d in book.writer.program.each(tree.Declaration) if d.span.variant)
    users = [d for d in declared if any(used is setting for used in typed.uses(*logic_of(d)))]
    is_told = not any(map(book.writer.plain.trusted, tree.walk(*users)))
    return is_told and any(not isinstance(user, tree.Example) for user in users)


def _has_all(text: str, name: list[str]) -> bool:
    return all(word in text.lower() for word in name)


def _starts_blank(book: Book, member: tree.Node | None) -> bool:
    """Whether it is a state with nothing to be said of it, until some rule changes it."""
    if not isinstance(member, typed.Member) or member.role != "state" or member.notes:
        return False
    initial = member.initial
    is_blank = (
        not initial or built_in(initial) == "nothing" or book.writer.figures.fixed(initial) == 0
    )
    return (
        is_blank or getattr(initial, "items", None) == ()
    ) and member.variable.visibility == "public"


def _run_on(line: Line) -> Line:
    """A list of one paragraph needs no bullet."""
    if len(line.lines) != 1 or line.made == "prose" or not line.text.endswith(":"):
        return line
    only = _run_on(line.lines[0])
    if only.title or not only.text or needs_indenting(line.text, only.text):
        return line
    text = after_opening(line.text, only.text).replace(f"{line.text[:-1]},", line.text, 1)
    return replace(
        only, text=text, style=line.style, title=line.title, terms=line.terms + only.terms
    )


def _add_player_counts(book: Book, counts: Sequence[int], house_rule: HouseRule) -> None:
    usual = book.writer.ruleset.game.header.players
    if counts and counts != usual and book.players is None:
        was, now = ([Line(f"{player_counts(c)}.")] for c in (usual, book.rules.players))
        house_rule.differences.insert(0, Difference("Players", was, now))


def _difference(before: Book, after: Book, change: Change) -> Difference | None:
    edit = change.edit
    was, now = (entry(book, edit.category, edit.path) for book in (before, after))
    if was and now and _is_reworded_only(was, now):
        was, now = (entry(b.literally, edit.category, edit.path) for b in (before, after))
    shown = now or was
    if shown is None or (change.was is None and shown.is_bookkeeping):
        return None
    old, new = (list(side.lines) if side else [] for side in (was, now))
    if was and now:
        old, new = _what_differs(old, new, edit.category)
    if was is None and isinstance(row := find(after, edit.category, edit.path), typed.Row):
        new = [new_pieces(after, row)]
    elif edit.category == "pieces":
        old, new = (
            [Line(" ".join(fact.text for fact in facts))] if facts else [] for facts in (old, new)
        )
    if now and now.position and (was is None or was.position != now.position):
        new = _positioned(now.position, new)
        old[:0] = [Line(was.position)] if was and was.position else []
    if isinstance(change.was, tree.Setting | tree.Row) and now:
        new += [*_uses(before, after, change), *after.components.idle_cells(change)]
    is_newly_seated = edit.category == "automa" and was is None
    if is_newly_seated and not after.writer.amendments.at("strategy", edit.path):
        new += getattr(entry(after, "strategy", edit.path), "lines", ())
    new += _new_terms(after, new)
    new = (new if now else [Line("Left out.")]) + after.writer.prose(edit.notes)
    if was is None:
        old = _displaced(before, change.now)
        if old and getattr(change.now, "when", None) and new[-1].made == "prose":
            new.append(Line("Otherwise, it is as it was."))
    if others := _other_authors(after, change):
        new.append(Line(f"This includes the change made by {series(others)}."))
    return Difference(shown.title, old, [_run_on(line) for line in new])


def _positioned(position: str, lines: list[Line]) -> list[Line]:
    """An opening such as "On your turn:" starts the first line, if that is a paragraph."""
    if position.endswith(":") and lines and lines[0].style == "paragraph" and lines[0].text:
        first = lines[0]
        if first.made == "prose":
            text = f"{position} {first.text}"
        elif first.lead:
            when = f"{position[0].lower()}{position[1:-1]}"
            text = f"{first.lead}, {when}{first.text.removeprefix(first.lead)}"
        else:
            text = after_opening(position, first.text)
        return [replace(first, text=text), *lines[1:]]
    return [Line(position), *lines]


def _other_authors(book: Book, change: Change) -> list[str]:
    """The titles of the other variants that edited the same thing independently."""
    ruleset, edit = book.writer.ruleset, change.edit
    others = (
        other.variant
        for other in ruleset.changes
        if (other.edit.category, other.edit.path) == (edit.category, edit.path)
        and change.variant
        and not ruleset.knows(change.variant, other.variant)
    )
    return [book.writer.amendments.title(name) for name in dict.fromkeys(others)]


def _is_reworded_only(was: Entry, now: Entry) -> bool:
    """A variant may copy the prose with the logic that it replaces, and forget to change it."""
    return _texts(was.lines) == _texts(now.lines) and was.position == now.position


def _texts(lines: Sequence[Line]) -> list[tuple[str, str]]:
    return [(line.title, line.text) for line in every_line(lines)]


def _what_differs(old: list[Line], new: list[Line], category: str) -> tuple[list[Line], list[Line]]:
    """Of a piece, only the cells that changed. Of a step that moved, only its place."""
    if _texts(old) == _texts(new):
        return [], []
    if category != "pieces":
        return old, new
    return [line for line in old if line not in new], [line for line in new if line not in old]


def _displaced(before: Book, new: tree.Node | None) -> list[Line]:
    """What a new trigger stands in for."""
    if isinstance(new, tree.Trigger) and new.timing == "instead of":
        for category in ("rule", "step", "phase", "ability"):
            if found := entry(before, category, new.target.name):
                return [line for line in found.lines if line.timing in ("", "instead of")]
    return []


def _uses(before: Book, after: Book, change: Change) -> list[Line]:
    """The sentences that now read otherwise, so that a bare number has its meaning beside it."""
    lines = []
    for category, path in _users(after, change):
        was, now = (entry(book, category, path) for book in (before, after))
        if was and now and not after.writer.amendments.at(category, path):
            old = _texts(was.lines)
            known = {"", *(x.about for x in every_line(was.lines))}  # a new rule has its own entry
            kept = (x for x in every_line(now.lines) if x.about in known)
            if fresh := [x for x in kept if (x.title, x.text) not in old]:
                lines.append(_quoted(now.title, fresh))
    return lines[:_MOST_USES]


def _quoted(title: str, sentences: list[Line]) -> Line:
    """As one bullet. A sentence that opens a list means nothing without it."""
    opens = next((at for at, x in enumerate(sentences) if x.text.endswith(":")), len(sentences))
    text = " ".join(x.text for x in sentences[: opens + 1])
    listed = [below for x in sentences[opens : opens + 1] for below in x.lines]
    inside = {id(x) for x in every_line(listed)}
    rest = [x for x in sentences[opens + 1 :] if id(x) not in inside]
    return Line(text, title, "bullet", lines=listed + ([_quoted("", rest)] if rest else []))


def _users(book: Book, change: Change) -> Iterator[tuple[str, str]]:
    """Where a changed setting or cell is filled in or read."""
    figures = {
        name
        for name, causes in book.writer.amendments.figures.items()
        if any(c is change for c in causes)
    }

    def mentions(host: tree.Node) -> bool:
        used = {declared.name for declared in typed.uses(*logic_of(*body_of(host) or [host]))}
        filled = placeholders(" ".join(paragraphs(notes_of(host))))
        return not figures.isdisjoint([*used, *filled])

    for category in ("phase", "rule", "ability", "trigger", "define"):
        for holder in book.writer.declared[category].values():
            if (category != "define" or paragraphs(tree.walk(holder))) and mentions(holder):
                yield category, holder.name
            steps = (node for node in tree.walk(holder) if isinstance(node, typed.Step))
            yield from (("step", step.path) for step in steps if mentions(step))


def _new_terms(book: Book, lines: list[Line]) -> list[Line]:
    """What a house rule's own words mean, since this sheet has no glossary."""
    defines = (
        book.terms.defines[name]
        for line in every_line(lines)
        for name in line.terms
        if name in book.terms.defines
    )
    unlabelled = {
        d.name: d
        for d in defines
        if d.name in book.writer.voice.terms and not (d.label or d.span.variant)
    }
    return [
        line
        for define in unlabelled.values()
        if define.name not in SCORING
        for line in book.terms.meaning(define)[:1]
    ]


def _unmark(house_rule: HouseRule) -> None:
    """The whole sheet is house rules, and it stands without the rulebook's pages."""

    def plain(lines: Sequence[Line]) -> list[Line]:
        return [
            replace(line, house_rule="", see=[] if line.text else line.see, lines=plain(line.lines))
            for line in lines
        ]

    for difference in house_rule.differences:
        difference.was, difference.now = plain(difference.was), plain(difference.now)
