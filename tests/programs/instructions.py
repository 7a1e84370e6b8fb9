"""Random bodies. Each instruction gives its lines, and the scope of whatever follows it."""

from programs.formulas import call, expression, fill, place, storable, text
from programs.world import MOVABLE, VERBS, Hook, indented, written


def block(world, scope, nesting=2, most=3):
    return sequence(world, scope, nesting, most)[0]


def sequence(world, scope, nesting, most):
    lines = []
    for _ in world.times(1, most):
        forms = [*SIMPLE, *world.instructions, *(COMPOUND if nesting else ())]
        if scope.asks:
            forms += (
                [choose] * 5 + [choose_parts] + ([menu, menu, at_once, at_once] if nesting else [])
            )
        more, scope = world.pick(forms)(world, scope, nesting - 1)
        lines += more
    return lines, scope


def opened(world, head, body):
    """A block under its first line, which may hold one simple instruction itself."""
    if len(body) == 1 and ":" not in body[0] and world.chance(0.2):
        return [f"{head}: {body[0]}"]
    return [f"{head}:", *indented(body)]


def label(world):
    return world.pick(("", "", ' "A fine thing"', ' "Über *all* & <more>"'))


def note(world):
    return world.pick(("> Mind the {limit_of_hand} card(s).", 'assume "The source is silent."'))


def zone(world, scope, kind):
    zones = [m for m in world.members if m.role == "zone" and m.type == f"{kind}*"]
    return place(world, scope.but(dice=False), world.pick(zones), 1)


def wording(world, scope):
    return fill(world, scope, world.pick(("", "", "", "", " quietly", " saying {text}")))


def when(world, scope, probability=0.6):
    return fill(world, scope.but(dice=False), world.maybe(" when {yes/no}", probability))


def let(world, scope, _nesting):
    name, givers = world.name(), [rule for rule in scope.rules if rule.gives]
    givers = [rule for rule in givers if scope.asks or not rule.asks]
    if givers and world.chance(0.3):
        rule = world.pick(givers)
        lines = [f"let {name} = do {call(world, scope, rule)}"]
        lines += [f"set {name} = do {call(world, scope, rule)}"] * world.chance(0.2)
        return lines, scope.knowing({name: rule.gives}, settable=True)
    type_ = world.any_type()
    if type_.endswith("*") and world.chance(0.3):
        line = f"let {name}: {written(type_)} = []"
    else:
        line = f"let {name} = {fill(world, scope, storable(world, type_))}"
    return [line], scope.knowing({name: type_}, settable=not type_.endswith("?"))


def change(world, scope, _nesting):
    if scope.settable and world.chance(0.3):
        target = world.pick(sorted(scope.settable))
        type_ = scope.names[target]
    elif world.chance(0.12):
        target = fill(world, scope.but(dice=False), f"{{{world.pick(MOVABLE)},primary}}.owner", 1)
        type_ = "Player?"
    else:
        state = world.pick([m for m in world.members if m.role == "state"])
        target, type_ = place(world, scope.but(dice=False), state, 1), state.type
    forms = [f"set @ = {storable(world, type_)}"]
    if type_ == "number":
        forms += ["add {number,plain} to @", "subtract {number,plain} from @"]
    elif type_.endswith("*"):
        item = type_[:-1]
        forms += [f"add ({{{type_},sum}} - @)[1] to @", f"subtract {{{type_},plain}} from @"]
        forms += [f"remove {{{item}?,plain}} from @", "set @ = []"]
        forms += [f"add {{{item}?,plain}} to @"] * (item == "number" or world.careless())
    elif type_.endswith("?"):
        forms += ["set @ = nothing"] * world.chance()
    line = fill(world, scope, world.pick(forms)).replace("@", target)
    return [line + wording(world, scope)], scope


def move(world, scope, _nesting):
    kind = world.pick(MOVABLE)
    source = zone(world, scope, kind)
    pieces = ("{T*,plain}", "{T?,plain}", "{T?,plain}", "@", "top(@)", "top(@, {small})")
    target = "box" if world.chance(0.1) else zone(world, scope, kind)
    rest = world.maybe(" at {small,sum}", 0.2) + world.maybe(" face down", 0.2)
    line = fill(world, scope, f"move {world.pick(pieces)} to {target}{rest}", wanted=kind)
    return [line.replace("@", source) + wording(world, scope)], scope


