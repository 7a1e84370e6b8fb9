"""How `list` lays out the bundled games, and a game's hooks."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from rulewright.catalogue import Listing, catalogue
from rulewright.dsl.diagnostics import counts_in_words
from rulewright.hooks import Hook, Section
from rulewright.interpreter.game import Rules
from rulewright.terminal.screen import Screen, hanging
from rulewright.terminal.streams import say_json
from rulewright.titles import heading

_NAME_COLUMN = 38


def show_catalogue(players: int | None, word: str, *, as_json: bool) -> None:
    every = catalogue()
    wanted = [
        listing
        for listing in every
        if players in (None, *listing.players)
        and word.casefold() in f"{listing.name} {listing.title} {listing.summary}".casefold()
    ]
    if as_json:
        say_json([asdict(listing) for listing in wanted])
        return
    screen, games = Screen(), {listing.game for listing in wanted}
    room = max((len(listing.name) for listing in wanted), default=0) + 2
    for game in (listing for listing in every if listing.name in games):
        table = Table.grid(padding=(0, 2, 0, 0))
        table.add_column(min_width=room, no_wrap=True)
        table.add_row(Text(game.name, "bold"), _described(game, None))
        for variant in (v for v in wanted if v.base and v.game == game.name):
            table.add_row(f"  {variant.name}", _described(variant, game))
        screen.show(table, "")
    if not wanted:
        screen.show("No bundled game or variant fits that.")
    screen.show("Play one with `rulewright play NAME`, and add a variant with `--with NAME`.")
    screen.show("`rulewright list NAME` shows what a house rule of your own can change.")


def show_hooks(rules: Rules, sections: list[Section], word: str, *, as_json: bool) -> None:
    sections = [
        replace(section, hooks=hooks)
        for section in sections
        if (hooks := [h for h in section.hooks if word.casefold() in _searched(h)])
    ]
    if as_json:
        hooks_found = [asdict(hook) for section in sections for hook in section.hooks]
        say_json({"game": rules.name, "players": rules.players, "hooks": hooks_found})
        return
    screen, (title, *notices) = Screen(), heading(rules)
    screen.show(Text(f"{title}, for {counts_in_words(rules.players)} players", "bold"), *notices)
    for section in sections:
        screen.show("", Text(section.title, "bold"))
        screen.show(*(Text(f"  e.g. {edit}", "dim") for edit in section.usage.split(" · ")))
        screen.show(*_lines(section.hooks))
    if not sections:
        screen.show(f"Nothing here has `{word}` in it.")


def _lines(hooks: list[Hook]) -> Iterator[RenderableType]:
    """A name is there to be copied, so one too long for its column gets a line of its own."""
    mixed = len({hook.sort for hook in hooks}) > 1
    names = [
        Text.assemble("    " if h.inside else "  ", (f"{h.sort} " * mixed, "dim"), (h.name, "cyan"))
        for h in hooks
    ]
    room = min(_NAME_COLUMN, max(name.cell_len for name in names)) + 2
    for name, hook in zip(names, hooks, strict=True):
        detail = Text(" ").join(_details(hook))
        if name.cell_len > room - 2:
            yield from (name, Padding(detail, (0, 0, 0, room))) if detail else [name]
        else:
            name.pad_right(room - 1 - name.cell_len)
            yield hanging((name, detail), widest=room)


def _described(listing: Listing, game: Listing | None) -> Text:
    text = Text(listing.title, "" if game else "bold")
    if not game or listing.players != game.players:
        text.append(f", {counts_in_words(listing.players)} players")
    if game and listing.base != game.name:
        text.append(f", over {listing.base}")
    for notice in listing.notices:
        text.append(f"\n{notice}", "italic")
    return text


def _searched(hook: Hook) -> str:
    return f"{hook.sort} {hook.name} {hook.detail}".casefold()


def _details(hook: Hook) -> Iterator[Text]:
    """A name in scope is shown with its type, unless it says that itself: `card`, `player`."""
    types = {name: (hook.scope or {})[name] for name in hook.brings}
    if names := ", ".join(
        n if n == type_.lower() else f"{n}: {type_}" for n, type_ in types.items()
    ):
        yield Text(f"{'also' if hook.sort == 'step' else 'sees'} {names}")
    if hook.detail:
        yield Text(hook.detail)
    if hook.variant:
        yield Text(f"[{hook.variant}]", "dim")
