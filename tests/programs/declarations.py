"""Random declarations that games and variants share. Each gives its lines.

Given a `name`, each writes the declaration of that name anew, for a `replace`.
"""

from programs.formulas import call, expression, fill, storable
from programs.instructions import block, label, note, opened, sequence, steer, when, zone
from programs.world import VERBS, Hook, Member, Scope, Signature, indented, written

BEFORE_PLAY = Scope(constant=True)
_STRETCHES = (" from setup to play", " from play to play")
_PREFERENCES = {
    "number": ("options where it > 1", "options with highest it", "[0, 2]"),
    "Suit": ("hearts", "options with lowest it"),
    "Player": ("p1", "options where it is not p2 with highest it.seat"),
}


def notes(world):
    return indented([note(world)] * world.chance(0.15))


def setting(world):
    name, type_ = world.name(), world.pick(("number", "number", "yes/no", "Suit", "number*"))
    declared = world.maybe(f": {written(type_)}", 0.3)
    value = expression(world, BEFORE_PLAY, type_, depth=1)
    world.members.append(Member("setting", "", name, type_))
    return [f"setting {name}{label(world)}{declared} = {value}", *notes(world)]


def variable(world, member, name=None):
    """The line for a state or zone. `name` is how it is spelt there."""
    audiences = ["everyone", *["team"] * ("Team" in world.bases)] * bool(member.holder)
    audiences += ["owner", "owner", "others"] * (member.holder not in ("", "Team"))
    seen = world.pick(["", "", ", hidden", *(f", seen by {who}" for who in audiences)])
    flags = seen + world.maybe(", quiet", 0.1)
    head = f"{member.role} {name or member.name}{label(world)}"
    if member.role == "zone":
        uncounted = world.maybe(", count hidden", 0.25) * (seen not in ("", ", seen by everyone"))
        flags += uncounted or world.maybe(", numbered", 0.2)
        return [f"{head}: {member.type[:-1]}{flags}"]
    type_, value = written(member.type), ""
    if member.type.endswith("*") and world.chance(0.3):
        type_ = type_.replace("of", f"of up to {world.pick(('40', 'long_list'))}", 1)
    if member.type in ("number", "yes/no", "Suit?", "number*") and world.chance():
        value = f" = {expression(world, BEFORE_PLAY, member.type.rstrip('?'), depth=1)}"
    if member.type == "number" and member.holder in ("Card", "Player") and world.chance(0.3):
        value = " = it.rank" if member.holder == "Card" else " = it.seat"
    return [f"{head}: {type_}{value}{flags}", *notes(world)]


def new_member(world, role, holder, type_=None, name=None):
    member = Member(role, holder, name or world.name(), type_ or world.stored_type())
    lines = variable(world, member)
    world.members.append(member)
    return lines


def parameters(signature):
    typed = [f"{name}: {written(type_)}" for name, type_ in signature.parameters.items()]
    return f"({', '.join(typed)})" if typed else ""


def phrase(world, signature):
    braces = " and ".join(f"{{{name}}}" for name in signature.parameters)
    return world.maybe(f' "the reckoning of {braces or "all"}"', 0.3)


def gives(world, signature):
    meaning = world.maybe(' "it holds"') * (signature.gives == "yes/no")
    return f" gives {written(signature.gives)}{meaning}" if signature.gives else ""


def new_parameters(world):
    types = [world.any_type().replace("number?", "number") for _ in world.times(0, 2)]
    return {world.name(): type_.replace("yes/no?", "yes/no") for type_ in types}


def define(world, signature=None):
    if not signature:
        type_ = world.pick(("number", "yes/no", world.any_type()))
        signature = Signature("define", world.name(), new_parameters(world), type_)
        world.defines.append(signature)
    value = expression(world, inside_define(world, signature), signature.gives)
    head = f"define {signature.name}{parameters(signature)}{phrase(world, signature)}"
    if world.chance(0.2):
        name, type_ = world.name(), world.pick(("number", "Player", "Card*"))
        scope = inside_define(world, signature)
        step = f"let {name} = {expression(world, scope, type_)}"
        value = expression(world, scope.knowing({name: type_}), signature.gives)
        return [f"{head}:", f"  {step}", *notes(world), f"  give {value}"]
    if world.chance(0.05):
        return [f"{head}:", f"  give {value}"]
    return [f"{head} = {value}", *notes(world)]


