"""Checking who may see what, and the ways to tell or keep a secret that is not a whole piece."""

from rulewright.dsl import typed
from rulewright.dsl.checking.context import Context
from rulewright.dsl.checking.formulas.operands import Operands, without_dice
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.conversions import convert, mismatch, rows_named
from rulewright.dsl.diagnostics import fault, series
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.boards import MEMBERS, TEAM_OF
from rulewright.dsl.graph.expressions import (
    Expr,
    Op,
    arithmetic,
    blank,
    every,
    filtered,
    negation,
    test,
)
from rulewright.dsl.graph.model import Variable, Visibility
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, YES_NO, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

VISIBILITY: dict[str, Visibility] = {
    "hidden": "hidden",
    "seen by owner": "owner",
    "seen by team": "team",
    "seen by others": "others",
    "seen by everyone": "public",
}
FLAGS = (*VISIBILITY, "count hidden", "numbered", "quiet")
_PLAYERS = PLAYER.listed


def check_flag(context: Context, member: tree.Member, flag: tree.Name) -> None:
    holder, flags = member.name.rpartition(".")[0], {each.name for each in member.flags}
    has_teams, seen = bool(context.declared["team"]), VISIBILITY.get(flag.name)
    if flag.name not in FLAGS and flag.name.startswith("seen by"):
        # A near miss may mean the opposite, as `seen by everyone but owner` does.
        known = series([f"`{name}`" for name in VISIBILITY if name != "hidden"], "or")
        message, hint = f"Nothing can be `{flag.name}`.", f"It can be {known}."
        raise fault("unknown-property", message, flag.span, hint)
    if flag.name not in FLAGS:
        raise context.unknown("property", flag, FLAGS, "It can be")
    if seen in ("owner", "team", "others") and not holder:
        home = model.TEAM if seen == "team" else "Player"
        hint = f"Declare it inside `kind {home}:`, or make it `hidden`."
        message = f"`{member.name}` belongs to the game, so it has no owner."
        raise fault("no-owner", message, flag.span, hint)
    if seen == "team" and not has_teams:
        hint = "Declare them, as in `team north_south: p1, p3`."
        raise fault("no-owner", "This game has no teams.", flag.span, hint)
    if seen in ("owner", "others") and has_teams and holder == model.TEAM:
        raise fault("no-owner", "A team has no one owner.", flag.span, "Write `seen by team`.")
    is_secret = any(VISIBILITY.get(name, "public") != "public" for name in flags)
    can_hide = member.role == "zone" and is_secret and "numbered" not in flags
    if flag.name == "count hidden" and not can_hide:
        message = "Only a secret zone that is not `numbered` can have its count hidden."
        hint = "Write, say, `zone purse: Coin, seen by owner, count hidden`."
        raise fault("plain-count", message, flag.span, hint)


def onlookers(visibility: Visibility, owner: Expr, context: Context) -> Expr:
    """Who sees a zone that is `seen by` this player, their team or the others."""
    span, own = owner.span, convert(context, owner, _PLAYERS)
    if visibility == "owner":
        return own
    player = context.temporary(PLAYER, span)
    seeing = Expr(Op.WITHOUT, _PLAYERS, span, (every(PLAYER, span), own))
    if visibility == "team":
        teams = Expr(Op.RELATED, Type("piece", model.TEAM, True), span, (player,), name=TEAM_OF)
        team = Expr(Op.ONLY, teams.type.element, span, (teams,))
        seeing = Expr(Op.RELATED, _PLAYERS, span, (team,), name=MEMBERS)
    return Expr(Op.MAP, _PLAYERS, span, (own, seeing), player.value)


def allow_revealing(context: Context, state: Variable) -> None:
    """Keep room for whom a secret state was revealed to, if any `reveal` could mean it."""
    is_new_form = state.is_secret_state and state.type.base not in ("piece", "name")
    if is_new_form and state.short_name.rpartition("$")[2] in context.revealed:
        name, span = model.SHOWN + state.name, state.span
        context.declare(Variable(name, _PLAYERS, span, "internal", state.holder))
        context.program.capacities[name] = arithmetic(Op.COUNT, every(PLAYER, span))


def hide_again(context: Context, state: Expr) -> list[nodes.Assign]:
    """What comes before a change to a state: those to whom it was revealed do not see the next."""
    shown = _shown(context, state)
    return [nodes.assign(shown, blank(_PLAYERS, state.span))] if shown else []


def secret_answer(
    context: Context, choose: typed.Choose, chooser: Expr, type_: Type, frame: Frame
) -> Local:
    """The answer is a state of the chooser, so that logs, undo and samples all guard it."""
    name, span = choose.name.name, choose.name.span
    unique = f"Player.${frame.owner.replace('.', '$')}${name}"
    state = Variable(unique, type_, span, "state", "Player", "", spoken(name), "owner", quiet=True)
    answer = context.declare(state, who := frame.slot("chooser", PLAYER, span))
    allow_revealing(context, state)
    remember = nodes.assign(who, Expr(Op.REQUIRE, PLAYER, chooser.span, (chooser,)))
    choose.learn(preamble=(remember, *hide_again(context, answer)))
    return Local(name, span, answer)


