"""The kit as one document: how to make it, the aid and the score pad, and the pages to cut up."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path

from rulewright.codegen.kit import imposition
from rulewright.codegen.kit.boards import Poster
from rulewright.codegen.kit.contents import AID, PAD, Contents, Item
from rulewright.codegen.kit.imposition import Cut, Imposer
from rulewright.codegen.kit.press import UNFIT, Plates, unfit_warnings
from rulewright.codegen.kit.specs import Spec, identity
from rulewright.codegen.kit.supplies import supplies
from rulewright.codegen.printing import cards, scorepad, summary
from rulewright.codegen.printing.document import Line, Row, Section, Table
from rulewright.codegen.printing.pdf import missing_glyphs, typeset_and_ask
from rulewright.codegen.printing.rendering import filled
from rulewright.dsl import icons, limits
from rulewright.dsl.diagnostics import Diagnostic, fault

_MOST_LISTED = 40
_HOW = {
    "long": "on both sides, flipped on the long edge",
    "short": "on both sides, flipped on the short edge",
    "fold": "on one side. Fold each along its dashed line, glue it, and then cut",
}


def booklet(
    contents: Contents, format_: str, paper: str, templates: Path | None
) -> tuple[bytes, list[Diagnostic]]:
    """Only a PDF has the pages to cut up. The other formats list the pieces."""
    book, plates = contents.book, Plates(contents)
    single, double = _pages(contents, plates, paper) if format_ == "pdf" else ([], [])
    rows = book.writer.program.rows
    is_on_cards = {
        item.piece.face.row for item in contents.items if item.piece and item.piece.lines
    }
    with_reference = any(name in rows and name not in is_on_cards for name in book.abilities)
    credit = icons.CREDIT * (format_ == "pdf" and bool(contents.specs.icons))
    context = {
        "game": book.game(),
        "paper": paper,
        "cover": []
        if contents.order.only and not contents.since
        else list(_cover(contents, credit)),
        "aid": AID in contents.sheets and summary.context(book, with_reference=with_reference),
        "pad": PAD in contents.sheets and scorepad.context(book),
        "cards": [] if format_ == "pdf" else cards.in_words(book, contents.items),
        "low_ink": contents.order.low_ink,
        "two_sided": _HOW[contents.order.backs] if double else "",
    }
    source = filled("kit", format_, context, templates, book.looks)
    if format_ != "pdf":
        return source.encode(errors="replace"), []
    job = {
        "paper": imposition.PAPERS[paper],
        "title": book.rules.title,
        "credit": credit,
        "overlap": imposition.OVERLAP,
        "single": single,
        "double": double,
        "duplex": contents.order.backs != "fold",
    }
    files = plates.files(job, for_pdf=True)
    data, unfit = typeset_and_ask(source, files, UNFIT)
    glyphs = missing_glyphs(source + files["kit.json"].decode())
    return data, [*unfit_warnings(plates.labels(json.loads(unfit))), *glyphs]


def _pages(contents: Contents, plates: Plates, paper: str) -> tuple[list[Spec], list[Spec]]:
    """Those for one side of the paper, and those with backs."""
    order, backs = contents.order, dict[str, int]()
    imposer = Imposer(paper, order.backs, order.bleed)
    cuts, posters = list[Cut](), list(contents.posters)
    for item in contents.items:
        back = item.back if order.backs != "none" else None
        behind = backs.setdefault(identity(back), plates.number(back)) if back else None
        cut = Cut(plates.number(item.front), behind, item.front["w"], item.front["h"], item.group)
        if imposer.fits(cut):
            cuts += [cut] * item.copies
        else:
            posters += [_as_poster(item, side) for side in (item.front, back) if side] * item.copies
    tiles = (tile for poster in posters for tile in _tiles(poster, plates, paper))
    single = list(islice(tiles, limits.BOARD_PAGES + 1))
    if len(single) > limits.BOARD_PAGES:
        message = f"The boards and large pieces would fill over {limits.BOARD_PAGES} pages."
        raise fault("kit-too-large", message, hint="Give their looks a smaller `size`.")
    single += map(asdict, imposer.pages([cut for cut in cuts if cut.back is None]))
    return single, [*map(asdict, imposer.pages([cut for cut in cuts if cut.back is not None]))]


def _as_poster(item: Item, side: Spec) -> Poster:
    mark = {"place": side, "note": "", "box": [0, 0, side["w"], side["h"]]}
    title = item.label + ", its back" * (side is item.back)
    return Poster(title, side["w"], side["h"], marks=[mark])


def _tiles(poster: Poster, plates: Plates, paper: str) -> Iterator[Spec]:
    for window in imposition.windows(poster.width, poster.height, paper):
        marks = list(plates.marks_in(poster.marks, window))
        whole = {"size": (poster.width, poster.height), "ground": poster.ground, "marks": marks}
        yield {"caption": poster.title, "window": window._asdict(), **whole}


def _cover(contents: Contents, credit: str) -> Iterator[Section]:
    counts, sizes = Counter[str](), dict[str, dict[str, None]]()
    for item in contents.items:
        counts[item.group] += item.copies
        sizes.setdefault(item.group, {})[_size(item.front["w"], item.front["h"])] = None
    rows = [Row([group, str(count), ", ".join(sizes[group])]) for group, count in counts.items()]
    rows += [Row([p.title, "1", _size(p.width, p.height)]) for p in contents.posters]
    tables = [Table(["What", "How many", "Size"], rows)] * bool(rows)
    if contents.since:
        lines = [Line("Nothing has to be cut out again.")] * (not rows)
        yield Section("contents", "What is new", lines + _listed(contents.items), tables)
        if contents.spare:
            yield Section("spare", "What to take out", _listed(contents.spare))
        return
    text = "The player aid and the score pad come next."
    if any(item.piece and item.piece.players for item in contents.items):
        text += " A piece that names numbers of players is used only with that many."
    yield Section("contents", "What is in the kit", [Line(text)], tables)
    needs = [Line(text, style="bullet") for text in supplies(contents.book, contents.mats)]
    yield Section("bring", "What to bring", needs)
    if contents.book.setup_phases and (places := contents.book.components.starting_places()):
        yield Section("sorting", "Before the set-up", places)
    if credits := [*contents.book.game().credits, *filter(None, [credit])]:
        yield Section("credits", "Credits", [*map(Line, credits)])


def _listed(items: list[Item]) -> list[Line]:
    named = [f"{item.copies} \u00d7 {item.label}" for item in items]
    more = f"; and {len(named) - _MOST_LISTED} more" * (len(named) > _MOST_LISTED)
    return [Line("; ".join(named[:_MOST_LISTED]) + f"{more}.")] * bool(named)


def _size(width: float, height: float) -> str:
    return f"{round(width, 1):g} \u00d7 {round(height, 1):g} mm"
