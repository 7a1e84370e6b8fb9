"""Who is on which side, for one player count."""

from rulewright.dsl import typed
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.lowering.simplify import Simplifier, constant_items


def members_of_teams(simplify: Simplifier) -> dict[str, tuple[int, ...]]:
    """The seats of each team. If there are any teams, every player is in just one."""
    teams, found = list(simplify.program.each(typed.Team)), {}
    for team in teams:
        seats = constant_items(simplify.known(team.members.code, "Who is in a team")) or ()
        found[team.name] = tuple(sorted(set(seats)))
    for seat in range(1, simplify.players + 1) if teams else ():
        own = [team for team in teams if seat in found[team.name]]
        if len(own) != 1:
            where = f"both `{own[0].name}` and `{own[1].name}`" if own else "no team"
            message = f"With {simplify.players} players, p{seat} is in {where}."
            hint = "Put each player in one team. Seats that are not in play are left out."
            raise fault("not-one-team", message, (own or teams)[-1].span, hint)
    return found
