#!/usr/bin/env python3
"""Captures assets/screenshots from the running app. Needs the fonts DejaVu and Noto Sans CJK."""

from dataclasses import dataclass
from functools import cache
from unicodedata import east_asian_width

import pyte
from PIL import Image, ImageDraw, ImageFont

from harness import ROOT, App, Terminal

CELL_WIDTH, CELL_HEIGHT, MARGIN = 12, 24, 12
BACKGROUND = "121212"
ESCAPE, ALT_U, CTRL_R, CTRL_X, F9, F10 = "\x1b", "\x1bu", "\x12", "\x18", "\x1b[20~", "\x1b[21~"


@dataclass
class Library:
    """The invented desk in the staff's guide."""

    language: str
    folder: str
    files: dict[str, str]
    answered: str
    unanswered: list[str]


LIBRARIES = [
    Library(
        "zh",
        "图书馆",
        {
            "借阅须知.md": "# 借阅须知\n\n## 一次可以借几本书？\n\n每张读者证最多借 8 本，借期 30 天。\n\n"
            "## 图书遗失怎么赔偿？\n\n请按定价赔偿，或购买同一版本归还。\n\n## 怎么续借？\n\n到期前在公众号里续借，可续一次。\n\n"
            "## 联系我们\n\n总服务台电话 020-5550100。\n",
            "分馆.csv": "问题,答案,适用门店,内部备注\n几点开门？,每天 9:00 开门。,东湖分馆,钥匙在前台\n几点开门？,每天 10:00 开门。,西山分馆,\n",
            "内部/罚款减免.md": "## 罚款能减免多少？\n\n值班员最多可减免 20 元。\n",
        },
        "我最多能借多少本书",
        ["可以带咖啡进去吗", "书落在出租车上了"],
    ),
    Library(
        "en",
        "Library",
        {
            "Loans.md": "# Loans\n\n## How many books can I borrow?\n\nUp to eight on one card, for 30 days.\n\n"
            "## What does a lost book cost?\n\nPay its price, or bring the same edition.\n\n## How do I renew?\n\nOnce, online, before it is due.\n\n"
            "## Contact\n\nCall the help desk on 020-5550100.\n",
            "Branches.csv": "Question,Answer,Applies to,Staff notes\nWhen do you open?,At 9:00.,East branch,Key at reception\nWhen do you open?,At 10:00.,West branch,\n",
            "internal/Waivers.md": "## How much of a fine can be waived?\n\nUp to 20 yuan.\n",
        },
        "how many books may I borrow at once",
        ["Can I bring coffee in?", "I left a book in a taxi"],
    ),
]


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


def ask(terminal: Terminal, message: str) -> None:
    terminal.press(f"{message}\r")
    terminal.expect("✓ rag_summarize")
    terminal.settle(2)


def capture_samples() -> None:
    app = App()
    app.run("ask", "--user", "warm-up", "你好")
    with Terminal(app, "--assistant", "support") as terminal:
        terminal.expect("F1")
        terminal.settle(3)
        ask(terminal, "拖完地总有一股臭味，怎么办？")
        capture(terminal, "support")
        terminal.press(CTRL_R)
        terminal.expect("Ctrl+E 导出为")
        capture(terminal, "report")


def capture_guide(library: Library) -> None:
    app, language = App(), library.language
    for name, text in library.files.items():
        app.write(f"{library.folder}/{name}", text)
    with Terminal(app, "--lang", language, columns=90, rows=24) as terminal:
        terminal.expect("F1")
        capture(terminal, f"start.{language}")
    flags = ("--lang", language, "--docs", library.folder)
    app.run(*flags, "ask", "--jsonl", lines=({"user_id": user, "message": library.unanswered[0]} for user in ("2001", "2002")))
    with Terminal(app, *flags, columns=90, rows=24) as terminal:
        terminal.expect("F1")
        terminal.settle(3)
        ask(terminal, library.answered)
        capture(terminal, f"answer.{language}")
        terminal.press(F9)
        terminal.settle(1)
        ask(terminal, library.unanswered[1])
        for key, name in ((CTRL_X, "wrong"), (F10, "gaps"), (ALT_U, "understood")):
            terminal.press(key)
            capture(terminal, f"{name}.{language}")
            terminal.press(ESCAPE)
            terminal.settle(1)


if __name__ == "__main__":
    capture_samples()
    for each in LIBRARIES:
        capture_guide(each)
