"""Draws the app's screen as a PNG, cell by cell, so that wide characters stay in their columns."""

from html import escape

import resvg_py
from rich.cells import cell_len

CELL_WIDTH, CELL_HEIGHT, MARGIN = 12, 24, 14
BLOCKS = "▁▂▃▄▅▆▇█"  # A font would leave gaps between these.
FONTS = "DejaVu Sans Mono, Menlo, Consolas, Noto Sans Mono CJK KR, monospace"


def _colour(colour, fallback):
    return colour.get_truecolor().hex if colour and not colour.is_default else fallback


def photograph(app):
    ground, ink = app.current_theme.background or "#121212", app.current_theme.foreground or "#eee"
    cells, letters = [], []
    for row, strip in enumerate(app.screen._compositor.render_strips()):
        x, y = MARGIN, MARGIN + row * CELL_HEIGHT
        for text, style, _ in strip:
            colours = [
                _colour(style and style.color, ink),
                _colour(style and style.bgcolor, ground),
            ]
            colour, behind = colours[::-1] if style and style.reverse else colours
            size = f'width="{cell_len(text) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
            cells.append(f'<rect x="{x}" y="{y}" {size} fill="{behind}"/>')
            weight = ' font-weight="bold"' if style and style.bold else ""
            for letter in text:
                if letter in BLOCKS:
                    tall = (BLOCKS.index(letter) + 1) * CELL_HEIGHT // 8
                    block = f'y="{y + CELL_HEIGHT - tall}" width="{CELL_WIDTH}" height="{tall}"'
                    cells.append(f'<rect x="{x}" {block} fill="{colour}"/>')
                elif letter != " ":
                    place = f'x="{x}" y="{y + 18}" fill="{colour}"{weight}'
                    letters.append(f"<text {place}>{escape(letter)}</text>")
                x += cell_len(letter) * CELL_WIDTH
    width = app.size.width * CELL_WIDTH + 2 * MARGIN
    height = app.size.height * CELL_HEIGHT + 2 * MARGIN
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<rect width="100%" height="100%" rx="12" fill="{ground}"/>'
        f'<g shape-rendering="crispEdges">{"".join(cells)}</g>'
        f'<g font-family="{FONTS}" font-size="20">{"".join(letters)}</g></svg>'
    )
    return bytes(resvg_py.svg_to_bytes(svg_string=svg))