def inside_define(world, signature):
    earlier = world.defines[: world.defines.index(signature)]
    return Scope(names=signature.parameters, defines=tuple(earlier))


def modifier(world, name=None):
    target = world.pick([d for d in world.defines if not d.gives.endswith("?")])
    scope = inside_define(world, target).knowing({target.name: target.gives})
    listed = f"({', '.join(target.parameters)})" if target.parameters else ""
    value = world.pick(("{W}", f"{target.name} + {{W,product}}"))
    adds = target.gives == "number" or target.gives.endswith("*")
    value = fill(world, scope, value if adds else "{W}", wanted=target.gives)
    head = f"modifier {name or world.name()} of {target.name}{listed}"
    return [f"{head} = {value}{when(world, scope)}", *notes(world)]


def inside_routine(world, signature, spare=False):
    earlier = (
        world.rules[: world.rules.index(signature)] if signature in world.rules else world.rules
    )
    own = () if "." in signature.name or signature.role == "phase" else (f"end {signature.name}",)
    return world.everywhere().but(
        names=signature.parameters,
        rules=tuple(earlier),
        owner=signature.name,
        gives=signature.gives,
        exits=("end phase",) if signature.role == "phase" else ("end rule", *own),
        dice=True,
        asks=signature.asks,
        spare=spare,
    )


def hook_on(world, role, signature):
    scope = inside_routine(world, signature)
    result = {"result": signature.gives} if signature.gives else {}
    world.hooks.append(Hook(role, signature.name, scope, scope.knowing(result, settable=True)))


def routine(world, signature, spare=False, anchor=""):
    """A rule, phase or ability. One that is not `spare` ends in steps that a variant may edit."""
    scope = inside_routine(world, signature, spare)
    body, _ = sequence(world, scope, 2, 3)
    runs_in_turns = signature.role == "rule" and not world.phases
    if runs_in_turns and world.chance(0.15):
        seldom = ("if roll(4) is 1: p2 drops out", "if roll(4) is 1: {Player,primary} goes next")
        body.insert(0, steer(world, scope, *seldom))
    for _ in world.times(0, 0 if spare else 2):
        name = world.name(VERBS)
        body += opened(world, f"step {name}", block(world, scope.but(spare=True), 1, 2))
        world.spares.append(("step", f"{signature.name}.{name}", scope))
    if signature.gives and not world.careless():
        body.append(fill(world, scope, f"give {storable(world, signature.gives)}"))
    if not spare:
        hook_on(world, "rule", signature)
    head = f"{signature.role} {signature.name}"
    if signature.role == "rule":
        head += parameters(signature) + phrase(world, signature)
        head += gives(world, signature)
    elif signature.role == "phase":
        head += label(world) + anchor
    return opened(world, head, [note(world)] * world.chance(0.2) + body)


def rule(world):
    result = world.maybe(world.stored_type(), 0.4)
    signature = Signature(
        "rule", world.name(VERBS), new_parameters(world), result, world.chance(0.6)
    )
    spare = world.chance(0.2)
    lines = routine(world, signature, spare)
    world.rules.append(signature)
    world.spares += [("rule", signature.name, signature)] * spare
    return lines


def recursive_rule(world):
    name, level = world.name(VERBS), world.name()
    signature = Signature("rule", name, {level: "number"} | new_parameters(world), "", True)
    scope = inside_routine(world, signature, spare=True)
    before, scope = sequence(world, scope, 1, 2)
    others = [fill(world, scope, storable(world, t)) for t in signature.parameters.values()][1:]
    again = f"do {name}({', '.join([f'min({level}, 2) - 1', *others])})"
    body = [*before, f"if {level} > 0: {again}", *block(world, scope, 1, 2)]
    world.rules.append(signature)
    return [f"rule {name}{parameters(signature)}:", *indented(body)]


def ability(world, row, spare=False):
    event = next(signature for signature in world.rules if signature.role == "event")
    signature = Signature("ability", f"{row}.played", event.parameters, event.gives, event.asks)
    rules, world.rules = world.rules, world.rules[: world.rules.index(event)]
    lines = routine(world, signature, spare)
    world.rules = rules
    return lines


def phase(world, name=None, anchor=""):
    signature = Signature("phase", name or world.name(VERBS), {}, "", True)
    return routine(world, signature, spare=bool(name), anchor=anchor)


