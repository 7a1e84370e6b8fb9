"""A random game: its box, then its formulas and rules."""

from programs import declarations as declare
from programs.extras import extras
from programs.formulas import expression, fill
from programs.instructions import choose, label
from programs.trimmings import TRIMMINGS
from programs.world import Member, Signature, indented

CARD_COLUMNS = ("name", "copies", "rank", "suit", "shiny", "marks", "motto", "label", "price")


def game(world, size):
    """The files of a game called `voyage`, by name. `size` is roughly how many rules it has."""
    files = {}
    counts = world.pick(("2 to 4", "2, 3 or 5", "2 or 3", "3"))
    box = _box(world, files)
    together = world.maybe(" together", 0.1 * ("Team" not in world.bases))
    lines = ["# A random game.", "language 1"] * world.chance()
    lines += [f'game voyage "Voyage" for {counts} players{together}']
    lines += ["> A game of {limit_of_hand} card(s), where an ace is worth {ace.rank}."]
    lines += ['credit "By nobody"', 'notice "Not a real game."'] * world.chance(0.3)
    if world.chance(0.2):
        files["box.rules"], box = "\n".join(box) + "\n", ['include "box.rules"']
    lines += [*box, *_rules(world, size, together)]
    lines += declare.strategy(world) if world.chance(0.3) else []
    for trimming in TRIMMINGS:
        if trimming.first.startswith("team") and ("Team" in world.bases or together):
            continue
        if trimming.first.startswith("rounds") and any(s.startswith("rounds") for s in lines):
            continue
        present = world.chance(0.15)
        lines += [trimming.first] * present
        world.trimmings.append((trimming, present))
    files["voyage.rules"] = "\n".join(lines) + "\n"
    return files


def card_table(world, names, files, suits=True):
    """The end of a `pieces Card` line, and what follows it."""
    rows = [CARD_COLUMNS]
    for name in names:
        copies = {"ace": "", "pawn": "3"}.get(name) or world.pick(("", "2", "count(players)"))
        cells = (
            *(name, "1" if name == "ace" else copies, world.pick(("", "1", "3", "-2", "13"))),
            *(world.pick(world.suits), world.pick(("", "yes", "no")), world.pick(("", "1, 2"))),
            *(world.pick(("", "Yo *ho*")), world.pick(("", "", f"old {name}"))),
            world.pick(("", "tar", "tar, 2 * rope")),
        )
        rows.append(cells)
    rows = [
        [c for c, h in zip(row, CARD_COLUMNS, strict=True) if suits or h != "suit"] for row in rows
    ]
    if world.chance(0.2):
        return _spreadsheet(world, rows, names[0], files)
    return ":\n" + "\n".join(f"  | {' | '.join(row)} |" for row in rows)


def _spreadsheet(world, rows, name, files):
    """The compiler knows a workbook's sheet only as text, so that is what stands for one."""
    name, sheet = world.pick(((f"{name}.csv", ""), (f"{name}.xlsx", ' sheet "Cards"')))
    headings, *rows = rows
    headings[:2] = world.pick(("name", "Title", "Card Name")), world.pick(("copies", "Qty"))
    clauses = "".join(f"\n{line}" for line in declare.notes(world))
    if world.chance():
        headings[2] = "Worth ($)"
        headings += ["Artist", "Notes"]
        ignored = world.pick(('"Artist"', '"Artist", "Notes"'))
        clauses = f':{clauses}\n  column "Worth ($)" is rank\n  ignore column {ignored}'
    files[name] = "".join(";".join(row) + "\n" for row in (headings, *rows))
    return f' from "{name}"{sheet}{clauses}'


def _box(world, files):
    world.members += [Member("setting", "", "limit_of_hand", "number")]
    lines = ["setting limit_of_hand = 3", "setting long_list = 60", "setting drawn = yes"]
    lines[2] = world.pick((lines[2], "setting drawn = no"))
    lines += ['choices Suit: clubs, hearts "red hearts", spades, oars']
    lines += ["choices Cargo: tar, rope"]
    for _ in world.times(0, 2):
        lines += declare.setting(world)
    lines += ["state depot: number for each Cargo = 3", *extras(world)]
    printed = {"rank": "number", "suit": "Suit", "shiny": "yes/no", "marks": "number*"}
    world.members += [Member("attribute", "Card", *pair) for pair in printed.items()]
    world.members += [Member("attribute", "Square", "height", "number")]
    kinds = {
        "Card": ["rank: number = 2", 'suit "Colour": Suit', "shiny: yes/no"],
        "Token": declare.new_member(world, "zone", "Token", "Card*", "cargo"),
        "Square": ["height: number = 0"],
        "Player": declare.new_member(world, "zone", "Player", "Card*", "hand"),
    }
    kinds["Card"] += ["marks: list of number", "motto: text", "price: list of Cargo"]
    kinds["Player"] += declare.new_member(world, "zone", "Player", "Token*", "reserve")
    kinds["Player"] += declare.new_member(world, "state", "Player", "number", "coins")
    kinds["Player"] += ["state stores: number for each Cargo = 1" + world.maybe(", seen by owner")]
    kinds["Token"] += ["state stores: number for each Cargo" + world.maybe(", hidden", 0.2)]
    if world.chance(0.3):
        kinds["Square"] += declare.new_member(world, "zone", "Square", "Token*", "visitors")
    for kind, members in kinds.items():
        for _ in world.times(0, 2):
            members += declare.new_member(world, "state", kind)
        names = world.pick(("", "", ' "thing"', ' "ox" "oxen"')) if kind != "Player" else ""
        lines += [f"kind {kind}{names}:", *indented(members)]
    for name, type_ in (("deck", "Card*"), ("table", "Card*"), ("track", "Token*")):
        lines += declare.new_member(world, "zone", "", type_, name)
    for _ in world.times(1, 3):
        lines += declare.new_member(world, "state", "")
    return lines + _pieces(world, files) + _grid(world)