def rearrange(world, scope, _nesting):
    kind = world.pick(MOVABLE)
    forms = ("shuffle @", "shuffle @", "set @ = reverse(@)")
    forms += ("set @ = @ sorted by {=highest|lowest} {key,or,it=T}",)
    forms += ("set @ = {T*}",) * world.careless()
    line = fill(world, scope, world.pick(forms), wanted=kind)
    return [line.replace("@", zone(world, scope, kind)) + wording(world, scope)], scope


def announce(world, scope, _nesting):
    audience = world.pick(("", " to {Player}", " to {Player*}"))
    if world.chance():
        return [fill(world, scope.but(dice=False), f"say {{text}}{audience}")], scope
    pieces = world.pick(("{T*,plain}", "{T?,plain}"))
    line = fill(world, scope, f"reveal {pieces}{audience}", wanted=world.pick(MOVABLE))
    return [line + wording(world, scope)], scope


def tell(world, scope, _nesting):
    """Part of a secret: a state, one thing that is printed, or a test of such things."""
    steady = scope.but(dice=False)
    states = [m for m in world.members if m.role == "state"]
    facts = [place(world, steady, world.pick(states), 1)] * 2
    card = world.name()
    facts += [f"{card}.{{=rank|suit|shiny}}", f"whether {card}.rank > {{=1|2}} or {card}.shiny"]
    fact, audience = world.pick(facts), world.pick(("", " to {Player}", " to {Player*}"))
    line = fill(world, steady, f"reveal {fact}{audience}") + wording(world, scope)
    if card not in fact:
        return [line], scope
    return [f"for {card} in top({zone(world, scope, 'Card')}, 2):", f"  {line}"], scope


def do(world, scope, _nesting):
    rules = [rule for rule in scope.rules if scope.asks or not rule.asks]
    if not rules:
        return ["do nothing"], scope
    rule = world.pick(rules)
    brackets = world.maybe("()") if not rule.parameters else ""
    return [f"do {call(world, scope, rule)}{brackets}"], scope


def leave(world, scope, _nesting):
    ways = [*scope.exits, *["end game"] * world.chance(0.15)]
    if scope.gives:
        ways += [f"give {storable(world, scope.gives)}"] * 2
    line = fill(world, scope, world.pick(ways or ["do nothing"]))
    return opened(world, fill(world, scope, "if {yes/no}"), [line]), scope


def choose(world, scope, _nesting, chooser=None):
    asking, name, base = (
        scope.but(dice=False),
        world.name(),
        world.pick((*world.bases, "Card", "Card")),
    )
    amounts = ("0 to 2", "1 to 3", "2", "0 to {small,sum}")
    amount = world.pick(amounts) if world.chance(0.25) else ""
    may, if_able = world.chance(0.3), world.chance(0.3)
    secretly = not (chooser or amount) and base in ("number", "Suit", "Player") and world.chance()
    source = world.pick(("{T*}", "{T*,query}@", "{T*,query}@"))
    priorities = ("nothing",) * may + ("done",) * bool(amount)
    if base in MOVABLE and world.chance():
        source = zone(world, asking, base) + world.maybe("@")
        # Other options may be names of rows, and finding the piece of a name reads every face.
        priorities += ("options where it is face down",)
        priorities += ("options where it is face up and it.rank > 1",) * (base == "Card")
    if not (may or if_able or world.careless()):
        source = f"{source if source != '{T*}' else '{T*,else}'} or else [{{T}}]"
        amount = amount.replace("2", "1") if amount == "2" else amount
    type_ = f"{base}*" if amount else f"{base}?" if may or if_able else base
    if amount and not world.careless():
        source = f"unique({source})"
    inside = asking.knowing({"it": base, name: f"{base}*" if amount else base})
    source = fill(world, asking, source, wanted=base)
    last = source.endswith("@")
    condition = expression(world, inside if last else asking.knowing({"it": base}), "yes/no", "or")
    clauses = [
        " if able" * if_able,
        " secretly" * secretly,
        world.maybe(fill(world, asking, " asking {text}"), 0.3),
        world.maybe(fill(world, inside, " labelled {text}"), 0.2),
        world.maybe(fill(world, asking, " declining {text}"), 0.4 * may),
    ]
    world.rng.shuffle(clauses)
    after = scope.knowing({name: type_})
    head = f"{chooser or '{Player,primary}'} {'may choose' if may else 'chooses'} {amount}"
    head = fill(world, asking, head, 1).rstrip()
    source = source.replace("@", f" where {condition}")
    path = f"{scope.owner}.{name}"
    _register(world, Hook("decision", path, inside, after, priorities=priorities))
    lines = [f"{head} {name} from {source}{''.join(clauses)}{wording(world, after)}"]
    return lines + [f"reveal {name}"] * (secretly and world.chance()), after


