"""Parts that only some games have. Each gives its lines, and teaches the world what it allows."""

from programs import declarations as declare
from programs.formulas import fill
from programs.instructions import label, wording
from programs.world import Member, indented


def extras(world):
    return [line for part in _PARTS if world.chance(0.25) for line in part(world)]


def _kind(world, kind, *attributes):
    world.kinds.append(kind)
    world.bases.append(kind)
    members = [*attributes, *declare.new_member(world, "state", kind)]
    return [f"kind {kind}:", *indented(members)]


def _places(world, kind, *attributes):
    """A kind that stands on a board, with the built-ins that work on every shape."""
    one, many, test = f"{{{kind}}}", f"{{{kind}*}}", f"{{yes/no,plain,it={kind}}}"
    start = world.pick((one, many))
    world.learn(f"{kind}*", f"neighbours({one})", f"region({start}, {test})", f"regions({many})")
    world.learn("number?", f"distance({start}, {one})", f"distance({start}, {one}, {test})")
    world.learn("number", f"longest_trail(top({many}, 7))")
    return _kind(world, kind, *attributes)


def _touching(world, boards):
    for kind, board in boards.items():
        others = (other for other in boards if other != kind)
        world.learn(f"{kind}*", *(f"touching({{{other}}}, {board})" for other in others))


def _trails(world, link, end):
    length = f"{{small,plain,it={link}}}"
    links = f"top({{{link}*}}, 7)"
    world.learn("number", f"longest_trail({links}, abs({length}))")
    world.learn("number", f"longest_trail({links}, abs({length}), {{{end}*}})")


def hexes(world):
    lines = [*_places(world, "Hex"), *_places(world, "Corner"), *_places(world, "Path")]
    lines += ["pieces Hex:", "  | name | code |", "  | wood | w |", "  | Salt marsh | m |"]
    drawing = ["| w |   | m |   |", f"|   | {world.pick('.wm')} |   | w |"]
    lines += world.pick(
        (
            [f"hex grid isle{label(world)} of Hex:", *indented(drawing)],
            [f"hex grid isle of Hex, {world.pick('12')} by 2"],
            [f"grid isle of Hex, 2 by {world.pick('12')}"],
        )
    )
    lines += [f"grid corners{label(world)} of Corner at corners of isle"]
    _touching(world, {"Hex": "isle", "Corner": "corners", "Path": "paths"})
    _trails(world, "Path", "Corner")
    return [*lines, "grid paths of Path at edges of isle"]


def towns(world):
    lines = _places(world, "Town") + _places(world, "Road", "miles: number")
    world.members.append(Member("attribute", "Road", "miles", "number"))
    lines += [f"map shire{label(world)} of Town:", "  | Ash | Oak | Yew |", "  | Old Elm | . | |"]
    lines += [f"links roads{label(world)} of Road on shire", "pieces Road:"]
    ends = ["Ash | Oak", "Ash | Oak", "Oak | Old Elm", "Old Elm | Ash", "Oak | Yew", "Ash | Yew"]
    rows = [f"| {pair} | {miles} |" for miles, pair in enumerate(world.rng.sample(ends, 4))]
    _touching(world, {"Town": "shire", "Road": "roads"})
    _trails(world, "Road", "Town")
    world.learn("Town", "{=ash|old_elm}")
    return lines + indented(["| from | to | miles |", *rows])


def course(world):
    lines = _places(world, "Space")
    lines += ["pieces Space:", "  | name | code |", "  | plain | p |", "  | inn | i |"]
    for name in ("lane", "loop")[: world.pick((1, 1, 2))]:
        head = f"{world.pick(('track', 'ring'))} {name}{label(world)} of Space"
        lines += world.pick(
            ([f"{head}, {world.pick('345')} long"], [f"{head}:", "  | p | i | p |"])
        )
    world.learn("Space", "ahead({Space}, {small})", "ahead({Space}, {=-7|-1|9})")
    return lines


def tiles(world):
    sides = ("north", "east", "south", "west")
    lines = _places(world, "Tile", *(f"{side}: Suit" for side in sides))
    lines += ["zone stack: Tile" + world.maybe(", hidden"), "pieces Tile in stack:"]
    lines += [f"  | name | copies | {' | '.join(sides)} |"]
    for name in ("bend", "fork", "glade"):
        edges = " | ".join(world.pick(("clubs", "hearts")) for _ in sides)
        lines += [f"  | {name} | {world.pick('12')} | {edges} |"]
    matching = world.maybe(f" matching {', '.join(sides)}", 0.8)
    world.members.append(Member("layout", "", "land", "Tile*"))
    world.learn("number", "count(fits({Tile}))")
    world.learn("yes/no", "({Tile,primary}.spot is first(fits({Tile})))")
    if matching:
        world.learn("Suit*", "sides({Tile})", "sides({Tile}, first(fits(first(Tile))))")
        world.learn("Tile*", "joined({Tile}, {Suit})")
    world.instructions += [_lay] * 3
    return [*lines, f"layout land{label(world)} of Tile{matching}"]


def _lay(world, scope, _nesting):
    tile, spot = world.name(), world.name()
    if world.chance(0.15):
        return [fill(world, scope, "move {Tile?,plain} to stack")], scope
    found = f"let {spot} = {{=first|last}}(fits({tile}))"
    if scope.asks:
        found = f"{{Player,primary}} chooses {spot} from fits({tile}) if able"
    body = [fill(world, scope.but(dice=False), found)]
    body += [f"if {spot} is not nothing: move {tile} to land at {spot}{wording(world, scope)}"]
    return [f"for {tile} in top(stack, {world.pick('123')}):", *indented(body)], scope


def teams(world):
    world.bases.append("Team")
    world.learn("Team", "{Player,primary}.team")
    world.learn("Player*", "{Team,primary}.members")
    members = declare.new_member(world, "state", "Team")
    members += declare.new_member(world, "zone", "Team", "Card*")
    seats = world.pick((("p1, p3, p5", "p2, p4"), ("p1", "p2, p3, p4, p5")))
    lines = [f"team port{label(world)}: {seats[0]}", f"team starboard: {seats[1]}"]
    return [*lines, "kind Team:", *indented(members)]


def subkind(world):
    world.members.append(Member("attribute", "Card", "power", "number"))
    world.learn("yes/no", "({Card?,sum} {=is|is not} Trump)")
    world.learn("Card*", "Trump")
    lines = ["kind Trump is Card:", "  power: number = 5", "  state spent: yes/no"]
    world.learn("yes/no", "{Card,primary}.spent")
    if world.chance(0.3):
        lines += ["  zone tucked: Token"]
        world.learn("Token*", "first(Trump).tucked")
    return [*lines, "pieces Trump in deck:", "  | name | suit | copies |", "  | sun | clubs | 2 |"]


_PARTS = (hexes, towns, course, tiles, teams, subkind)