def rounds(world):
    """Only what is declared after it knows of the round's number, and of the work between two."""
    kept = [m.path for m in world.members if m.name in ("coins", "hand", "deck", "table", "cargo")]
    kept = world.rng.sample([*kept, "depot", "Player.stores", *world.kinds], world.pick((0, 1, 3)))
    world.learn("number", "lap")
    head = f"rounds lap{label(world)}" + world.pick(("", *_STRETCHES))
    head += fill(world, world.everywhere(), " until lap > {=1|2}" + world.maybe(" or {yes/no,and}"))
    hook_on(world, "event", Signature("rule", "next_lap", {}))
    return [head + f" keeping {', '.join(kept)}" * bool(kept), *notes(world)]


def trigger(world, name=None):
    roles = ("rule", "event", "step", "option", "option")
    hook = world.pick([hook for role in roles for hook in world.hooks if hook.role == role])
    can_be_replaced = hook.role != "option" and hook.path not in world.replaced
    timings = ["before", "after", *["instead of"] * can_be_replaced]
    timing, own = world.pick(timings), name or world.name()
    scope = hook.after if timing == "after" else hook.before
    scope = scope.but(owner=own, spare=bool(name), exits=("cancel",) * (timing == "before"))
    if timing == "instead of":
        world.replaced.add(hook.path)
    head = f"trigger {own}{label(world)} {timing} {hook.path}{when(world, scope)}"
    body = block(world, scope, 1)
    if timing == "instead of":
        made = [n for n in hook.after.names if n not in scope.names and n != "result"]
        for local in made[:1]:
            value = fill(world, scope, storable(world, hook.after.names[local].rstrip("?")))
            body.append(f"let {local} = {value}")
        again = [r for r in world.rules if r.name == hook.path and world.chance()]
        body += [f"do {call(world, scope, signature)}" for signature in again]
    return opened(world, head, body)


def reaction(world, name=None):
    """One that answers itself has several targets, so it sees the names of none."""
    roles = ("rule", "event", "step")
    hook = world.pick([hook for hook in world.hooks if hook.role in roles and hook.before.asks])
    own, responder, answer = name or world.name(VERBS), world.name(), world.name()
    base = world.pick(("Card", "Card", "number", "Suit"))
    spent = base == "Card" and world.chance()
    chain = spent and world.chance(0.4)
    scope = world.everywhere().but(dice=True, asks=True) if chain else hook.before
    scope = scope.but(owner=own, spare=True, exits=("cancel", "end loop"), gives="")
    steady = scope.but(dice=False)
    actor = hook.role != "step" and "Player" in hook.before.names.values()
    among = "" if actor else fill(world, steady, " in {Player*}")
    asked = steady.knowing({responder: "Player"})
    source = f"{responder}.hand" if base == "Card" else "{T*,query}"
    source += world.maybe(" where {yes/no,or,it=T}") + " into box" * spent
    source = fill(world, asked, source + world.maybe(" asking {text}", 0.3), wanted=base)
    head = f"reaction {own}{label(world)} to {hook.path}{f', {own}' * chain} by {responder}{among}"
    head += f" playing {answer} from {source}{when(world, steady, 0.3)}"
    given = next((rule.parameters for rule in world.rules if rule.name == hook.path), {})
    scope = scope.knowing({} if chain else given, settable=True)
    body = block(world, scope.knowing({responder: "Player", answer: base}), 1, 2)
    return opened(world, head, body + ["cancel"] * world.chance(0.3))


def display(world, name=None):
    lines = []
    for _ in world.times(1, 3):
        forms = ['figure "Sum" = {number,sum} of {number,sum}', 'figure "Now" = {U?,plain}']
        forms += ['figure "Each" on {T*,sum} = {number,sum,it=T} when {yes/no,range,it=T}']
        forms += ['figure "Own" for each player = {number,sum,player=Player}']
        forms += ['mark {T*} as "Here"', 'mark {T?} radius {small,sum} as "Near"']
        form = world.pick([*forms, "scores after play"])
        lines.append(fill(world, world.everywhere(), form, 1, world.pick(world.kinds)))
    return [f"display {name or world.name()}:", *indented(lines)]


