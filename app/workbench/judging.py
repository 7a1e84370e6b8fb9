"""What Judge asks of a worker."""

from pydantic import Field

from rulewright.bots import maker_of
from rulewright.workbench.messages import Json, Message, Refusal
from rulewright.workbench.selection import Selection
from rulewright.workbench.writing import seated
from rulewright.worker_pool import Line


class ComparisonRequest(Message):
    before: Selection
    after: Selection
    games: int = Field(ge=2, le=100_000_000)
    bot: str = "random"
    seed: int | None = None


def compare(asked: ComparisonRequest, line: Line) -> Json:
    """If it is told to stop, the report is of the games so far. One core is left for the tables."""
    from rulewright import simulation
    from rulewright.simulation.workers import cores

    before, after = seated(asked.before), seated(asked.after)
    maker_of(asked.bot, after, python=False)  # a request must never name code to import
    try:
        report = simulation.compare(
            before,
            after,
            asked.games,
            players=asked.after.players,
            bots=asked.bot,
            seed=asked.seed,
            jobs=max(1, cores() - 1),
            progress=lambda done, total: line.report({"done": done, "total": total}),
            training=lambda part: line.report({"learned": part}),
            cancel=line.stop.is_set,
        )
    except (ValueError, simulation.SimulationError) as error:
        raise Refusal(422, str(error)) from None
    played = report.trial.games
    return {
        "status": "cancelled" if report.stopped else "done",
        "done": played,
        "html": report.html() if played else None,
    }
