"""Picture files: found beside the rules, refused if too large, and shrunk to what is needed."""

import sys
from dataclasses import replace
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from warnings import catch_warnings

from rulewright.codegen.looks.model import Image
from rulewright.codegen.looks.picture_heads import head_of
from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.source import Span
from rulewright.dsl.variants.archive import Archive

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")


class Pictures:
    """A picture is known by its path from the rules file that names it."""

    def __init__(self, archive: Archive) -> None:
        self._find = getattr(archive.behind, "picture", None)
        self._found: dict[str, tuple[Path, Span]] = {}
        self._digests: dict[str, str] = {}

    def admit(self, wanted: str, span: Span) -> str:
        """Its name from now on, or nothing if the rules did not come from files."""
        if self._find is None:
            return ""
        try:
            path: Path = self._find(wanted, span.source.name)
        except RulesError as error:
            raise RulesError(replace(d, span=span) for d in error.diagnostics) from None
        name = (Path(span.source.name).parent / wanted).as_posix()
        if name not in self._found:
            _check(path, span)
            self._found[name] = path, span
        return name

    def digest(self, name: str) -> str:
        if name not in self._digests:
            self._digests[name] = sha256(self._found[name][0].read_bytes()).hexdigest()[:24]
        return self._digests[name]

    def image(self, name: str, pixels: int, *, as_pdf: bool = False) -> Image | None:
        """No more than `pixels` along its longer side.

        Typst keeps every JPEG decoded in memory, but not one that comes wrapped `as_pdf`.
        There is no Pillow for an exported site, where a picture stays as it is.
        """
        if name not in self._found:
            return None
        path, span = self._found[name]
        try:
            if _is_drawing(path):
                return Image(path.read_bytes(), "image/svg+xml")
            if sys.platform == "emscripten":
                return Image(whole := path.read_bytes(), head_of(whole)[0])
            from PIL import Image as Pillow
            from PIL import ImageOps

            with Pillow.open(path, formats=_FORMATS) as opened:
                opened.thumbnail((pixels, pixels))
                mode = "RGBA" if opened.has_transparency_data else "RGB"
                upright = ImageOps.exif_transpose(opened).convert(mode)
        except (OSError, ValueError, SyntaxError) as error:
            raise _unreadable(path.name, span, error) from None
        data = BytesIO()
        if mode == "RGBA" and upright.getchannel("A").getextrema() != (255, 255):
            upright.save(data, "PNG", compress_level=3)
            return Image(data.getvalue(), "image/png")
        upright.convert("RGB").save(data, "PDF" if as_pdf else "JPEG", quality=85)
        return Image(data.getvalue(), "application/pdf" if as_pdf else "image/jpeg")


def _is_drawing(path: Path) -> bool:
    return path.suffix.lower() == ".svg"


def _check(path: Path, span: Span) -> None:
    """Only the head of the file is read."""
    hint = "Save a smaller copy: 750 by 1050 pixels fill a poker card."
    if path.stat().st_size > limits.PICTURE_BYTES:
        message = f"{path.name} is larger than {limits.PICTURE_BYTES:,} bytes."
        raise fault("picture-too-large", message, span, hint)
    try:
        if _is_drawing(path):
            from xml.etree import ElementTree

            if not ElementTree.parse(path).getroot().tag.endswith("}svg"):
                raise ValueError(path)
            return
        pixels = _pixels(path)
    except (OSError, ValueError, SyntaxError) as error:
        raise _unreadable(path.name, span, error) from None
    if pixels > limits.PICTURE_PIXELS:
        message = f"{path.name} has more than {limits.PICTURE_PIXELS:,} pixels."
        raise fault("picture-too-large", message, span, hint)


def _pixels(path: Path) -> int:
    if sys.platform == "emscripten":
        _, width, height = head_of(path.read_bytes())
        return width * height
    from PIL import Image as Pillow

    try:
        with catch_warnings(action="ignore"), Pillow.open(path, formats=_FORMATS) as opened:
            return opened.width * opened.height
    except Pillow.DecompressionBombError:
        return limits.PICTURE_PIXELS + 1


def _unreadable(name: str, span: Span, error: Exception) -> RulesError:
    reason = getattr(error, "strerror", None) or "it is damaged, or of another sort"
    hint = "A picture is a PNG, JPEG, WebP, GIF or SVG file."
    return fault("unreadable-picture", f"{name} cannot be read as a picture: {reason}.", span, hint)