def restriction(world, verb, name=None):
    hook = world.pick([hook for hook in world.hooks if hook.role in ("decision", "menu")])
    gives_way = " if possible" if verb == "forbid" and not world.careless() else ""
    test = when(world, hook.before, 0.9)
    if hook.options and world.chance():
        test = f" when it is {hook.options[0]}"
    return [f"{verb} {hook.path} as {name or world.name()}{gives_way}{test}", *notes(world)]


def strategy(world):
    """A bot, and often an automa. It reads only its options, since all else may be a secret."""
    hooks = [hook for hook in world.hooks if hook.role in ("decision", "menu")]
    forms = ("last(options)", "top(options, 2)", "options - first(options)", "options[2]")
    lines = [note(world)] * world.chance(0.2) * bool(hooks)
    for hook in hooks:
        fitting = (*forms, *hook.options[:1], *_PREFERENCES.get(hook.before.names.get("it"), ()))
        values = [world.pick((*fitting, *hook.priorities)) for _ in world.times(1, 3)]
        tests = ("", " when drawn", " when count(options) > 2")
        lines += [
            f"for {hook.path}:",
            *indented([f"prefer {v}{world.pick(tests)}" for v in values]),
            *notes(world),
        ]
    seated = ["automa habit plays last(players)"] * world.chance(0.7)
    return [f"strategy habit{label(world)}:", *indented(lines), *seated] if lines else []


def measure(world, name=None):
    value = expression(world, world.everywhere(), world.pick(("number", "yes/no")))
    return [f"measure {name or world.name()}{label(world)} = {value}", *notes(world)]


def picture(world, name=None):
    size, layers = world.maybe(" measuring 90 by 60"), []
    for _ in world.times(1, 2):
        base = world.pick(world.kinds)
        point = "{small,sum,it=T}, {small,sum,it=T}"
        layer = f" at {point}" if base != "Square" or world.chance() else ""
        if base in ("Card", "Token") and not size and world.chance(0.3):
            layer = " on {Square,sum,it=T}"
        if size:
            layer += world.pick(("", f" toward {point}", " radius {=3|10}"))
        layer += " as " + world.pick(("{text,plain,it=T}", "{number,plain,it=T}"))
        layer += world.maybe(" for {Player?,plain,it=T}")
        layers.append(fill(world, world.everywhere(), f"draw {{T*,plain}}{layer}", 1, base))
    return [f"picture {name or world.name()}{label(world)}{size}:", *indented(layers)]


def example(world, name=None):
    """Most pass, so that they are printed. The rest may fail, with a diagnostic."""
    name = name or world.name()
    scope = world.everywhere().but(owner=name, rules=tuple(world.rules), dice=True, spare=True)
    head = f"example {name}{label(world)}" + world.maybe(" for 3 players")
    head += world.maybe(" with limit_of_hand = 2" + world.maybe(", long_list = 50"), 0.3)
    pieces = world.pick(("ace", "ace, 2 pawn", "pawn of p2"))
    body = [f"put {pieces} in {zone(world, scope, 'Card')}{world.maybe(' face down', 0.2)}"]
    body += block(world, scope, 1, 2)
    if world.chance(0.4):
        body += [world.pick(("dice show 2, 5", "dice show 2\n  dice show 5"))]
        body += ["let thrown = roll(6) + roll(6)", "expect thrown is 7"]
    if world.chance(0.4):
        body += ["expect p1 cannot choose 7" + world.maybe(", nothing")]
        body += ["answer p1 with 2" + world.pick((", done", "\n  answer p1 with 3"))]
        body += [f"p1 chooses 1 to 2 {world.name()} from 1 to 3"]
    if world.chance(0.2):
        body += [f"do {world.pick(world.phases)}"]
    claim = world.pick(("{yes/no}", "count({U*}) >= 0", "{yes/no,or} or count(players) > 1"))
    return [f"{head}:", *indented([*body, fill(world, scope.but(dice=False), f"expect {claim}")])]


def spare(world):
    """A declaration that nothing else relies on, which a variant may replace or remove."""
    category, name = world.pick(list(REWRITERS)), world.name(VERBS)
    world.spares.append((category, name, None))
    return REWRITERS[category](world, name)


REWRITERS = {
    "trigger": trigger,
    "reaction": reaction,
    "display": display,
    "modifier": modifier,
    "forbid": lambda world, name=None: restriction(world, "forbid", name),
    "allow": lambda world, name=None: restriction(world, "allow", name),
    "measure": measure,
    "picture": picture,
    "example": example,
}
