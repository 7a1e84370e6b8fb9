"""What can be named at the cursor: completion lists it, and hover and definition search it."""

import re
from collections.abc import Iterable

from rulewright.assist.analysis import Knowledge
from rulewright.assist.cursor import Cursor
from rulewright.assist.declared import Entries, Entry, declared, last_word
from rulewright.assist.scopes import Surroundings
from rulewright.dsl.builtins import BOX, FUNCTIONS, NAMES
from rulewright.dsl.builtins.building import Use
from rulewright.dsl.graph.expressions import constant
from rulewright.dsl.graph.types import PLAYER, Type
from rulewright.dsl.program import Program
from rulewright.dsl.source import NOWHERE
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.keywords import opening_words
from rulewright.dsl.variants.ruleset import CATEGORIES, FLOWS, GLOBALS
from rulewright.library import bundled

_SORTS = (*(c for c in CATEGORIES if c != "requirement"), "step", "option", "part")
_SORTS += ("priorities", *tree.BOARD_WORDS)
_MEMBERS = ("attribute", "state", "zone")
_HOLDERS = ("define", "choices", "kind", "pieces", "strategy")
_HOMES = {"step": FLOWS, "option": ("decision",), "part": ("define",), "attribute": ("kind",)}

_PATH = r"(?P<path>(?:\w+\.)*)$"
_LABEL = r'\s*(?:""\s*)?'
_VERB = r"^(?:(?:add|replace)\s+)?"
_BOARD = rf"{_VERB}(?:hex\s+grid|grid|layout|{'|'.join(tree.BOARD_WORDS)})\s"
# Where the words before the cursor call for the name of something declared, and of what sorts.
_REFERENCES = (
    (rf"{_VERB}trigger\s+\w+{_LABEL}(?:before|after|instead\s+of)\s+", (*FLOWS, "step")),
    (rf"{_VERB}reaction\s+\w+{_LABEL}to\s+(?:[\w.]+\s*,\s*)*", (*FLOWS, "step")),
    (r"\sstate\s.*\sfor\s+each\s+|^state\s.*\sfor\s+each\s+", ("choices",)),
    (rf"{_VERB}(?:forbid|allow)\s+", ("decision",)),
    (r"^add\s+priorities\s+\w+\.", ("decision",)),
    (rf"{_VERB}automa\s+|^add\s+priorities\s+(?!\w+\.)", ("strategy",)),
    (rf"{_VERB}modifier\s+\w+\s+of\s+", ("define",)),
    (rf"{_VERB}example\b[^:]*\bwith\s(?:[^:(\[]*,)?\s*", ("setting",)),
    (r"^set\s+", ("setting",)),
    (rf"^(?:(?:add|replace|move)\s+)?phase\s+\w+{_LABEL}(?:before|after)\s+", ("phase",)),
    (rf"{_BOARD}.*\s(?:on|at\s+\w+\s+of)\s+", ("grid",)),
    (
        rf"^(?:(?:add|replace|change)\s+)?pieces\s+|^add\s+to\s+kind\s+|{_BOARD}.*\bof\s+",
        ("kind", "subkind"),
    ),
    (rf"{_VERB}kind\s.*\sis\s+", ("kind", "subkind")),
    (rf"{_VERB}rounds\s+\w+{_LABEL}from\s+(?:\w+\s+to\s+)?", ("phase",)),
    (rf"{_VERB}rounds\s.*\skeeping\s+(?:[\w.]+\s*,\s*)*", ("state", "zone", "kind")),
    (r"^add\s+choices\s+", ("choices",)),
    (r"[\s=:]do\s+", ("rule", "event", "phase")),
    (r"\shas\s+", ("event",)),
)
_EDIT = re.compile(
    rf"^(?P<verb>add|replace|remove|move)\s+(?:hex\s+)?(?P<sort>\w+)\s+(?:[\w.]+\s*,\s*)*{_PATH}"
)
_ANCHOR = re.compile(rf"^\w+\s+(step|option)\s+([\w.]+\.)\w+{_LABEL}(?:before|after)\s+{_PATH}")
_TYPE = re.compile(
    rf"(?:^\s*(?:\w+\s+)?(?:state|zone|attribute|let|setting)\s+[\w.]+{_LABEL}:|[(,]\s*\w+\s*:|\sgives\s)"
    r"\s*(?:list\s+of\s+(?:up\s+to\s+\w+\s+)?)?$"
)
_ATTRIBUTE_TYPE = re.compile(rf"^\s+\w+{_LABEL}:\s*(?:list\s+of\s+)?$")
_GAME = re.compile(r"^variant\s.*(?:\sof|\swith|\swith\s.*,)\s*$|^prefer\s+(?:\w+\s+over\s+)?$")
_HOME = re.compile(rf"{_VERB}pieces\s+\w+\s+in\s+(each\s+player\.)?$")
_STRATEGY = re.compile(rf"{_VERB}(?:strategy|priorities)\s")
_TABLE_HEAD = re.compile(r"(?:\w+\s+)?pieces\s+(\w+)")