def choose_parts(world, scope, _nesting):
    asking, after, parts = scope.but(dice=False), scope, []
    for _ in world.times(2, 3):
        name, base = world.name(), world.pick(world.bases)
        source = "top(unique({T*}), 3)" + world.maybe(" where {yes/no,or,it=T}")
        source += world.maybe(" asking {text}", 0.2) + world.maybe(
            " labelled {text,plain,it=T}", 0.2
        )
        parts.append(f"{name} from {fill(world, asking, source, 1, base)}")
        asking, after = asking.knowing({name: base}), after.knowing({name: f"{base}?"})
    chooser = fill(world, scope.but(dice=False), "{Player,primary}", 1)
    verb = "chooses" if world.chance() else "may choose"
    parts[0] += " if able" * (verb == "chooses" and not world.careless())
    return [f"{chooser} {verb} {' and '.join(parts)}{wording(world, after)}"], after


def menu(world, scope, nesting, chooser=None):
    asking, name, lines, options = scope.but(dice=False), world.name(), [], []
    effects = scope.but(asks=not chooser)
    for number in world.times(1, 3):
        options.append(world.name(VERBS))
        shown = world.maybe(f" {text(world, asking)}")
        test = when(world, scope) if number or world.careless() else ""
        inside = effects.but(spare=scope.spare or number > 0)
        body, after = sequence(world, inside, nesting, 2)
        path = f"{scope.owner}.{name}.{options[-1]}"
        _register(world, Hook("option", path, inside, _after_a_part(inside, after)))
        lines += opened(world, f"option {options[-1]}{shown}{test}", body)
    lines += [note(world)] * world.chance(0.1)
    head = f"{chooser or '{Player,primary}'} {{=chooses|chooses|may choose}} {name}"
    head = fill(world, asking, head + world.maybe(" asking {text}"), 1)
    _register(world, Hook("menu", f"{scope.owner}.{name}", asking, effects, tuple(options)))
    return [f"{head}:", *indented(lines)], scope


def at_once(world, scope, nesting):
    player, lines = world.name(), []
    inner = scope.knowing({player: "Player"}).leaving("end loop")
    for _ in world.times(1, 2):
        more, inner = world.pick((choose, choose, menu))(world, inner, nesting, player)
        lines += more
    lines += block(world, inner.but(asks=False), nesting)
    among = fill(world, scope, world.pick(("players", "{Player*}")))
    return [f"at once for {player} in {among}:", *indented(lines)], scope


def step(world, scope, nesting):
    name = world.name(VERBS)
    before = scope.leaving("end step")
    body, after = sequence(world, before, nesting, 3)
    after = _after_a_part(scope, after)
    _register(world, Hook("step", f"{scope.owner}.{name}", scope, after))
    body = [note(world)] * world.chance(0.2) + body
    return opened(world, f"step {name}{label(world)}", body), after


def branch(world, scope, nesting):
    heads = ["if {yes/no}", *("{=else if|elif} {yes/no}" for _ in world.times(0, 1))]
    lines = []
    for head in heads + ["else"] * world.chance():
        lines += opened(world, fill(world, scope, head), block(world, scope, nesting, 2))
    return lines, scope


def each(world, scope, nesting):
    name, base = world.name(), world.pick(world.bases)
    source = fill(world, scope, world.pick(("top({T*}, 3)", storable(world, "T*"))), wanted=base)
    body = block(world, scope.knowing({name: base}).leaving("end loop"), nesting)
    return opened(world, f"for {name} in {source}", body), scope


