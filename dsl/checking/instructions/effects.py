"""Checking the statements that change or announce something."""

from rulewright.dsl import typed
from rulewright.dsl.builtins import tiles
from rulewright.dsl.checking import audiences, goods
from rulewright.dsl.checking.components.rows import box_of
from rulewright.dsl.checking.context import Context, already_reported
from rulewright.dsl.checking.formulas.expressions import Expressions
from rulewright.dsl.checking.formulas.operands import code_of, without_dice
from rulewright.dsl.checking.formulas.operators import combine
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.conversions import as_pieces, convert
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, blank
from rulewright.dsl.graph.nodes import assign
from rulewright.dsl.graph.types import NUMBER, PLAYER, SPOT, TEXT, Type
from rulewright.dsl.syntax import tree


class Effects:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self.context = context
        self.expressions = expressions
        self.program = context.program
        self.signatures = context.signatures
        self.turned_down: set[str] = set()  # kinds that some `move` puts face down

    def let(self, node: tree.Let, frame: Frame) -> typed.Let:
        declared = self.context.type_named(node.type) if node.type else None
        if not declared and (filled := frame.inherited.get(node.name.name)) and filled.value:
            declared = filled.value.type
        try:
            right, code, value = self._right_side(node.value, frame, declared)
            value = convert(self.context, value, declared or value.type)
        finally:
            frame.reserve(node.name)
        if isinstance(state := self.context.globals.get(name := node.name.name), tree.Member):
            message = f"This makes a new `{name}`, and leaves the {state.role} `{name}` unchanged."
            hint = f"To change it, write `set {name} = ...`. Otherwise pick another name."
            if self.context.ruleset.knows(node.span.variant, state.span.variant):
                self.context.warn("hidden-state", message, node.name.span, hint)
        traceable = frame.is_traceable(value)
        local = frame.bind(node.name, declared or value.type, settable=True, traceable=traceable)
        if node.type and node.type.capacity:
            capacity = self.expressions.needing(NUMBER, node.type.capacity, frame.names)
            self.program.capacities[local.code.name] = capacity.code
        code.append(nodes.Assign(span=node.span, target=local.code, value=value))
        made = self.expressions.binder(node.name, local, frame.names)
        return typed.Let(node, name=made, value=right, code=code)

    def set(self, node: tree.Set, frame: Frame) -> typed.Set:
        left = self._settable(node, frame)
        target = left.code
        right, code, value = self._right_side(node.value, frame, target.type)
        if node.operator != "=":
            if not (target.type.many or target.type == NUMBER):
                message = f"`{target.span.text}` is {target.type}, not a number or a list."
                raise fault("cannot-add", message, node.span, "Write `set ... = ...`.")
            value = combine(self.context, node.operator, target, value)
        value = convert(self.context, value, target.type)
        span, saying = node.span, self.expressions.text(node.saying, frame.names)
        change = nodes.Assign(span=span, target=target, value=value, saying=code_of(saying))
        if isinstance(left, typed.Index) and target.op is not Op.READ:
            store = goods.named(left.subject)
            assert store
            code += goods.set_one(store, left.position.code, change, frame)
        elif self.program.variables[target.name].role == "zone":
            traceable = frame.is_traceable(value)
            order = nodes.Reorder(span=span, zone=target, order=value, traceable=traceable)
            code.append(order.replaced(saying=change.saying))
        elif target.name == model.OWNER:
            self.program.changes_owners = True
            piece = frame.slot("piece", target.args[0].type, span)
            owner = target.with_args((piece,))
            code += [assign(piece, target.args[0]), change.replaced(target=owner)]
            code += self._show_new_owner(owner)
        else:
            code += [*audiences.hide_again(self.context, target), change]
        return typed.Set(node, target=left, value=right, saying=saying, code=code)

    def move(self, node: tree.Move, frame: Frame) -> typed.Move:
        pieces = self._pieces(node.pieces, frame)
        if self.context.is_square(pieces.type.of):
            raise fault("grid-is-fixed", "The squares of a grid cannot move.", node.pieces.span)
        if self.context.is_team(pieces.type.of):
            raise _teams_are_fixed(node.pieces)
        if node.face_down and not frame.in_example:
            self.turned_down.add(pieces.type.of)
        zone = self.destination(node.zone, pieces.code.type, frame)
        laying = zone.code.name in self.context.declared["layout"]
        wanted = SPOT if laying else NUMBER
        at = node.position and self.expressions.needing(wanted, node.position, frame.names)
        saying = self.expressions.text(node.saying, frame.names)
        move = nodes.Move(
            span=node.span,
            pieces=pieces.code,
            zone=zone.code,
            position=code_of(at),
            face_down=node.face_down,
            traceable=frame.is_traceable(pieces.code),
            saying=code_of(saying),
        )
        code = _laying(move, pieces, frame) if laying else [move]
        return typed.Move(node, pieces=pieces, zone=zone, position=at, saying=saying, code=code)

    def shuffle(self, node: tree.Shuffle, frame: Frame) -> typed.Shuffle:
        saying, zone = self.expressions.text(node.saying, frame.names), self._zone(node.zone, frame)
        shuffle = nodes.Shuffle(span=node.span, zone=zone.code, saying=code_of(saying))
        return typed.Shuffle(node, zone=zone, saying=saying, code=[shuffle])

    def reveal(self, node: tree.Reveal, frame: Frame) -> typed.Reveal:
        pieces, names = self.expressions.value(node.pieces, frame.names), frame.names
        if fact := audiences.reveal_fact(self.expressions, node, pieces, frame):
            return fact
        pieces.learn(code=as_pieces(self.context, pieces.code))
        audience = node.audience and self.expressions.needing(PLAYER.listed, node.audience, names)
        saying = self.expressions.text(node.saying, names)
        reveal = nodes.Reveal(
            span=node.span, pieces=pieces.code, audience=code_of(audience), saying=code_of(saying)
        )
        return typed.Reveal(node, pieces=pieces, audience=audience, saying=saying, code=[reveal])

    def say(self, node: tree.Say, frame: Frame) -> typed.Say:
        audience = self.expressions.steady(PLAYER.listed, node.audience, frame.names)
        text = self.expressions.text(node.text, frame.names)
        say = nodes.Say(span=node.span, saying=code_of(text), audience=code_of(audience))
        return typed.Say(node, text=text, audience=audience, code=[say])

    def do(self, node: tree.Do, frame: Frame) -> typed.Do:
        name = node.rule.name
        if name == "nothing" and name not in self.signatures:
            return typed.Do(node, routine=None, code=[])
        declaration = self.signatures.get(name)
        if declaration is None:
            if name in self.context.declared["define"]:
                message = f"`{name}` is a define: it has a value, and does nothing."
                raise fault("define-as-rule", message, node.rule.span)
            raise self.context.unknown("rule", node.rule, self.signatures)
        if name not in self.program.routines:
            raise already_reported()
        if declaration.role == "phase" and not frame.in_example:
            hint = "Move what you need into a `rule`, and `do` that from both places."
            raise fault("phase-called", f"`{name}` is a phase, and runs once.", node.span, hint)
        routine = self.program.routines[name]
        arguments = self.expressions.definitions.arguments(routine, node, frame.names)
        frame.calls.add(name)
        call = nodes.Call(span=node.span, callee=name, arguments=tuple(a.code for a in arguments))
        return typed.Do(node, routine=routine, arguments=arguments, code=[call])

    def destination(self, node: tree.Expression, pieces: Type, frame: Frame) -> typed.Expression:
        if box := self.expressions.box(node, frame.names):
            return box.learn(code=Expr(Op.READ, pieces.listed, node.span, name=box_of(pieces.of)))
        zone = self._zone(node, frame)
        if zone.type.of != pieces.of:
            message = f"`{node.span.text}` holds {zone.type.of} pieces, not {pieces.of}."
            raise fault("wrong-zone", message, node.span)
        return zone

    def _pieces(self, node: tree.Expression, frame: Frame) -> typed.Expression:
        pieces = self.expressions.value(node, frame.names)
        return pieces.learn(code=as_pieces(self.context, pieces.code))

    def _zone(self, node: tree.Expression, frame: Frame) -> typed.Expression:
        found = self.expressions.value(node, frame.names)
        zone = found.code
        if zone.op is not Op.READ or self.program.variables[zone.name].role != "zone":
            variables, holder = self.program.variables.values(), zone.type.of or "Player"
            own = [v.short_name for v in variables if (v.role, v.holder) == ("zone", holder)]
            fits = own and not zone.type.many and zone.type.base in ("piece", "player")
            hint = f"Name one of its zones, such as `{node.span.text}.{own[0]}`." if fits else ""
            raise fault("not-a-zone", f"`{node.span.text}` is not a zone.", node.span, hint)
        if zone.name in self.context.declared["grid"]:
            raise fault("grid-is-fixed", "The squares of a grid cannot move.", node.span)
        if zone.name == model.TEAMS and self.context.is_team(zone.type.of):
            raise _teams_are_fixed(node)
        return found.learn(code=without_dice(zone))

    def _right_side(
        self, node: tree.Expression | tree.Do, frame: Frame, hint: Type | None
    ) -> tuple[typed.Expression | typed.Do, list[nodes.Node], Expr]:
        """With what must run first, and then the value."""
        if not isinstance(node, tree.Do):
            value = self.expressions.value(node, frame.names, hint)
            return value, [], value.code
        call = self.do(node, frame).learn(scope=frame.names.scope)
        if not (result := call.routine and call.routine.result):
            message = f"`{node.rule.name}` gives no result."
            raise fault("gives-nothing", message, node.span, "Declare it with `gives` and a type.")
        return call, [*call.code], result.with_span(node.span)

    def _settable(self, node: tree.Set, frame: Frame) -> typed.Expression:
        found = self.expressions.value(node.target, frame.names)
        target = without_dice(found.code)
        word = node.target.name if isinstance(node.target, tree.Name) else ""
        if local := frame.names.get(word):
            if not local.settable:
                raise _fixed(target, "Only a name made with `let` can. Copy it to one.")
            block = next(block for block in frame.names.blocks() if word in block)
            block[word] = local._replace(traceable=False)
            return found
        if isinstance(found, typed.Index) and goods.named(found.subject):
            return found
        if goods.named(found):
            raise _fixed(target, "Goods change by `pays` and `gains`, or one counter at a time.")
        if target.op is Op.PRINTED:
            raise _fixed(target, "It is printed on the piece. Declare it as a `state` instead.")
        if target.op is Op.SETTING:
            raise _fixed(target, "A setting is fixed before play. A `state` can change.")
        role = self.program.variables[target.name].role if target.op is Op.READ else ""
        if role == "zone" and node.operator != "=":
            raise fault("zone-arithmetic", "Pieces enter and leave a zone by `move`.", node.span)
        if role == "zone":
            return self._zone(node.target, frame)
        if role != "state":
            raise _fixed(target, "Only a `state` or a `let` can.")
        return found

    def _show_new_owner(self, owner: Expr) -> list[nodes.Reveal]:
        piece, span = owner.args[0], owner.span
        return [
            nodes.Reveal(
                span=span,
                pieces=Expr(Op.READ, zone.type, span, (piece,), name=zone.name),
                audience=audiences.onlookers(zone.visibility, owner, self.context),
                saying=blank(TEXT, span),
            )
            for zone in self.program.variables.values()
            if (zone.role, zone.holder) == ("zone", piece.type.of)
            and zone.visibility not in ("public", "hidden")
        ]


