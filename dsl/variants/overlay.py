"""Laying variants over a game, in order, and refusing edits that conflict."""

from collections.abc import Iterator, Mapping

from rulewright.dsl import displays, looks
from rulewright.dsl.diagnostics import RulesError, fault, series
from rulewright.dsl.source import Source
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.builder import as_edit
from rulewright.dsl.syntax.parser import parse_value
from rulewright.dsl.syntax.tables import crossed
from rulewright.dsl.variants.conflicts import Claimant, Impact, Share, conflict, share_of
from rulewright.dsl.variants.editor import Editor
from rulewright.dsl.variants.loading import Unit
from rulewright.dsl.variants.ruleset import Ruleset
from rulewright.dsl.variants.subkinds import merge_subkinds

_REWRITES = ("set", "replace", "change")


def overlay(units: list[Unit], settings: Mapping[str, str]) -> Ruleset:
    """Merge the game (the first unit), its variants, and last the user's own `settings`.

    An edit that cannot be made is left out, and noted in the ruleset's `problems`.
    """
    edits = {unit: list(_edits(unit, units)) for unit in units}
    overruled: set[Share] = set()
    while True:
        # An edit that loses to a later, preferred one may already be in: start again without it.
        attempt = _Attempt(edits, units, overruled)
        if attempt.run():
            break
    for name, text in settings.items():
        span = Source(f"setting {name}", text).span(length=len(text))
        attempt.apply(tree.Edit(span, "set", "setting", name, parse_value(text, span)))
    merge_subkinds(attempt.ruleset)
    items = [item for unit in units for item in unit.items]
    attempt.ruleset.looks = looks.merged(items, attempt.ruleset.warnings)
    attempt.ruleset.displays = displays.merged(items, attempt.ruleset.warnings)
    return attempt.ruleset


def _edits(unit: Unit, units: list[Unit]) -> Iterator[tree.Edit]:
    """A unit as edits of one thing each. A bare declaration is an `add`."""
    for item in unit.items:
        if looks.is_about_looks(item) or displays.is_about_displays(item):
            continue
        if isinstance(item, tree.Declaration):
            item = as_edit(item.span, "add", item)
        elif not isinstance(item, tree.Edit):
            continue
        elif unit.header.base is None and item.verb != "add":
            hint = "Change the game's own text, or put this line in a variant."
            message = f"`{item.verb}` at the start of a line is for variants."
            raise fault("edit-in-game", message, item.span, hint)
        if isinstance(item.new, tree.Pieces):
            rows = crossed(item.new.rows, _spelled_out(item.new.across, units))
            yield from (item.replaced(span=row.span, path=row.name, new=row) for row in rows)
        elif isinstance(item.new, tree.Kind):
            if item.verb == "replace" and item.new.members:
                hint = "Write `add to kind`, or replace one zone, state or attribute."
                raise fault("replace-kind", "A kind changes one member at a time.", item.span, hint)
            if item.path != "Player" or unit.header.base is None or item.verb != "add":
                yield item.replaced(new=item.new.replaced(members=()))
            yield from (as_edit(member.span, "add", member) for member in item.new.members)
        else:
            yield item


def _spelled_out(across: tuple[tree.Cell, ...], units: list[Unit]) -> list[tree.Cell]:
    """`for each suit in Suit` goes through that set of choices, as the variants leave it."""
    cells = []
    for cell in across:
        members: dict[str, None] = {}
        for item in (item for unit in units for item in unit.items):
            verb, new = (item.verb, item.new) if isinstance(item, tree.Edit) else ("add", item)
            if isinstance(new, tree.Choices) and new.name == cell.text:
                fresh = dict.fromkeys(member.name for member in new.members)
                members = members | fresh if verb == "add" else fresh
            elif isinstance(item, tree.Edit) and (verb, item.category) == ("remove", "choice"):
                members.pop(item.path.removeprefix(f"{cell.text}."), None)
        cells += [cell.replaced(text=name) for name in members] or [cell]
    return cells


