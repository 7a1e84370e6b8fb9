"""Checking the statements that change or announce something."""

from rulewright.dsl.checking.components import box_of
from rulewright.dsl.checking.context import Context, already_reported
from rulewright.dsl.checking.conversions import as_pieces, convert
from rulewright.dsl.checking.expressions import Expressions, without_dice
from rulewright.dsl.checking.frame import Frame
from rulewright.dsl.checking.operators import combine, is_box
from rulewright.dsl.checking.program import Body
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr, Op, blank
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, Type
from rulewright.dsl.syntax import tree


def assign(target: Expr, value: Expr) -> nodes.Assign:
    return nodes.Assign(span=value.span, target=target, value=value)


class Effects:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self.context = context
        self.expressions = expressions
        self.program = context.program
        self.signatures: dict[str, tree.Routine] = {}
        self.turned_down: set[str] = set()  # kinds that some `move` puts face down

    def let(self, node: tree.Let, frame: Frame) -> Body:
        declared = self.context.type_named(node.type) if node.type else None
        if not declared and (filled := frame.inherited.get(node.name.name)) and filled.value:
            declared = filled.value.type
        try:
            before, value = self._right_side(node.value, frame, declared)
            value = convert(self.context, value, declared or value.type)
        finally:
            frame.reserve(node.name)
        if isinstance(state := self.context.globals.get(name := node.name.name), tree.Member):
            message = f"This makes a new `{name}`, and leaves the {state.role} `{name}` unchanged."
            hint = f"To change it, write `set {name} = ...`. Otherwise pick another name."
            if self.context.ruleset.knows(node.span.variant, state.span.variant):
                self.context.warn("hidden-state", message, node.name.span, hint)
        traceable = frame.is_traceable(value)
        target = frame.bind(node.name, declared or value.type, settable=True, traceable=traceable)
        if node.type and node.type.capacity:
            capacity = self.expressions.typed(node.type.capacity, frame.names, NUMBER)
            self.program.capacities[target.name] = capacity
        return [*before, nodes.Assign(span=node.span, target=target, value=value)]

    def set(self, node: tree.Set, frame: Frame) -> Body:
        target = self._settable(node, frame)
        before, value = self._right_side(node.value, frame, target.type)
        if node.operator != "=":
            if not (target.type.many or target.type == NUMBER):
                message = f"`{target.span.text}` is {target.type}, not a number or a list."
                raise fault("cannot-add", message, node.span, "Write `set ... = ...`.")
            value = combine(self.context, node.operator, target, value)
        value = convert(self.context, value, target.type)
        span, saying = node.span, self.expressions.text(node.saying, frame.names)
        if self.program.variables[target.name].role == "zone":
            traceable = frame.is_traceable(value)
            order = nodes.Reorder(span=span, zone=target, order=value, traceable=traceable)
            return [*before, order.replaced(saying=saying)]
        if target.name != model.OWNER:
            return [*before, nodes.Assign(span=span, target=target, value=value, saying=saying)]
        piece = frame.slot("piece", target.args[0].type, span)
        owner = target.with_args((piece,))
        change = nodes.Assign(span=span, target=owner, value=value, saying=saying)
        return [*before, assign(piece, target.args[0]), change, *self._show_new_owner(owner)]

    def move(self, node: tree.Move, frame: Frame) -> Body:
        names = frame.names
        pieces = as_pieces(self.context, self.expressions.value(node.pieces, names))
        if any(grid.kind.name == pieces.type.of for grid in self.context.ruleset.each(tree.Grid)):
            raise fault("grid-is-fixed", "The squares of a grid cannot move.", node.pieces.span)
        if node.face_down and not frame.in_example:
            self.turned_down.add(pieces.type.of)
        move = nodes.Move(
            span=node.span,
            pieces=pieces,
            zone=self.destination(node.zone, pieces.type, frame),
            position=node.position and self.expressions.typed(node.position, names, NUMBER),
            face_down=node.face_down,
            traceable=frame.is_traceable(pieces),
            saying=self.expressions.text(node.saying, names),
        )
        return [move]

    def shuffle(self, node: tree.Shuffle, frame: Frame) -> Body:
        saying = self.expressions.text(node.saying, frame.names)
        return [nodes.Shuffle(span=node.span, zone=self._zone(node.zone, frame), saying=saying)]

    def reveal(self, node: tree.Reveal, frame: Frame) -> Body:
        pieces = as_pieces(self.context, self.expressions.value(node.pieces, frame.names))
        audience = node.audience and self.expressions.typed(
            node.audience, frame.names, PLAYER.listed
        )
        saying = self.expressions.text(node.saying, frame.names)
        return [nodes.Reveal(span=node.span, pieces=pieces, audience=audience, saying=saying)]

    def say(self, node: tree.Say, frame: Frame) -> Body:
        audience = node.audience and self.expressions.typed(
            node.audience, frame.names, PLAYER.listed
        )
        saying = self.expressions.text(node.text, frame.names)
        audience = audience and without_dice(audience)
        return [nodes.Say(span=node.span, saying=saying, audience=audience)]

    def do(self, node: tree.Do, frame: Frame) -> Body:
        name = node.rule.name
        if name == "nothing" and name not in self.signatures:
            return []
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
        self.program.meanings[id(node.rule)] = declaration
        wanted = [parameter.type for parameter in self.program.routines[name].parameters]
        check = self.expressions.definitions.arguments
        arguments = check(declaration, wanted, node.arguments, node.span, frame.names)
        frame.routine.calls.add(name)
        return [nodes.Call(span=node.span, callee=name, arguments=arguments)]

    def destination(self, node: tree.Expression, pieces: Type, frame: Frame) -> Expr:
        if is_box(self.context, node, frame.names):
            return Expr(Op.READ, pieces.listed, node.span, name=box_of(pieces.of))
        zone = self._zone(node, frame)
        if zone.type.of != pieces.of:
            message = f"`{node.span.text}` holds {zone.type.of} pieces, not {pieces.of}."
            raise fault("wrong-zone", message, node.span)
        return zone

    def _zone(self, node: tree.Expression, frame: Frame) -> Expr:
        zone = self.expressions.value(node, frame.names)
        if zone.op is not Op.READ or self.program.variables[zone.name].role != "zone":
            variables, holder = self.program.variables.values(), zone.type.of or "Player"
            own = [v.short_name for v in variables if (v.role, v.holder) == ("zone", holder)]
            fits = own and not zone.type.many and zone.type.base in ("piece", "player")
            hint = f"Name one of its zones, such as `{node.span.text}.{own[0]}`." if fits else ""
            raise fault("not-a-zone", f"`{node.span.text}` is not a zone.", node.span, hint)
        if zone.name in self.context.declared["grid"]:
            raise fault("grid-is-fixed", "The squares of a grid cannot move.", node.span)
        return without_dice(zone)

    def _right_side(
        self, node: tree.Expression | tree.Do, frame: Frame, hint: Type | None
    ) -> tuple[Body, Expr]:
        if not isinstance(node, tree.Do):
            return [], self.expressions.value(node, frame.names, hint)
        call = self.do(node, frame)
        result = call and self.program.routines[node.rule.name].result
        if not result:
            message = f"`{node.rule.name}` gives no result."
            raise fault("gives-nothing", message, node.span, "Declare it with `gives` and a type.")
        return call, Expr(Op.READ, result.type, node.span, name=result.name)

    def _settable(self, node: tree.Set, frame: Frame) -> Expr:
        target = without_dice(self.expressions.value(node.target, frame.names))
        word = node.target.name if isinstance(node.target, tree.Name) else ""
        if local := frame.names.get(word):
            if not local.settable:
                raise _fixed(target, "Only a name made with `let` can. Copy it to one.")
            block = next(block for block in frame.names.maps if word in block)
            block[word] = local._replace(traceable=False)
            return target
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
        return target

    def _show_new_owner(self, owner: Expr) -> Body:
        piece, span = owner.args[0], owner.span
        return [
            nodes.Reveal(
                span=span,
                pieces=Expr(Op.READ, zone.type, span, (piece,), name=zone.name),
                audience=convert(self.context, owner, PLAYER.listed),
                saying=blank(TEXT, span),
            )
            for zone in self.program.variables.values()
            if (zone.role, zone.holder, zone.visibility) == ("zone", piece.type.of, "owner")
        ]


def _fixed(target: Expr, hint: str) -> RulesError:
    return fault("cannot-change", f"`{target.span.text}` cannot change.", target.span, hint)
