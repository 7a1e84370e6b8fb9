"""The files of a house rule, or of a small game, to start from."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from rulewright.api import load
from rulewright.dsl.diagnostics import series
from rulewright.dsl.inflection import spoken
from rulewright.dsl.source import Source
from rulewright.dsl.variants.loading import Request
from rulewright.errors import UsageError
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.words.wording import capitalised
from rulewright.library import DiskLibrary, bundled, bundled_name, read_file
from rulewright.storage import create_all
from rulewright.text import pasteable, shell_word

_GAME_AND_TITLE = re.compile(r'^game \w+( "[^"]*")?')
_TEMPLATES = Path(__file__).with_name("templates")

_Teller = Callable[[str], object]


def start(
    name: str,
    say: _Teller,
    *,
    of: str | None = None,
    like: str | None = None,
    table: str | None = None,
    sheet: str = "",
) -> Path:
    """Write them, and give the main one. It is a house rule `of` a game, a copy of the game that it
    is `like`, a game with the cards of a `table`, or else a small game. `say` hears of any doubts.
    """
    typed = Path(name.removesuffix(".rules")).expanduser()
    word = re.sub(r"[\s-]+", "_", typed.name.strip())
    if not re.fullmatch(r"[^\W\d]\w*", word):
        raise UsageError(f"`{name}` cannot be a name. Use letters, then also digits or `_`.")
    if word in bundled():
        raise UsageError(f"`{word}` is already the name of bundled rules. Choose another.")
    path = typed.with_name(f"{word}.rules")
    title = capitalised(spoken(word))
    if table is not None:
        files = _from_table(Path(table).expanduser(), sheet, path, title, say)
    elif like:
        files = {file: text.encode() for file, text in _copy(like, path, title).items()}
    else:
        sort, facts = ("game", {}) if of is None else ("variant", _starting_points(of, path))
        files = {path: _from_template(sort, path, title, facts).encode()}
    if taken := [file for file in files if file.exists()]:
        raise UsageError(f"{taken[0]} already exists. Choose another name.")
    path, *others = files
    for file in files if like and others else ():
        file.parent.mkdir(exist_ok=True, parents=True)
    create_all(files)
    if table is not None:
        for copy in others:
            say(f"Copied the table to {copy}, as rules read only in their folder. Edit that one.")
    return path


def _from_template(sort: str, path: Path, title: str, facts: Mapping[str, object]) -> str:
    import jinja2

    template = (_TEMPLATES / f"{sort}.rules.jinja").read_text(encoding="utf-8")
    text: str = jinja2.Template(template, trim_blocks=True, keep_trailing_newline=True).render(
        facts, name=path.stem, title=title, file=shell_word(path)
    )
    return text


def _from_table(table: Path, sheet: str, path: Path, title: str, say: _Teller) -> dict[Path, bytes]:
    """The game, and a copy of the table if that lies outside the game's folder."""
    from rulewright.dsl.formatting.formatter import formatted
    from rulewright.starters.kind_from_table import proposal_for, quoted

    if not table.is_file():
        raise UsageError(f"There is no file called `{table}`.")
    source, folder = read_file(table, str(table), sheet, is_table=True), path.resolve().parent
    beside, copies = path.with_name(table.name), {}
    if table.resolve().is_relative_to(folder):
        beside = table
    elif not beside.exists():
        copies[beside] = table.read_bytes()
    elif beside.read_bytes() != table.read_bytes():
        raise UsageError(f"Another {beside} is in the way of a copy. Move or rename one of them.")
    named = quoted(beside.resolve().relative_to(folder).as_posix())
    if chosen := source.name.removeprefix(str(table))[1:-1]:
        named += f" sheet {quoted(chosen)}"
    if source.other_sheets:
        others = series([f"`{other}`" for other in source.other_sheets], "or")
        say(f"The cards are from the sheet `{chosen}`. `--sheet` can name {others} instead.")
    kind = proposal_for(source)
    for doubt in kind.doubts:
        say(doubt)
    text = _from_template("deck", path, title, {"kind": kind, "table": named})
    return {path: formatted(Source(str(path), text)).encode(), **copies}


def _copy(game: str, path: Path, title: str) -> dict[Path, str]:
    """The main file comes first. A game of several files gets a folder of its own."""
    compiled = compiled_game(load(game))
    if game not in bundled() or compiled.ruleset.variants:
        instead = pasteable("new", path.with_suffix(""), "--of", game)
        raise UsageError(f"`--like` copies a bundled game. To build on {game}, try:\n  {instead}")
    header, texts = compiled.ruleset.game.header.span, dict(compiled.archive.texts)
    lines = texts.pop(header.source.name).split("\n")
    opening = f'game {path.stem} "{title}"'
    lines[header.line - 1] = _GAME_AND_TITLE.sub(opening, lines[header.line - 1])
    folder, home = path.with_suffix("") if texts else path.parent, Path(header.source.name).parent
    others = {folder / Path(name).relative_to(home): text for name, text in texts.items()}
    if folder / path.name in others:
        raise UsageError(f"{game} has a file called {path.name}. Choose another name.")
    return {folder / path.name: "\n".join(lines), **others}


def _starting_points(game: str, path: Path) -> dict[str, object]:
    """Real names from the game, so that every suggested edit works as it stands."""
    from rulewright.hooks import sections

    rules = load(game)
    if path.stem in (rules.name, *rules.variants):
        raise UsageError(f"{game} already uses the name `{path.stem}`. Choose another.")
    hooks = [hook for section in sections(rules, None) for hook in section.hooks]
    numbers = [(n, value) for n, value in rules.settings().items() if type(value) is int]
    return {
        "base": _reference(game, path),
        "players": next((count for count in rules.players if count > 1), 1),
        "phase": next(iter(compiled_game(rules).ruleset.declared["phase"])),
        "setting": numbers and dict(zip(("name", "value"), numbers[0], strict=True)),
        "step": next((hook for hook in hooks if hook.sort == "step"), None),
        "decision": next((hook for hook in hooks if hook.sort == "decision"), None),
    }


def _reference(game: str, path: Path) -> str:
    """How the new file names its game. It reads only what is bundled, or in its own folder."""
    found, folder = DiskLibrary().named_file(Request(game)).resolve(), path.resolve().parent
    if name := bundled_name(found):
        return name
    if not found.is_relative_to(folder):
        beside = pasteable("new", found.with_name(path.stem), "--of", game)
        raise UsageError(f"A house rule must lie beside its game's file. Try:\n  {beside}")
    return f'"{found.relative_to(folder).as_posix()}"'
