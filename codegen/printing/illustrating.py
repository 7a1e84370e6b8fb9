"""Icons in a sheet's text: where `{braces}` ask for one, and beside the words that have one."""

import re
from collections.abc import Callable
from functools import cached_property

from rulewright.codegen import escaping
from rulewright.codegen.looks import colours
from rulewright.codegen.looks.catalogue import Looks
from rulewright.codegen.looks.model import Sign
from rulewright.dsl import icons

_FIRST_WORD = re.compile(r" ([^\W\d]+)")
_LINE_BREAKS = {"md": "<br>", "html": "<br>", "pdf": "#linebreak();"}


class Illustrator:
    """It escapes all that it is given. Markdown has no icons, and gets their words."""

    def __init__(self, looks: Looks, format_: str, escape: Callable[[str], str]) -> None:
        self.looks, self._format, self._escape_line = looks, format_, escape
        self.is_beside_words = False
        self._has_drawn = False

    def _escape(self, text: str) -> str:
        """A spreadsheet's cell keeps its line breaks."""
        return _LINE_BREAKS[self._format].join(map(self._escape_line, text.split("\n")))

    def text(self, text: str) -> str:
        if "{" not in text or self._format == "md":
            return self._escape(self.looks.plain(text) if "{" in text else text)
        runs = self.looks.runs(text)
        if not any(isinstance(run, Sign) and run.icon for run in runs):
            return self._escape(self.looks.plain(text))
        return "".join(
            self._escape(r) if isinstance(r, str) else self._icon(r, r.word) for r in runs
        )

    def signed(self, text: str, is_counted: bool) -> str:
        """With an icon before it if it is a name that has one, or starts with what is counted."""
        counted = _FIRST_WORD.match(text) if is_counted else None
        name = counted[1] if counted else text.removesuffix(".")
        sign = self._signs.get(name.lower()) if self.is_beside_words else None
        if not sign or self._format == "md":
            return self.text(text)
        space = self._escape(" ") * bool(counted)
        return space + self._icon(sign, "") + self.text(text.lstrip(" "))

    def credited(self, sheet: str) -> str:
        """Whatever templates made it, a sheet with icons says whose they are."""
        if not self._has_drawn:
            return sheet
        credit = self._escape(icons.CREDIT)
        if self._format == "pdf":
            foot = f"place(bottom + center, dy: -4mm, text(6pt)[{credit}])"
            return f"#set page(foreground: {foot})\n{sheet}"
        before, end, after = sheet.rpartition("</body>")
        note = f'<p style="font-size: 7pt; text-align: center">{credit}</p>\n'
        return before + note + end + after if end else sheet + note

    @cached_property
    def _signs(self) -> dict[str, Sign]:
        return self.looks.signs_by_word()

    def _icon(self, sign: Sign, word: str) -> str:
        """Without a `word` it is an ornament, and the word follows it."""
        if not sign.icon:
            return self._escape(word)
        self._has_drawn = True
        drawn = icons.svg(sign.icon, colours.on_white(sign.colour or colours.DARK))
        if self._format == "pdf":
            image = f'image(bytes({escaping.typst_string(drawn)}), format: "svg", height: 0.95em)'
            gap = "0em" if word else "0.15em"
            return (
                f"#box({image}, baseline: 0.15em, inset: (top: -0.15em, right: {gap}));"
                + "#sym.wj;" * (not word)
            )
        role = (
            f'role="img" aria-label="{escaping.for_html(word)}"' if word else 'aria-hidden="true"'
        )
        style = "width: 1em; height: 1em; vertical-align: -.15em"
        style += "; margin-right: .15em" * (not word)
        return drawn.replace("<svg ", f'<svg {role} style="{style}" ', 1)