def _pieces(world, files):
    world.rows["Card"] = ["ace", "pawn", "knave"]
    lines = [f"pieces Card in deck{card_table(world, ['ace', 'pawn', 'knave', 'joker'], files)}"]
    if world.chance():
        lines += [f"pieces Card in each player.hand{card_table(world, ['mate'], files)}"]
        world.rows["Card"] += ["mate"]
    if world.chance(0.3):
        table = card_table(world, ["king"], files, suits=False)
        lines += [f"pieces Card in table for each suit in clubs, hearts{table}"]
        world.rows["Card"] += ["king_of_clubs"]
    place = world.pick(("in each player.reserve", "in track for each player", "in track"))
    table = ["| name | copies | plural |", "| sloop | 1 | |", "| buoy | 1 | buoyes |"]
    return [*lines, f"pieces Token {place}:", *indented(table)]


def _grid(world):
    lines = [
        "pieces Square:",
        "  | name | code | height |",
        "  | sand | s | |",
        "  | hill | h | 2 |",
    ]
    drawing = ["| s | h  ! s |", "|   | == |   |", f"| h | s  | {world.pick('.sh')} |"]
    lines += [f"grid board{label(world)} of Square when drawn:", *indented(drawing)]
    world.members.append(Member("grid", "", "board", "Square*"))
    return [*lines, f"grid board of Square, {world.pick('123')} by {world.pick('23')}"]


def _rules(world, size, together):
    lines = []
    world.defines.append(Signature("define", "worth", {"card": "Card"}, "number"))
    lines += declare.define(world, world.defines[0])
    for _ in world.times(0, size + 1):
        lines += declare.define(world)
    lines += _result(world, together)
    for _ in world.times(0, size):
        lines += declare.rule(world)
    given, result = {"text": "Card", "user": "Player"}, world.maybe(world.stored_type(), 0.3)
    event = Signature("event", "played", given, result, world.chance())
    world.rules.append(event)
    declare.hook_on(world, "event", event)
    head = f"event played{declare.parameters(event)}{declare.phrase(world, event)}"
    lines += [head + declare.gives(world, event)]
    lines += declare.ability(world, "pawn") + declare.ability(world, "ace", spare=True)
    world.spares.append(("ability", "ace.played", None))
    lines += declare.recursive_rule(world) if world.chance(0.3) else []
    lines += _phases(world)
    lines += declare.rounds(world) if world.chance(0.2) else []
    for _ in world.times(0, size + 1):
        lines += declare.REWRITERS[world.pick(list(declare.REWRITERS))](world)
    for _ in world.times(0, size + 1):
        lines += declare.spare(world)
    return lines


def _result(world, together):
    scope = world.everywhere().knowing({"player": "Player"})
    if world.chance():
        lines = [f"define score(player: Player) = player.coins + {_part(world, scope)}"]
    else:
        parts = ['purse "Purse" = player.coins', f"extra = {_part(world, scope)}"]
        lines = ["define score(player: Player) = total of:", *indented(parts)]
        world.spares.append(("part", "score.extra", scope))
    winners = world.pick(("players with {=highest|lowest} score(it)", "{Player*}", "{Player?}"))
    if together:
        winners = world.pick(("{yes/no}", "players if {yes/no,else} else []"))
    elif "Team" in world.bases and world.chance():
        winners = "{Team*}"
    return [*lines, fill(world, world.everywhere(), f"define winners = {winners}")]


def _part(world, scope):
    return expression(world, scope, "number", "product")


def _phases(world):
    """Setup deals, and play asks everyone something and runs every rule, so that little is idle."""
    deal = ["shuffle deck", "for player in players:", "  move top(deck, 1) to player.hand"]
    lines = ["phase setup:", *indented(deal)]
    scope = declare.inside_routine(world, Signature("phase", "play", {}, "", True))
    turn, scope = choose(world, scope.knowing({"player": "Player", "round": "number"}), 0, "player")
    turn += [f"do {declare.call(world, scope, rule)}" for rule in world.rules]
    head = "take turns as player counting round until round > 2:"
    lines += ["phase play:", *indented([head, *indented(turn)])]
    world.phases += ["setup", "play"]
    world.spares.append(("phase", "ending", None))
    return lines + declare.phase(world) + declare.phase(world, "ending")
