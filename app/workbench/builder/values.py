"""The forms for numbers, tests, players, pieces and lists that are in scope."""

from collections.abc import Iterator

from rulewright.dsl import typed
from rulewright.dsl.graph.model import Variable
from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO, Type
from rulewright.dsl.inflection import indefinite
from rulewright.workbench.builder.forms import Form, Item, Level, Scope, Slot, form, pick
from rulewright.workbench.builder.vocabulary import Vocabulary

HERE, TABLE, HELD, TERMS, SETTINGS = "At this moment", "On the table", "Whose", "Terms", "Settings"
_WORKED_OUT = "Worked out"
_COMPARISONS = pick(
    "is at least, at most…",
    *((">=", "is at least"), ("<=", "is at most"), ("is", "is exactly")),
    *((">", "is more than"), ("<", "is less than"), ("is not", "is not")),
)
_IS = pick("is", ("is", "is"), ("is not", "is not"))
_BEST = pick("most", ("highest", "highest"), ("lowest", "lowest"))
_ITS = Item("it", 0, "that {}")


def number(hint: str = "a number", level: Level = Level.LIST) -> Slot:
    return Slot("value", hint, NUMBER, level=level)


def test(level: Level = Level.LIST, item: Item | None = None, *, calm: bool = False) -> Slot:
    return Slot("value", "something is so", YES_NO, level=level, item=item, calm=calm or bool(item))


def player(level: Level = Level.ATOM) -> Slot:
    return Slot("value", "a player", PLAYER, level=level)


def some(level: Level = Level.LIST) -> Slot:
    return Slot("list", "a pile, a hand or some players", level=level)