def rank_of(entry: Entry) -> int:
    """Completion lists lower ranks first. Whatever the rules declare has rank 2."""
    return {"name": 0, "keyword": 1, "built-in": 3}.get(entry.sort, 2)


def names_at(cursor: Cursor, knowledge: Knowledge | None) -> Entries:
    """By the word to be typed. A variant's edit names what lies beneath, where that exists."""
    code = cursor.code
    is_text = cursor.in_prose or cursor.in_quotes
    if cursor.in_comment or (is_text and not cursor.in_braces):
        return {}
    if not code:
        return _words("keyword", opening_words("_item"))
    if verb := re.fullmatch(r"(add|replace|remove|move)\s+", code):
        others = {"add": ("to kind", *_SORTS), "remove": ("choice", *_SORTS), "replace": _SORTS}
        return _words("keyword", others.get(verb[1], ("step", "option", "phase")))
    if _GAME.search(code):
        return _words("file", bundled())
    if knowledge is None:
        return _statement_words() if code.isspace() else {}
    if cursor.in_prose:
        return _in_prose(cursor, knowledge.program)
    if cursor.in_table:
        return _in_table(cursor, knowledge.program)
    found = None if is_text else _referred_to(cursor, knowledge)
    return _in_expression(cursor, knowledge) if found is None else found


def _referred_to(cursor: Cursor, knowledge: Knowledge) -> Entries | None:
    code, program = cursor.code, knowledge.program

    def either(*sorts: str) -> Entries:
        return declared(program, *sorts) | declared(knowledge.beneath, *sorts)

    if _STRATEGY.match(cursor.opening):
        if code.isspace():
            return _words("keyword", ("for", "prefer"))
        if target := re.match(rf"\s+for\s+{_PATH}", code):
            return _after(target["path"], declared(program, "decision"), declared(program, *FLOWS))
    if anchor := _ANCHOR.search(code):
        return _after(anchor[2], either(anchor[1]))
    if ability := re.search(rf"^(?:add\s+)?ability\s+{_PATH}", code):
        return declared(program, "event" if ability["path"] else "pieces")
    if layout := re.search(rf"{_BOARD}.*\sof\s+(\w+)\s+matching\s+(?:\w+\s*,\s*)*$", code):
        return _columns(layout[1], program)
    edit = _EDIT.search(code)
    if edit and edit["verb"] != "add" and (edit["verb"], edit["sort"]) != ("replace", "pieces"):
        sort = "grid" if edit["sort"] in tree.BOARD_WORDS else edit["sort"]
        return _after(edit["path"], either(sort), either(*FLOWS, "decision", *_HOLDERS))
    for opening, sorts in _REFERENCES:
        if match := re.search(f"(?:{opening}){_PATH}", code):
            known = either(*sorts) if code.startswith("set") else declared(program, *sorts)
            return _after(match["path"], known, declared(program, *FLOWS))
    if edit and (homes := _HOMES.get(edit["sort"])):
        return _after(edit["path"], declared(program, *homes), declared(program, *FLOWS))
    in_kind = re.match(r"(?:add\s+(?:to\s+)?)?kind\s", cursor.opening)
    if _TYPE.search(code) or (in_kind and _ATTRIBUTE_TYPE.search(code)):
        built_in = _words("built-in", ("number", "yes/no", "text", "Player", "list of"))
        return built_in | declared(program, "kind", "subkind", "choices")
    if home := _HOME.search(code):
        zones = declared(program, "zone")
        return _after("Player.", zones) if home[1] else _outermost(zones)
    if re.search(r"[\s:]end\s+$", code):
        ends = _words("keyword", ("loop", "step", "rule", "phase", "game"))
        return declared(program, "rule") | ends
    return None


def _after(typed: str, entries: Entries, holders: Entries | None = None) -> Entries:
    """The rest of each path that starts as typed. Its next word alone names its holder."""
    found = {p.removeprefix(typed): e for p, e in entries.items() if p.startswith(typed)}
    outer = {rest.partition(".")[0] for rest in found}
    holders = holders or {}
    return {word: holders[typed + word] for word in outer if typed + word in holders} | found


