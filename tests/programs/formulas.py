"""Random expressions of a wanted type, from templates.

A hole is `{type}`, `{type,level}` or `{type,level,name=type}`. The level is the loosest operator
that may stand there without brackets, and the last part binds a name inside the hole. `{=a|b}` is
one of those words, `$x` a new name, and `T`, `U` and `K` stand for two types and a kind.
"""

import re

from programs.world import ORDERED

LEVELS = [
    *("range", "plain", "else", "query", "or", "and", "not"),
    *("is", "sum", "product", "signed", "primary"),
]
HOLE = re.compile(r"\{([^{}]*)\}")
KEYS = "{=highest|lowest} {key,or,it=T}"

# Each form is its level and its template. These make sense before play, too.
ARITHMETIC = {
    "number": [
        ("sum", "{number,sum} {=+|-} {number,product}"),
        ("sum", "{number,sum} {=+|-} {number,product}"),
        ("product", "{number,product} * {=2|3|-1|0}"),
        ("product", "{number,product} * {number,signed}"),
        ("product", "{number,product} / {divisor,signed}"),
        ("signed", "-{number,signed}"),
        ("primary", "mod({number}, {divisor})"),
        ("primary", "abs({number})"),
        ("primary", "sqrt({natural})"),
        ("primary", "{=min|max|sum|SUM}({number}, {number})"),
        ("primary", "{=min|max}({number}, {number}, {number})"),
    ],
    "yes/no": [
        ("is", "{number,sum} {=<|<=|>|>=} {number,sum}"),
        ("is", "{number,sum} {=<|<=|>|>=} {number,sum}"),
        ("is", "{number,sum} {=is|is not|=|==|!=|<>} {number,sum}"),
        ("or", "{yes/no,or} or {yes/no,and}"),
        ("and", "{yes/no,and} and {yes/no,not}"),
        ("not", "not {yes/no,not}"),
    ],
}
FORMS = {
    "number": [
        ("primary", "count({U*})"),
        ("primary", "count({U*})"),
        ("primary", "count({U*,query} where {yes/no,or,it=U})"),
        ("primary", "sum({number*})"),
        ("primary", "sum({number,plain,$x=U} for $x in {U*})"),
        ("primary", "{Player,primary}.seat"),
        ("primary", "{Square,primary}.{=row|column}"),
        ("primary", "{roll}"),
        ("primary", "{Player,primary}.stores[{=tar|rope}]"),
        ("primary", "count({Player,primary}.stores)"),
        ("primary", "longest_trail({Square*})"),
    ],
    "number?": [
        ("primary", "{=min|max}({number*})"),
        ("primary", "{=min|max}({number,plain,$x=U} for $x in {U*})"),
        ("primary", "position({U?}, {U*})"),
        ("primary", "distance({Square}, {Square})"),
    ],
    "number*": [
        ("range", "{small,sum} to {small,sum}"),
        ("range", "{small,sum} to {small,sum} where {yes/no,or,it=number}"),
        ("primary", "reach({small}, mod({number,plain,it=number}, 7))"),
    ],
    "yes/no": [
        ("is", "{U?,sum} {=is|is not|=|!=} {U?,sum}"),
        ("is", "{U?,sum} {=is|is not} nothing"),
        ("is", "{U*,sum} {=is|is not} {U*,sum}"),
        ("is", "{U?,sum} {=is in|is not in} {U*,sum}"),
        ("is", "{Card?,sum} {=is|is not} {Card name,sum}"),
        ("is", "{Card?,sum} {=is in|is not in} {Card name*,sum}"),
        ("is", "{K,sum} {=is in|is not in} box"),
        ("is", "{K,sum} {=is|is not} {=face up|face down}"),
        ("is", "{Player,sum} knows {K,sum}"),
        ("is", "{Card,sum} has played"),
        ("is", "{Player,sum} can pay {Card,primary}.price"),
        ("primary", "game_over"),
        ("primary", "{=empty|any}({U*})"),
        ("primary", "{=any|all}({yes/no*})"),
        ("primary", "{=any|all}({yes/no,plain,$x=U} for $x in {U*})"),
    ],
    "Player?": [("primary", "{K,primary}.{=owner|holder}"), ("primary", "next_player")],
    "Player*": [("primary", "players_after({Player})"), ("primary", "turn_order")],
    "Card name": [("primary", "{Card,primary}.name")],
    "Card*": [("sum", "{Card*,sum} - {Card name,product}")],
    "Square?": [("primary", "cell(board, {small}, {small})")],
    "Square*": [
        ("primary", "{=neighbours|neighbors}({Square})"),
        ("primary", "region({Square}, {yes/no,plain,it=Square})"),
        ("primary", "line({Square}, {=-1|0|1}, {=-1|0|1|2})"),
        ("primary", "line({Square}, {small}, {=-1|0|1}, {yes/no,plain,it=Square})"),
        ("primary", "reach({Square}, neighbours(it) where {yes/no,or,it=Square})"),
    ],
}
GENERIC = {
    "": [("else", "{T?,else} or else {T,query}")],
    "?": [
        ("primary", "{=first|last|top}({T*})"),
        ("primary", "first({T*,query} where {yes/no,or,it=T})"),
        ("primary", "{T*,primary}[{small}]"),
        ("else", "{T?,else} or else {T?,query}"),
        ("plain", "{T?,else} if {yes/no,else} else nothing"),
    ],
    "*": [
        ("query", "{T*,query} where {yes/no,or,it=T}"),
        ("query", "{T*,query} where {yes/no,or,it=T}"),
        ("query", f"{{T*,query}} {{=sorted by|with}} {KEYS}"),
        ("query", f"{{T*,query}} {{=sorted by|with}} {KEYS} then {KEYS}"),
        ("else", "{T*,else} or else {T*,query}"),
        ("sum", "{T*,sum} {=+|-} {T*,product}"),
        ("sum", "{T*,sum} {=+|-} {T?,product}"),
        ("primary", "[{T?}, {T?}{=|,}]"),
        ("primary", "[{T?}, nothing, {T*}]"),
        ("primary", "[{T?,plain,$x=U} for $x in {U*}]"),
        ("primary", "({T,plain,$x=U} for $x in {U*})"),
        ("primary", "[{T*,plain,$x=U} for $x in top({U*}, 2)]"),
        ("primary", "[{T?,plain,$x=U} for outer in 1 to 2 for $x in top({U*}, outer)]"),
        ("primary", "{=unique|reverse}({T*})"),
        ("primary", "top({T*}, {small})"),
    ],
}
REACH = ("primary", "reach({T}, {T*,plain,it=T})")
CONDITIONAL = ("plain", "{W,else} if {yes/no,else} else {W,plain}")
EXTREMES = ("2147483647", "46341", "1073741824", "65536")
SENTENCES = (
    '"Ahoy"',
    '"It is $."',
    '"$ takes the $."',
    '"$ coin(s) *now* <b> & | #1 \\"so\\""',
)