def repeat(world, scope, nesting):
    inner, counter = scope.leaving("end loop"), world.name()
    if world.chance():
        head = fill(world, scope, "repeat {small} times")
        return opened(world, head, block(world, inner, nesting)), scope
    head, stop = world.pick(
        (
            ("repeat until @ > 2 or {yes/no,and}", ()),
            ("repeat while @ < 3 and {yes/no,not}", ()),
            ("repeat", (f"if {counter} > 2: end loop",)),
        )
    )
    head = fill(world, scope.but(dice=False), head).replace("@", counter)
    body = block(world, inner.knowing({counter: "number"}), nesting)
    return [
        f"let {counter} = 0",
        *opened(world, head, [f"add 1 to {counter}", *stop, *body]),
    ], scope


def take_turns(world, scope, nesting):
    player, lap = world.name(), world.name()
    inner = scope.knowing({player: "Player", lap: "number"}).leaving("end loop")
    if world.chance(0.1):
        body = block(world, scope.knowing({player: "Player"}).leaving("end loop"), nesting)
        last = f"if {player} is last(players): end loop"
        return [f"take turns as {player}:", *indented([*body, last])], scope
    order = world.pick(("", " from {Player,plain}", " in unique({Player*})"))
    order = " in {Player*} from {Player}" if world.careless() else order
    tests = world.maybe(" skipping {yes/no}", 0.3)
    tests += f" until {lap} > {{=1|2}}" + world.maybe(" or {yes/no,and}", 0.3)
    head = f"take turns as {player}{fill(world, scope, order)} counting {lap}"
    head += fill(world, inner.but(dice=False), tests)
    body = block(world, inner, nesting)
    if world.chance(0.4):
        again = f"if {lap} is 1 and roll(3) is 1: {player} goes next"
        body.insert(0, steer(world, inner, "next_player drops out", again))
    return opened(world, head, body), scope


def steer(world, scope, *others):
    changes = ("reverse turns", "{Player,primary} misses a turn", "set turn_order = players")
    changes += ("set turn_order = turn_order sorted by lowest {key,or,it=Player}", *others)
    return fill(world, scope, world.pick(changes)) + wording(world, scope)


def barter(world, scope, _nesting):
    steady, holders = scope.but(dice=False), ("{Player,primary}", "{Token,primary}")
    one = fill(world, steady, "{Player,primary}", 1)
    payer, other = (fill(world, steady, world.pick(holders), 1) for _ in range(2))
    costs = ("tar", "[tar, 2 * rope]", "{small,primary} * rope", "{Card,primary}.price")
    cost, price = (fill(world, steady, world.pick((*costs, f"{one}.stores"))) for _ in range(2))
    forms = [f"{payer} gains {cost}", f"if {payer} can pay {cost}: {payer} pays {cost} to {other}"]
    forms += [f"if depot can pay {cost}: depot pays {cost}{world.maybe(f' to {one}')}"]
    count = world.pick(("add 1 to @", "subtract 1 from @", "set @ = 2"))
    forms += ["for good in Cargo: " + count.replace("@", f"{payer}.stores[good]")]
    forms = [form + wording(world, scope) for form in forms]
    if scope.asks:
        offer = f"{one} offers {cost} for {price} to {world.name()} in "
        offer += fill(world, steady, "{Player*}" + world.maybe(" asking {text}"))
        forms += [f"if {one} can pay {cost}: {offer}"] * 2
        first, second = world.name(), world.name()
        forms += [
            f"{one} may choose {first} from 1 to 3 and {second} from 1 to 3 where it > {first}"
        ]
    return [world.pick(forms)], scope


def _after_a_part(before, after):
    """A step or option that is cut short or does not run leaves its names blank."""
    made = {n: _blankable(t) for n, t in after.names.items() if n not in before.names}
    return before.knowing(made)


def _blankable(type_):
    return type_ if type_[-1] in "?*" or type_ in ("number", "yes/no") else f"{type_}?"


def _register(world, hook):
    if not hook.before.spare:
        world.hooks.append(hook)


SIMPLE = (let, let, change, change, change, move, move, move, rearrange, announce, do, do, leave)
SIMPLE += (barter, tell)
COMPOUND = (step, step, step, branch, branch, each, repeat, take_turns)
