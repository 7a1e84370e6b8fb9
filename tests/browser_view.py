"""All that the workbench would send a seat's page about a game, with no server between."""

from unittest import mock

from rulewright.workbench.table import game_cache, snapshots
from rulewright.workbench.table.stored_table import StoredTable


def sent_to(game, seat):
    seating = ["you"] * game.players
    table = StoredTable(title="", names=[*game.names], seating=seating, tokens={}, tickets={})
    reader = snapshots.Reader(seat, host=False)
    current = game_cache.CachedGame(game, seating)
    with mock.patch.object(snapshots, "game_at", return_value=current):
        state = snapshots.snapshot(table, reader)
        lines = range(state["log_start"], state["log_start"] + len(state["log"]))
        return {
            "state": state,
            "previews": snapshots.previews(table, reader),
            "moments": [snapshots.moments(table, reader, line) for line in lines[-9::3]],
            "causes": [snapshots.cause(table, reader, line) for line in lines[-3:]],
        }