class Values:
    def __init__(self, words: Vocabulary) -> None:
        self._words, self._program = words, words.program

    def of_type(self, type_: Type, scope: Scope) -> Iterator[Form]:
        if type_ == NUMBER:
            yield form("{0}", "{0}", Slot("integer", "a number that you type"), type=NUMBER)
        yield from (each for each in self._named(scope) if each.type == type_)
        if type_ == NUMBER:
            yield from self._sums(scope)
        elif type_ == YES_NO:
            yield from self._tests()
        elif type_.many:
            yield from self._lists(type_, self.slot_for(type_, Level.OR))
        else:
            yield from self.constants(type_) if type_.base in ("choice", "name") else ()
            yield from self._singles(type_)

    def things(self, scope: Scope) -> Iterator[Form]:
        """Those that can be the same as another: players, pieces and choices."""
        sorts = ("player", "piece", "choice", "name")
        yield from (
            f for f in self._named(scope) if f.type and f.type.base in sorts and not f.type.many
        )

    def same_as(self, type_: Type, scope: Scope) -> Iterator[Form]:
        yield from self.rows(type_) if type_.base == "piece" else ()
        yield from self.of_type(type_, scope)
        yield form("nothing", "nobody" if type_ == PLAYER else "nothing", group=_WORKED_OUT)

    def lists(self, slot: Slot, scope: Scope) -> Iterator[Form]:
        """Of any sort, or only `pieces` that can move. One piece serves as a list of one."""
        for each in self._named(scope):
            if type_ := each.type:
                is_list = type_.many or (type_.base == "piece" and not each.slots)
                yield from [each] * (is_list and (slot.role == "list" or self._can_move(type_)))
        yield from self._lists(None, Slot(slot.role, slot.hint, level=Level.OR))

    def members(self, role: str, wanted: Type | None = None) -> Iterator[Form]:
        """The zones or states that can be changed."""
        for member in self._words.members:
            is_fixed = role == "zone" and not self._can_move(member.type)
            if member.role == role and wanted in (None, member.type) and not is_fixed:
                yield self._member(member)

    def _can_move(self, type_: Type) -> bool:
        graph = self._words.graph
        fixed = {graph.variables[board].type.of for board in graph.boards}
        return type_.base == "piece" and type_.of not in fixed

    def rows(self, type_: Type) -> Iterator[Form]:
        for row in self._words.rows:
            if row.kind == type_.of:
                words = (
                    row.label
                    if row.copies == 1 or row.label[:1].isdigit()
                    else indefinite(row.label)
                )
                yield form(row.name, words, type=Type("name", row.kind), group="By name")

    def constants(self, type_: Type) -> Iterator[Form]:
        if type_ == NUMBER:
            yield form("{0}", "{0}", Slot("integer", "a number"), type=NUMBER)
        yield from (form(word, word, type=YES_NO) for word in ("yes", "no") if type_ == YES_NO)
        for choice in self._program.choices.get(type_.of, ()) if type_.base == "choice" else ():
            yield form(choice.name, self._words.prose(choice.label), type=type_, group="By name")
        yield from self.rows(type_) if type_.base == "name" else ()

    def slot_for(self, type_: Type, level: Level = Level.LIST) -> Slot:
        return Slot("value", self._words.hint(type_), type_, level=level)

    def _named(self, scope: Scope) -> Iterator[Form]:
        """All that the game has a name for, of any type."""
        words, hidden = self._words, {named.name for named in scope.names}
        for name, type_, said in scope.names:
            yield form(name, f"{said} holds" if type_ == YES_NO else said, type=type_, group=HERE)
        for kind in filter(words.has_owners, words.graph.kinds):
            piece = self.slot_for(Type("piece", kind), Level.ATOM)
            yield form("{0}.owner", "{0}'s owner", piece, type=PLAYER, group=HELD)
        yield form("players", "all the players", type=PLAYER.listed, group=TABLE)
        others = "the players other than {0}"
        yield form(
            "players_after({0})", others, player(Level.LIST), type=PLAYER.listed, group=TABLE
        )
        yield from (self._member(m) for m in words.members if m.name not in hidden)
        for define in self._program.each(typed.Define):
            slots = [self.slot_for(local.code.type) for local in define.inputs]
            given = ", ".join(f"{{{n}}}" for n in range(len(slots)))
            code, said = (
                define.name + f"({given})" * bool(slots),
                words.phrase(define, define.inputs),
            )
            said = "{0}'s score" if define.name == "score" and not define.label else said
            if define.name not in hidden:
                yield form(code, said, *slots, type=define.type, group=TERMS)
        for setting in self._program.each(typed.Setting):
            type_ = self._program.settings[setting.name].type
            yield form(setting.name, words.setting_words(setting.name), type=type_, group=SETTINGS)

    def _member(self, member: Variable) -> Form:
        label, type_ = self._words.label(member), member.type
        if not member.holder:
            said = label if type_ == YES_NO else f"the {label.removeprefix('the ')}"
            return form(member.name, said, type=type_, group=TABLE)
        holder = self.slot_for(self._words.holder_type(member), Level.ATOM)
        said = f"{{0}} is “{label}”" if type_ == YES_NO else f"{{0}}'s {label}"
        return form(f"{{0}}.{member.short_name}", said, holder, type=type_, group=HELD)

    def _sums(self, scope: Scope) -> Iterator[Form]:
        def sum_(code: str, words: str, *slots: Slot, level: Level = Level.ATOM) -> Form:
            return form(code, words, *slots, type=NUMBER, group=_WORKED_OUT, level=level)

        yield sum_("count({0})", "the number of {0}", some())
        for sign, word, level in (
            *(("+", "plus", Level.SUM), ("-", "minus", Level.SUM)),
            *(("*", "times", Level.PRODUCT), ("/", "divided (rounding down) by", Level.PRODUCT)),
        ):
            sides = number(level=level), number(level=Level(level + 1))
            yield sum_(f"{{0}} {sign} {{1}}", f"{{0}} {word} {{1}}", *sides, level=level)
        yield sum_("min({0}, {1})", "{0}, but at most {1}", number(), number())
        yield sum_("max({0}, {1})", "{0}, but at least {1}", number(), number())
        each = Slot(
            "value", "a number", NUMBER, item=Item(scope.fresh("one"), 0, "that {}"), calm=True
        )
        code = f"sum({{1}} for {scope.fresh('one')} in {{0}})"
        yield sum_(code, "the total, over {0}, of {1}", some(), each)
        if scope.can_roll:
            yield sum_("roll({0})", "a roll of a die with {0} sides", Slot("integer", "6"))

    def _tests(self) -> Iterator[Form]:
        def test_(code: str, words: str, level: Level, *slots: Slot) -> Form:
            return form(code, words, *slots, type=YES_NO, group="Tests", level=level)

        counted, amount = number("something counted", Level.SUM), number(level=Level.SUM)
        at = Level.TEST
        yield test_("{0} {1} {2}", "{0} {1} {2}", at, counted, _COMPARISONS, amount)
        thing = Slot("thing", "a player, piece or choice", level=Level.SUM)
        same = Slot("same", "something", like=0, level=Level.SUM)
        yield test_("{0} {1} {2}", "{0} {1} {2}", at, thing, _IS, same)
        row = Slot("row", "a certain piece", like=0)
        yield test_("{1} is in {0}", "among {0} there is {1}", at, some(Level.SUM), row)
        yield test_("{1} is not in {0}", "among {0} there is not {1}", at, some(Level.SUM), row)
        yield test_("empty({0})", "there is nothing in {0}", Level.ATOM, some())
        holds = test(Level.OR, _ITS)
        yield test_("any({0} where {1})", "for any of {0}, {1}", Level.ATOM, some(Level.OR), holds)
        yield test_("mod({0}, 2) is 0", "{0} is even", at, number())
        yield test_("not {0}", "it is not so that {0}", Level.NOT, test(Level.TEST))
        yield test_("{0} and {1}", "{0} and {1}", Level.AND, test(Level.AND), test(Level.NOT))
        yield test_("{0} or {1}", "{0} or {1}", Level.OR, test(Level.OR), test(Level.AND))

    def _singles(self, type_: Type) -> Iterator[Form]:
        def single(code: str, words: str, slot: Slot) -> Form:
            return form(code, words, slot, type=type_, group=_WORKED_OUT)

        if type_ == PLAYER:
            yield single("first(players_after({0}))", "the player after {0}", player(Level.LIST))
            yield single("last(players_after({0}))", "the player before {0}", player(Level.LIST))
            yield single("players[{0}]", "the player in seat {0}", Slot("integer", "1"))
        if type_.base in ("player", "piece"):
            yield single("first({0})", "the first of {0}", self.slot_for(type_.listed))
            yield single("last({0})", "the last of {0}", self.slot_for(type_.listed))

    def _lists(self, type_: Type | None, whole: Slot) -> Iterator[Form]:
        def narrowed(code: str, words: str, level: Level, *slots: Slot) -> Form:
            return form(code, words, *slots, type=type_, group=_WORKED_OUT, level=level)

        if type_ is None or type_.base == "piece":
            pile = Slot("zone", "a pile", type_)
            yield narrowed("top({0}, {1})", "the top {1} of {0}", Level.ATOM, pile, number())
        passes, key = (
            test(Level.OR, _ITS),
            Slot("value", "a number", NUMBER, None, Level.SUM, _ITS, calm=True),
        )
        yield narrowed("{0} where {1}", "those of {0} where {1}", Level.LIST, whole, passes)
        yield narrowed(
            "{0} with {1} {2}", "those of {0} with the {1} {2}", Level.LIST, whole, _BEST, key
        )
