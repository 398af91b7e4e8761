#!/usr/bin/env python3
"""Captures assets/screenshots from the running app. Needs the fonts DejaVu and Noto Sans CJK."""

from functools import cache
from unicodedata import east_asian_width

import pyte
from PIL import Image, ImageDraw, ImageFont

from harness import ROOT, App, Terminal

CELL_WIDTH, CELL_HEIGHT, MARGIN = 12, 24, 12
BACKGROUND = "121212"


@cache
def font(is_wide: bool, is_bold: bool) -> ImageFont.FreeTypeFont:
    if is_wide:
        simplified_chinese = 2
        return ImageFont.truetype(f"NotoSansCJK-{'Bold' if is_bold else 'Regular'}.ttc", 21, index=simplified_chinese)
    return ImageFont.truetype(f"DejaVuSansMono{'-Bold' if is_bold else ''}.ttf", 20)


def picture(screen: pyte.Screen) -> Image.Image:
    size = (screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, f"#{BACKGROUND}")
    pen = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            if not cell.data:  # The second half of a wide character.
                continue
            is_wide = east_asian_width(cell.data[0]) in "WF"
            ink, paper = (f"#{colour.replace('default', BACKGROUND)}" for colour in (cell.fg, cell.bg))
            if cell.reverse:
                ink, paper = paper, ink
            x, y, width = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT, CELL_WIDTH * (1 + is_wide)
            pen.rectangle((x, y, x + width - 1, y + CELL_HEIGHT - 1), paper)
            pen.text((x + width / 2, y + 19), cell.data, ink, font(is_wide, cell.bold), "ms")
    return image


def capture(terminal: Terminal, name: str) -> None:
    terminal.settle(2)
    (ROOT / "assets/screenshots").mkdir(exist_ok=True)
    picture(terminal.screen).quantize(128).save(ROOT / f"assets/screenshots/{name}.png", optimize=True)


if __name__ == "__main__":
    app = App()
    app.run("ask", "--user", "warm-up", "你好")
    with Terminal(app) as terminal:
        terminal.expect("F1")
        terminal.settle(3)
        terminal.press("拖完地总有一股臭味，怎么办？\r")
        terminal.expect("✓ rag_summarize")
        capture(terminal, "support")
        terminal.press("\x12")
        terminal.expect("Ctrl+E 可导出")
        capture(terminal, "report")