def reveal_fact(
    operands: Operands, node: tree.Reveal, fact: typed.Expression, frame: Frame
) -> typed.Reveal | None:
    """A state, an attribute or a test. It is `None` if the line can only mean whole pieces."""
    context, code, span = operands.context, fact.code, node.span
    state = context.program.variables[code.name] if code.op is Op.READ else None
    is_clue = node.whether or code.op is Op.PRINTED
    if not node.whether and code.type.base in ("piece", "name"):
        return None
    if not is_clue and not (state and state.role == "state"):
        if code.type.base == "nothing":
            return None
        hint = f'To announce anything else, write `say "{{{code.span.text}}}"`.'
        raise mismatch(code, "pieces, a state or a printed attribute", hint=hint)
    audience = operands.steady(_PLAYERS, node.audience, frame.names)
    saying = operands.text(node.saying, frame.names)
    seats = audience.code if audience else every(PLAYER, span)
    reveal = typed.Reveal(node, pieces=fact, audience=audience, saying=saying)
    if is_clue:
        fact.learn(code=without_dice(convert(context, code, YES_NO) if node.whether else code))
        clue = _clue(context, fact.code, seats).replaced(span=span, saying=saying and saying.code)
        return reveal.learn(shows="clue", code=[clue])
    assert state
    text = saying.code if saying else _sentence(state, without_dice(code))
    told: list[nodes.Node] = [nodes.Say(span=span, saying=text, audience=seats)]
    if shown := _shown(context, code):
        everyone = Expr(Op.LIST, _PLAYERS, span, (shown, seats))
        told.insert(0, nodes.assign(shown, Expr(Op.UNIQUE, _PLAYERS, span, (everyone,))))
    elif state.is_secret:
        hint = "Announce it with `say`, or copy the count to a state of its own."
        raise fault("cannot-reveal", "A counter of goods cannot be revealed.", code.span, hint)
    if state.holder not in ("", "Player") and not context.is_team(state.holder):
        # The state is on the piece's face, so they get a look at that too.
        piece = convert(context, code.args[0], code.args[0].type.listed)
        look = nodes.Reveal(span=span, pieces=piece, audience=seats, saying=blank(TEXT, span))
        told.insert(0, look)
    return reveal.learn(shows="state", code=told)


def _shown(context: Context, state: Expr) -> Expr | None:
    if (name := model.SHOWN + state.name) not in context.program.variables:
        return None
    return Expr(Op.READ, _PLAYERS, state.span, state.args, name=name)


def _sentence(state: Variable, read: Expr) -> Expr:
    start = f"'s {state.label}" if read.args else f"The {state.label}"
    words = Expr(Op.WORDS, TEXT, read.span, name=f"{start} is ")
    return Expr(Op.TEXT, TEXT, read.span, (*read.args, words, read))


def _clue(context: Context, fact: Expr, seats: Expr) -> nodes.Clue:
    """It rules out each row for which the fact would be otherwise."""
    span, reads = fact.span, (part for part in fact.walk() if part.op is Op.READ)
    faces = {repr(read): read for read in reads if read.name == model.ROW}
    calls = (part for part in fact.walk() if part.op is Op.CALL)
    hands_on = any(arg.type.base == "piece" for call in calls for arg in call.args)
    is_bound = any(part.op is Op.TEMPORARY for face in faces.values() for part in face.walk())
    if len(faces) != 1 or hands_on or is_bound or fact.type.many or fact.type == TEXT:
        message = "A clue is one value that is printed on one piece, or a test of such values."
        hint = "Write, say, `reveal card.suit` or `reveal whether card.rank > 3`."
        raise fault("cannot-reveal", message, span, hint)
    (face,) = faces.values()
    kind, row = face.type.of, context.temporary(face.type, span)

    def supposing(part: Expr) -> Expr:
        is_face = part.op is Op.READ and part.name == model.ROW
        return row if is_face else part.with_args(tuple(map(supposing, part.args)))

    rows = rows_named((each.name for each in context.program.rows_of(kind)), kind, span)
    differs = negation(test(Op.EQUAL, supposing(fact), fact))
    ruled_out = filtered(rows, row, differs)
    if not rows.args:
        raise fault("cannot-reveal", f"There is no {kind} to give a clue to.", span, "Add a table.")
    context.declare(Variable(model.CLUES + kind, NUMBER.listed, span, "internal", kind))
    return nodes.Clue(span=span, piece=face.args[0], rows=ruled_out, audience=seats)