def fill(world, scope, template, depth=None, wanted=""):
    """The template with every hole filled."""
    depth = world.depth if depth is None else depth
    variables = {"T": wanted.rstrip("?*"), "W": wanted, "U": world.pick(world.bases)}
    variables["K"] = world.pick(world.kinds)
    if "$x" in template:
        template = template.replace("$x", world.name())

    def resolved(type_):
        return re.sub(r"^[TUWK]\b", lambda letter: variables[letter[0]], type_)

    def filled(hole):
        if hole[1].startswith("="):
            return world.pick(hole[1][1:].split("|"))
        type_, level, binding = [*hole[1].split(","), "", ""][:3]
        inner = scope
        if binding:
            name, bound = binding.split("=")
            inner = scope.knowing({name: resolved(bound)}).but(dice=scope.dice and name != "it")
        return expression(world, inner, resolved(type_), level or "range", depth)

    return HOLE.sub(filled, template)


def expression(world, scope, wanted, level="range", depth=None):
    depth = world.depth if depth is None else depth
    own_level, form = _form(world, scope, wanted, depth)
    bare = LEVELS.index(own_level) >= LEVELS.index(level) and not world.chance(0.01)
    return form if bare else f"({form})"


def call(world, scope, signature, depth=None):
    types = signature.parameters.values()
    values = [
        fill(world, scope, storable(world, type_), depth) if signature.role != "define"
        else expression(world, scope, type_, depth=depth)
        for type_ in types
    ]  # fmt: skip
    return f"{signature.name}({', '.join(values)})" if values else signature.name


def storable(world, type_):
    """A template for a value that a stored list of this type has room for."""
    fits = not type_.endswith("*") or world.careless()
    return f"{{{type_}}}" if fits else f"unique({{{type_}}})"


def place(world, scope, member, depth=None):
    if not member.holder:
        return member.name
    return f"{expression(world, scope, member.holder, 'primary', depth)}.{member.name}"


