"""Text with a meaning, such as "bad" or "dim", drawn in the current theme's colours.

All text reaches the screen through `paint`, as Rich segments. So nothing that a user wrote is
ever parsed as markup, and no control character reaches the terminal.
"""

from collections.abc import Iterable
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.app import App
from textual.color import Color
from textual.content import Content

Span = tuple[str, str]  # text, and its tones with spaces between
Spans = tuple[Span, ...]

_COLOURS = {
    "accent": "text-primary",
    "code": "text-secondary",
    "keyword": "text-accent",
    "good": "text-success",
    "warn": "text-warning",
    "bad": "text-error",
}
_TEXT_DIRECTION = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_UNSHOWN = (*range(0x80, 0xA0), 0x2028, 0x2029, *_TEXT_DIRECTION, *range(0xD800, 0xE000))
_STAND_INS = {
    **{code: chr(0x2400 + code) for code in range(0x20)},  # Unicode's pictures of controls
    **dict.fromkeys(_UNSHOWN, "\ufffd"),
    **str.maketrans({"\x7f": "␡", "\t": "    ", "\n": " "}),
}
# Terminals disagree on how wide these make an emoji, which would push a border out of line:
# the variation selectors, the joiner, the keycap and the skin tones.
_WIDTH_CHANGING = dict.fromkeys((0xFE0E, 0xFE0F, 0x200D, 0x20E3, *range(0x1F3FB, 0x1F400)))
_themes: dict[tuple[str, str], dict[str, Style]] = {}


def _styles_of(variables: dict[str, str]) -> dict[str, Style]:
    colours = {name: Color.parse(variables[name]) for name in (*_COLOURS.values(), "background")}
    ground, ink = colours["background"], Color.parse(variables["foreground"])
    styles = {tone: Style(color=colours[name].rich_color) for tone, name in _COLOURS.items()}
    if ground.ansi is None:

        def tint(name: str, strength: float) -> Style:
            return Style(bgcolor=ground.blend(colours[name], strength, 1).rich_color)

        styles["dim"] = Style(color=ground.blend(ink, 0.66, 1).rich_color)
        styles["faint"] = Style(color=ground.blend(ink, 0.46, 1).rich_color)
        styles["ghost"] = Style(color=ground.blend(ink, 0.2, 1).rich_color)
        styles["marked"] = tint("text-primary", 0.1)
        styles["added"] = tint("text-success", 0.13)
        styles["removed"] = tint("text-error", 0.13)
        styles["cursor"] = tint("text-primary", 0.2)
        styles["changed"] = tint("text-success", 0.22)
        styles["match"] = tint("text-warning", 0.35) + Style(bold=True)
    else:
        styles["dim"] = styles["faint"] = styles["ghost"] = Style(dim=True)
        styles["marked"] = styles["added"] = styles["removed"] = Style()
        styles["cursor"] = styles["match"] = Style(reverse=True)
        styles["changed"] = Style(bold=True)
    styles["heading"] = styles["accent"] + Style(bold=True)
    return styles | {name: Style.parse(name) for name in ("bold", "italic", "strike")}


def style_of(app: App[Any], tones: str) -> Style:
    """Look up the style of some tones in the current theme."""
    variables = app.theme_variables  # A new theme's come a moment after its name.
    theme = app.theme, variables["background"] + variables["text-primary"]
    styles = _themes.get(theme) or _themes.setdefault(theme, _styles_of(variables))
    if tones not in styles:
        styles[tones] = Style.combine([Style(), *(styles[tone] for tone in tones.split())])
    return styles[tones]


def harmless(text: str) -> str:
    """Put a text on one line, without anything that a terminal would act on."""
    return text if text.isprintable() else text.replace("\r\n", "\n").translate(_STAND_INS)


def safe(text: str) -> str:
    """Give a line as it will be drawn: harmless, and equally wide in every terminal."""
    return harmless(text if text.isascii() else text.translate(_WIDTH_CHANGING))


def plain(text: str) -> Content:
    """Wrap text for Textual's own widgets and titles, which would parse a string as markup."""
    return Content("\n".join(map(safe, text.replace("\r\n", "\n").split("\n"))))


def width_of(spans: Iterable[Span]) -> int:
    return sum(cell_len(safe(text)) for text, _ in spans)


def cut(spans: Spans, width: int) -> Spans:
    """Shorten text to `width` cells. It ends in an ellipsis if anything was cut."""
    if width_of(spans) <= width:
        return spans
    kept: list[Span] = []
    for text, tones in spans:
        if cell_len(text := safe(text)) >= width:
            return (*kept, (set_cell_size(text, width - 1) + "…", tones)) if width > 0 else ()
        kept.append((text, tones))
        width -= cell_len(text)
    return tuple(kept)


def paint(app: App[Any], spans: Iterable[Span], base: Style) -> list[Segment]:
    return [Segment(safe(text), base + style_of(app, tones)) for text, tones in spans]


def styled(app: App[Any], spans: Iterable[Span]) -> Text:
    return Text.assemble(*((safe(text), style_of(app, tones)) for text, tones in spans))
