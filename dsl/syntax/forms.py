"""The rules of the grammar that just make a node of their parts."""

from typing import Any, NamedTuple

from rulewright.dsl.syntax import tree


class Form(NamedTuple):
    """`parts` names the field for each part, in the order written. One with `*` takes several.

    Notes among those go to `notes` if it is `*name+notes`. A field's type says how it is read.
    """

    node: type[tree.Node]
    parts: list[str]
    fixed: dict[str, Any]


def _(node: type[tree.Node], parts: str = "", **fixed: Any) -> Form:
    return Form(node, parts.split(), fixed)


FORMS = {
    # Expressions
    "number": _(tree.Number, "value"),
    "name": _(tree.Name, "name"),
    "list_": _(tree.ListOf, "*items"),
    "call": _(tree.Call, "function arguments"),
    "field": _(tree.Field, "subject name"),
    "index": _(tree.Index, "subject position"),
    "binding": _(tree.Given, "name declared value"),
    "unary": _(tree.Unary, "operator operand"),
    "has": _(tree.Has, "subject event"),
    "range": _(tree.Binary, "left right", operator="to"),
    "conditional": _(tree.Conditional, "value condition otherwise"),
    "where": _(tree.Where, "condition"),
    "sorted_by": _(tree.Ranked, "*keys", best_only=False),
    "with_best": _(tree.Ranked, "*keys", best_only=True),
    # Statements
    "assumption": _(tree.Note, "text", assumed=True),
    "step": _(tree.Step, "name label body"),
    "else_if": _(tree.Arm, "condition body"),
    "for_": _(tree.For, "name source body"),
    "repeat": _(tree.Repeat, "times body"),
    "at_once": _(tree.AtOnce, "name source body"),
    "option": _(tree.Option, "name label when body"),
    "let": _(tree.Let, "name type value"),
    "set": _(tree.Set, "target value", operator="="),
    "add": _(tree.Set, "value target", operator="+"),
    "subtract": _(tree.Set, "value target", operator="-"),
    "move": _(tree.Move, "pieces zone position face_down"),
    "shuffle": _(tree.Shuffle, "zone"),
    "reveal": _(tree.Reveal, "pieces audience"),
    "reveal_whether": _(tree.Reveal, "pieces audience", whether=True),
    "pay": _(tree.Pay, "payer goods payee"),
    "gain": _(tree.Pay, "payee goods"),
    "offer": _(tree.Offer, "seller given wanted name among asking"),
    "turn_change": _(tree.TurnChange, "player change"),
    "reversal": _(tree.TurnChange, change="reverse"),
    "do": _(tree.Do, "rule arguments"),
    "say": _(tree.Say, "text audience"),
    "give": _(tree.Give, "value"),
    "cancel": _(tree.Cancel),
    "end": _(tree.End, "what"),
    "put": _(tree.Put, "*pieces owner zone face_down"),
    "answer": _(tree.Answer, "player *replies"),
    "refusal": _(tree.Answer, "player *replies", refused=True),
    "expect": _(tree.Expect, "condition"),
    "dice": _(tree.Dice, "*rolls"),
    # Declarations
    "include": _(tree.Include, "path"),
    "remark": _(tree.Remark, "role text"),
    "setting": _(tree.Setting, "name label type value notes"),
    "override": _(tree.Setting, "name value"),
    "choices": _(tree.Choices, "name *members notes"),
    "choice": _(tree.Declaration, "name label"),
    "variable": _(tree.Member, "role name label type each initial flags notes"),
    "attribute": _(tree.Member, "name label type initial notes", role="attribute"),
    "define": _(tree.Define, "name parameters label value notes"),
    "total": _(tree.Define, "name parameters label *parts+notes"),
    "part": _(tree.Part, "name label value notes"),
    "parameter": _(tree.Parameter, "name type"),
    "plain_grid": _(tree.Grid, "name label kind *size when notes"),
    "plain_hexes": _(tree.Grid, "name label kind *size when notes", shape="hexagons"),
    "plain_board": _(tree.Grid, "shape name label kind *size when notes"),
    "borders": _(tree.Grid, "name label kind shape base notes"),
    "links": _(tree.Grid, "name label kind base notes", shape="links"),
    "layout": _(tree.Layout, "name label kind matching notes"),
    "team": _(tree.Team, "name label *listed notes"),
    "phase": _(tree.Routine, "name label anchor body", role="phase"),
    "rule": _(tree.Routine, "name parameters label gives result_label body", role="rule"),
    "event": _(tree.Routine, "name parameters label gives result_label body", role="event"),
    "trigger": _(tree.Trigger, "name label timing target when body"),
    "reaction": _(
        tree.Reaction, "name label targets responder among answer source into asking when body"
    ),
    "modifier": _(tree.Modifier, "name target parameters value when notes"),
    "restriction": _(tree.Restriction, "role target name if_possible when notes"),
    "priority": _(tree.Priority, "value when"),
    "strategy": _(tree.Strategy, "name label *plans+notes"),
    "automa": _(tree.Automa, "name seats when notes"),
    "measure": _(tree.Measure, "name label value notes"),
    "layer": _(tree.Layer, "things on at toward radius text player"),
    "display": _(tree.Display, "name *lines"),
    "gauge": _(tree.Gauge, "label things per_player value limit when"),
    "highlight": _(tree.Highlight, "things radius label"),
    "interlude": _(tree.Interlude, "routine"),
    "aim": _(tree.Aim, "*notes", name="aim"),
    "limit": _(tree.Limit, "value notes", name="decisions"),
    "requirement": _(tree.Requirement, "condition name notes"),
    "seats": _(tree.Seats, "*names", name="names"),
    # Edits
    "relocation": _(tree.Edit, "category path anchor notes", verb="move"),
    "set_setting": _(tree.Edit, "path new notes", verb="set", category="setting"),
    "preference": _(tree.Preference, "winner loser"),
}