def _fixed(target: Expr, hint: str) -> RulesError:
    return fault("cannot-change", f"`{target.span.text}` cannot change.", target.span, hint)


def _teams_are_fixed(node: tree.Expression) -> RulesError:
    hint = "To change sides, `replace team` in a variant."
    return fault("cannot-change", "The teams are fixed before play.", node.span, hint)


def _laying(move: nodes.Move, written: typed.Expression, frame: Frame) -> list[nodes.Node]:
    """A move to a layout. The tile and its spot are both worked out before anything changes."""
    span, tiling = move.span, frame.context.tiling_of(move.zone.type.of)
    if not (tiling and move.position) or written.type.many:
        hint = f"Write `move tile to {move.zone.name} at spot`, with a spot from `fits(tile)`."
        raise fault("no-spot", "A layout takes one tile at a time, at a spot.", span, hint)
    tile, spot = frame.slot("tile", move.pieces.type.element, span), frame.slot("spot", SPOT, span)
    lies_at = Expr(Op.READ, SPOT, span, (tile,), name=tiling.spot)
    return [
        assign(tile, Expr(Op.ONLY, tile.type, move.pieces.span, (move.pieces,))),
        assign(spot, move.position),
        assign(lies_at, tiles.vacant(frame.context, tiling, tile, spot.with_span(span))),
        move.replaced(pieces=convert(frame.context, tile, tile.type.listed), position=None),
    ]