class _Attempt:
    def __init__(
        self, edits: Mapping[Unit, list[tree.Edit]], units: list[Unit], overruled: set[Share]
    ) -> None:
        self.ruleset = Ruleset(units[0], units[1:], units[0].header.players)
        self.editor = Editor(self.ruleset)
        self.claimant = Claimant(self.ruleset)
        self.edits = edits
        self.overruled = overruled
        self.problems = self.ruleset.problems
        self.impacts: list[Impact] = []

    def run(self) -> bool:
        """Apply all the edits, or return false on finding another that is overruled."""
        self._read_preferences()
        self._settle_player_counts()
        for edit in self.edits[self.ruleset.game]:
            self.apply(edit, record=False)
        standing = (self._standing(e) for unit in self.ruleset.variants for e in self.edits[unit])
        return all(self._contest(edit) for edit in standing if edit)

    def apply(self, edit: tree.Edit, *, record: bool = True) -> None:
        try:
            self.editor.apply(edit, record=record)
        except RulesError as error:
            self.problems += error.diagnostics

    def _standing(self, edit: tree.Edit) -> tree.Edit | None:
        """What is left of an edit without the shares that are overruled."""
        if edit.verb == "change" and isinstance(row := edit.new, tree.Row) and row.cells:
            cells = tuple(c for c in row.cells if share_of(edit, c.column) not in self.overruled)
            return edit.replaced(new=row.replaced(cells=cells)) if cells else None
        return None if share_of(edit) in self.overruled else edit

    def _contest(self, edit: tree.Edit) -> bool:
        if edit.category == "example":
            self._edit_example(edit)
            return True
        impacts = list(self.claimant.impacts(edit))
        repeated = False
        for impact, earlier in self._rivals(impacts):
            if not impact.clashes_with(earlier):
                same = impact.key == earlier.key == impacts[0].key and impact.effect != "needs"
                repeated |= same and edit == earlier.edit
            elif loser := self._loser(earlier, impact):
                self.overruled.add(share_of(loser.edit, loser.column))
                return False
            else:
                self.problems += conflict(earlier, impact).diagnostics
                return True
        self.impacts += impacts
        if not repeated:
            self.apply(edit)
        return True

    def _loser(self, earlier: Impact, later: Impact) -> Impact | None:
        for one, other in ((earlier, later), (later, earlier)):
            if self.ruleset.outranks(other.variant, one.variant):
                return one
        return next((impact for impact in (earlier, later) if self._is_superseded(impact)), None)

    def _is_superseded(self, impact: Impact) -> bool:
        """Whether a variant built on this one writes the same thing afresh, as a bundle may."""
        above = [u for u in self.ruleset.variants if impact.variant in u.beneath]
        return impact.edit.verb in _REWRITES and any(
            rewrite.key == impact.key and rewrite.effect == "writes"
            for unit in above
            for edit in filter(None, map(self._standing, self.edits[unit]))
            if edit.verb in _REWRITES
            for rewrite in self.claimant.impacts(edit)
        )

    def _edit_example(self, edit: tree.Edit) -> None:
        """Examples are no part of play, so their edits never conflict: the later one stands."""
        old = self.ruleset.declared["example"].get(edit.path)
        if edit.verb == "add" and old and old.span.variant not in (None, edit.span.variant):
            edit = edit.replaced(verb="replace")
        elif edit.verb != "add" and not old and edit.path in self.ruleset.removed:
            if edit.verb == "remove":
                return
            edit = edit.replaced(verb="add")
        if edit.new != old or not old:
            self.apply(edit)

    def _rivals(self, impacts: list[Impact]) -> Iterator[tuple[Impact, Impact]]:
        for impact in impacts:
            for earlier in self.impacts:
                if earlier.key[:2] != impact.key[:2] or earlier.variant == impact.variant:
                    continue
                if not self.ruleset.builds_on(impact.variant, earlier.variant):
                    yield impact, earlier

    def _read_preferences(self) -> None:
        """Rank carries over: what beats a variant beats all which that one beats or builds on."""
        outranked = self.ruleset.outranked
        for unit in self.ruleset.variants:
            outranked[unit.name] |= unit.beneath
        for item in (item for unit in self.ruleset.units for item in unit.items):
            if isinstance(item, tree.Preference):
                winner, loser = item.winner.name, item.loser.name
                if winner == loser or winner in outranked[loser]:
                    message = f"`{winner}` and `{loser}` are each preferred over the other."
                    raise fault("preference-cycle", message, item.span)
                beaten = {loser, *outranked[loser]}
                for above in [winner, *(name for name in outranked if winner in outranked[name])]:
                    outranked[above] |= beaten

    def _settle_player_counts(self) -> None:
        """A variant's counts replace those it builds on. Side by side, variants must agree."""
        ruleset = self.ruleset
        if not ruleset.players:
            hint = "End this line with, say, `for 2 to 4 players`."
            message = "The game does not say how many can play."
            raise fault("no-player-counts", message, ruleset.game.header.span, hint)
        stating = [unit for unit in ruleset.variants if unit.header.players]
        deciding = [
            u for u in stating if not any(ruleset.outranks(v.name, u.name) for v in stating)
        ]
        if not deciding:
            return
        shared = set.intersection(*(set(unit.header.players) for unit in deciding))
        if not shared:
            names = series([f"`{unit.name}`" for unit in deciding])
            others = [(f"`{unit.name}` says", unit.header.span) for unit in deciding[:-1]]
            message = f"{names} conflict: no number of players suits them all."
            raise fault("conflict", message, deciding[-1].header.span, "", others)
        ruleset.players = tuple(sorted(shared))