def _form(world, scope, wanted, depth):
    if wanted in _SPECIAL:
        return _SPECIAL[wanted](world, scope, depth)
    base, shape = wanted.rstrip("?*"), wanted[-1] if wanted[-1] in "?*" else ""
    if shape == "?" and world.chance(0.35):
        return _form(world, scope, base, depth)
    if not shape and not scope.constant and world.chance(world.carelessness / 4):
        return _form(world, scope, f"{base}?", depth)
    if depth <= 0 or world.chance(0.25):
        return "primary", _leaf(world, scope, wanted)
    forms = [*ARITHMETIC.get(wanted, ()), CONDITIONAL]
    if not scope.constant:
        members = [m for m in world.members if m.type == wanted and m.holder]
        defines = [d for d in scope.defines if d.gives == wanted]
        if members and world.chance(0.25):
            return "primary", place(world, scope, world.pick(members), depth - 1)
        if defines and world.chance(0.25):
            return "primary", call(world, scope, world.pick(defines), depth - 1)
        forms += [*FORMS.get(wanted, ()), *GENERIC[shape]]
        if world.forms[wanted] and world.chance(0.3):
            forms = [*world.forms[wanted]]
        forms += [REACH] if shape == "*" and base in (*world.kinds, "Player", "Suit") else []
    level, template = world.pick(forms)
    return level, fill(world, scope, template, depth - 1, wanted)


def _leaf(world, scope, wanted):
    base = wanted.rstrip("?*")
    near = [name for name, type_ in scope.names.items() if type_ == wanted]
    far = []
    for member in world.members:
        if member.type != wanted or (scope.constant and member.role != "setting"):
            continue
        if member.holder:
            holders = [name for name, type_ in scope.names.items() if type_ == member.holder]
            near += [f"{holder}.{member.name}" for holder in holders]
        else:
            far.append(member.name)
    if about_it := [name for name in near if name.split(".")[0] == "it"]:
        near += about_it * len(near)
    if near and world.chance(0.7):
        return world.pick(near)
    if far and world.chance(0.6):
        return world.pick(far)
    if wanted.endswith("*"):
        whole = {"Player": world.pick(("players",) * 4 + ("Player",)), "Suit": "Suit"}
        whole |= {"Team": "teams", **{kind: kind for kind in world.kinds}}
        if base in whole and world.chance(0.8):
            return whole[base]
        return f"[{', '.join(_leaf(world, scope, base) for _ in world.times(1, 3))}]"
    if wanted.endswith("?"):
        return f"{world.pick(('first', 'last'))}({_leaf(world, scope, f'{base}*')})"
    return _literal(world, base)


def _literal(world, base):
    if base == "number":
        return world.pick(EXTREMES if world.careless() else "0112233457")
    if base in world.kinds:
        single = ["ace"] if base == "Card" else []
        return world.pick([f"first({base})", f"last({base})", f"{base}[2]", *single])
    literals = {
        "yes/no": ("yes", "no", "yes", "no", "true", "false"),
        "Player": ("p1", "p2", "last(players)"),
        "Suit": world.suits,
        "Team": ("port", "starboard", "last(teams)"),
        "Card name": world.rows["Card"],
    }
    return world.pick(literals[base])


def _guarded(*templates):
    """A number from one of the templates, or now and then any number at all."""

    def form(world, scope, depth):
        template = "({number})" if world.careless() else world.pick(templates)
        return "signed", fill(world, scope, template, depth)

    return form


def _roll(world, scope, depth):
    return "primary", fill(world, scope, "roll({sides})", depth) if scope.dice else "6"


def text(world, scope, depth=1):
    def shown(_mark):
        if world.chance(0.1) and not scope.constant:
            return fill(world, quiet, "{Card,primary}.motto", 0).join("{}")
        value = expression(world, quiet, world.any_type(), depth=min(depth, 1))
        return f"{{{value}}}" if value[0].isalpha() else "so"

    quiet = scope.but(dice=False)
    return re.sub(r"\$", shown, world.pick(SENTENCES))


_SPECIAL = {
    "small": _guarded("{=0|1|2|3}", "{=1|2|4|-1}", "mod({number}, 4)"),
    "divisor": _guarded("{=2|3|-2|7}", "(abs({number}) + 1)"),
    "natural": _guarded("abs({number})"),
    "sides": _guarded("{=6|2|1|20}", "(mod({number}, 6) + 1)"),
    "roll": _roll,
    "text": lambda world, scope, depth: ("primary", text(world, scope, depth)),
    "key": lambda world, scope, depth: _form(world, scope, world.pick(ORDERED), depth),
}