def _in_expression(cursor: Cursor, knowledge: Knowledge) -> Entries:
    program, trail, around = knowledge.program, cursor.trail, Surroundings(knowledge, cursor)
    parent = trail[-2] if len(trail) > 1 else None
    if owner := re.search(r"(\w*)\s*\.\s*$", cursor.code):
        type_ = around.type_of(parent.subject) if isinstance(parent, tree.Field) else None
        if type_ is None:
            return _guessed_members(owner[1], knowledge)
        return {} if type_.many else _members(type_, knowledge)
    own, options = around.names(), declared(program, "option")
    if not re.match(r"\s+(?:answer\s.*\swith|expect\s.*\scannot\s+choose)\s", cursor.code):
        menus = tuple(f"{entry.type.of}." for entry in own.values() if entry.type)
        options = {path: option for path, option in options.items() if path.startswith(menus)}
    found = {last_word(path): option for path, option in options.items()}
    found |= _everywhere(program) | own if trail else {}
    # Beside a choice, a word names a member of the same set, whatever else it may name.
    other = parent.left if isinstance(parent, tree.Binary) else getattr(parent, "target", None)
    if cursor.word not in own and (type_ := around.type_of(other)):
        choice = declared(program, "choice", "option").get(f"{type_.of}.{cursor.word}")
        found |= {cursor.word: choice} if choice else {}
    if re.fullmatch(r"\s+|.*:\s*", cursor.code) and not cursor.in_quotes:
        return _statement_words() | found
    return found


def _statement_words() -> Entries:
    return _words("keyword", [*opening_words("_statement", "option"), "else"])


def _members(type_: Type, knowledge: Knowledge) -> Entries:
    """What may follow a dot."""
    if type_.base not in ("piece", "name", "player"):
        return {}
    checker, holder = knowledge.checker, constant(1, NOWHERE, type_)
    use, fields = Use(NOWHERE, checker.context), checker.expressions.fields(type_).items()
    built_in = {n: Entry("built-in", n, type=f.build(use, holder).type, about=f) for n, f in fields}
    return built_in | _after(f"{type_.of or 'Player'}.", declared(knowledge.program, *_MEMBERS))


def _guessed_members(word: str, knowledge: Knowledge) -> Entries:
    """For a name that is not bound yet, as in `sum(ship.`: the kind that it spells, or any."""
    types = {kind.lower(): Type("piece", kind) for kind in knowledge.program.declared["kind"]}
    types["player"] = PLAYER
    likely = [types[word.lower()]] if word.lower() in types else types.values()
    return {name: entry for type_ in likely for name, entry in _members(type_, knowledge).items()}


def _everywhere(program: Program) -> Entries:
    built_in = (BOX, *NAMES.values())
    found = {entry.name: Entry("built-in", entry.name, about=entry) for entry in built_in}
    found |= {word: Entry("built-in", word, about=entry) for word, entry in FUNCTIONS.items()}
    found |= {last_word(path): entry for path, entry in declared(program, "choice").items()}
    return found | _outermost(declared(program, *GLOBALS))


def _outermost(entries: Entries) -> Entries:
    return {name: entry for name, entry in entries.items() if "." not in name}


def _in_prose(cursor: Cursor, program: Program) -> Entries:
    rows = declared(program, "pieces")
    if owner := re.search(r"(\w+)\.$", cursor.lead):
        row = rows[owner[1]].node if owner[1] in rows else None
        return _columns(row.kind.name, program) if isinstance(row, tree.Row) else {}
    defines = declared(program, "define").items()
    fixed = {name: e for name, e in defines if not getattr(e.node, "parameters", ())}
    return rows | fixed | declared(program, "setting")


def _in_table(cursor: Cursor, program: Program) -> Entries:
    head = _TABLE_HEAD.match(cursor.opening)
    if head is None:
        return {}
    if not re.search(r"\|\s*name\s*\|", cursor.lead + cursor.word + cursor.rest, re.IGNORECASE):
        return _everywhere(program)
    return _words("built-in", ("copies", "label", "plural", "code")) | _columns(head[1], program)


def _columns(kind: str, program: Program) -> Entries:
    kind = getattr(program.declared["subkind"].get(kind), "root", kind)
    return _after(f"{kind}.", declared(program, "attribute", "state"))


def _words(sort: str, words: Iterable[str]) -> Entries:
    return {word: Entry(sort, word) for word in words}
