"""Random variants of a random game. No two edits touch the same thing, unless one is preferred."""

from programs import declarations as declare
from programs.formulas import expression
from programs.games import card_table
from programs.instructions import block, label, opened, when
from programs.world import VERBS, Member, indented

BASES = ("voyage", '"voyage.rules"')
NAMES = ("first_rule", "second_rule", "third_rule")


def variants(world, edits):
    """The files of as many variants as there are numbers in `edits`, and the names to load."""
    files, listed, once = {}, [], list(ONCE)
    world.rng.shuffle(once)
    for name, count in zip(NAMES, edits, strict=False):
        earlier = NAMES[: NAMES.index(name)]
        way = world.pick(("of", "with", "beside")) if earlier else "beside"
        head = (
            f"variant {name}{label(world)} of {earlier[-1] if way == 'of' else world.pick(BASES)}"
        )
        head += world.maybe(world.pick((" for 3 players", " for 3 player")), 0.15)
        lines = [head + (f" with {', '.join(earlier)}" if way == "with" else ""), "> A twist."]
        lines += [f"set limit_of_hand = {len(earlier) + 4}"]
        lines += [f"prefer {name} over {other}" for other in earlier]
        for _ in range(count):
            edit = once.pop() if once and world.chance(0.3) else world.pick(ANY_NUMBER)
            lines += edit(world, files)
        files[f"{name}.rules"] = "\n".join(lines) + "\n"
        listed.append(name)
    return files, listed


def _with_verb(verb, lines):
    return [f"{verb}{lines[0]}", *lines[1:]]


def _add_declaration(world, _files):
    writers = (*declare.REWRITERS.values(), declare.trigger, declare.setting, declare.define)
    return _with_verb(world.maybe("add "), world.pick((*writers, declare.rule))(world))


def _add_to_kind(world, _files):
    kind = world.pick(("Card", "Token", "Square", "Player"))
    role, type_ = world.pick((("state", None), ("zone", "Card*")))
    return [f"add to kind {kind}:", *indented(declare.new_member(world, role, kind, type_))]


def _add_step(world, _files):
    hook = world.pick([hook for hook in world.hooks if hook.role in ("rule", "step")])
    scope, anchor = hook.before, ""
    if hook.role == "step":
        side = world.pick(("before", "after"))
        scope = hook.before if side == "before" else hook.after
        anchor = f" {side} {hook.path.rpartition('.')[2]}"
    head = f"add step {scope.owner}.{world.name(VERBS)}{label(world)}{anchor}"
    return opened(world, head, block(world, scope.leaving("end step"), 1))


def _edit_menu(world, _files):
    menus = [hook for hook in world.hooks if hook.role == "menu"]
    if not menus:
        return []
    hook = world.pick(menus)
    world.hooks.remove(hook)
    first, *others = hook.options
    verb = world.pick(("add", "replace", "remove", "move")) if others else "add"
    path = f"{hook.path}.{world.name(VERBS) if verb == 'add' else others[-1]}"
    if verb in ("remove", "move"):
        return [f"{verb} option {path}" + (f" before {first}" if verb == "move" else "")]
    anchor = world.maybe(f" {world.pick(('before', 'after'))} {first}")
    head = f"{verb} option {path}{label(world)}{anchor}{when(world, hook.before)}"
    return opened(world, head, block(world, hook.after.but(spare=True), 1))


def _edit_spare(world, _files):
    if not world.spares:
        return []
    category, path, detail = world.spares.pop(world.rng.randrange(len(world.spares)))
    if category == "rule":
        world.spares = [spare for spare in world.spares if not spare[1].startswith(f"{path}.")]
        return _with_verb("replace ", declare.routine(world, detail, spare=True))
    if world.chance(0.35):
        return [f"remove {category} {path}", *declare.notes(world)]
    if category == "phase":
        moved = [f"move phase {path} {world.pick(('before', 'after'))} play"]
        return world.pick((moved, _with_verb("replace ", declare.phase(world, path))))
    if category == "ability":
        return _with_verb("replace ", declare.ability(world, "ace", spare=True))
    if category == "part":
        name = world.pick((path, f"score.{world.name()}"))
        verb = "replace" if name == path else "add"
        return [f"{verb} part {name}{label(world)} = {expression(world, detail, 'number')}"]
    if category == "step":
        others = [p for c, p, scope in world.spares if c == "step" and scope is detail]
        if others:
            world.spares = [spare for spare in world.spares if spare[1] != others[0]]
            return [f"move step {path} before {others[0].rpartition('.')[2]}"]
        return opened(world, f"replace step {path}", block(world, detail.but(spare=True), 1))
    return _with_verb("replace ", declare.REWRITERS[category](world, path))


def _edit_trimming(world, _files):
    present = [pair for pair in world.trimmings if pair[1]]
    trimming, is_present = world.pick(present if present and world.chance(0.7) else world.trimmings)
    world.trimmings.remove((trimming, is_present))
    return [world.pick(trimming.edits) if is_present else trimming.addition]


def _replace_variable(world, _files):
    member = world.pick([m for m in world.members if m.name in ("hand", "deck", "coins", "cargo")])
    return _with_verb("replace ", declare.variable(world, member, member.path))


def _add_attribute(world, _files):
    world.members.append(Member("attribute", "Token", "weight", "number"))
    return ["add attribute Token.weight: number = 3"]


def _add_choice(world, _files):
    world.suits.append("rum")
    return ["add choices Suit: rum"]


def _add_phase(world, _files):
    anchor = world.maybe(f" {world.pick(('before', 'after'))} play")
    return _with_verb("add ", declare.phase(world, anchor=anchor))


ANY_NUMBER = (_add_declaration, _add_to_kind, _add_step, _edit_menu, *[_edit_spare] * 3)
ANY_NUMBER += (_edit_trimming,)
ONCE = (
    _replace_variable,
    _add_attribute,
    _add_choice,
    _add_phase,
    lambda world, _: _with_verb("replace ", declare.define(world, world.defines[0])),
    lambda world, _: _with_verb("add ", declare.ability(world, "knave")),
    lambda world, files: [f"add pieces Card in deck{card_table(world, ['queen'], files)}"],
    lambda *_: ["replace attribute Card.rank: number = 4"],
    lambda *_: ["change pieces Card:", "  | name | copies | rank |", "  | knave | 3 | |"],
    lambda *_: ["remove pieces joker"],
    lambda *_: ["remove choice Suit.oars"],
)
