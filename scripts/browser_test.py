#!/usr/bin/env python3
"""The chat page in a real browser: browser_test.py [FOLDER_FOR_PICTURES]

Needs a release build, Chromium or Chrome on the PATH, and: pip install -r scripts/requirements.txt
"""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from harness import NO_MODELS, App
from playwright.sync_api import (
    Browser,
    Page,
    Route,
    ViewportSize,
    expect,
    sync_playwright,
)

PHONE, DESKTOP = ViewportSize(width=375, height=667), ViewportSize(width=1280, height=800)
MARKUP = "<img src=x onerror=alert(1)>"
RULES = f"""# 借阅须知

## 一次可以借几本书？

每张借书证最多借 8 本，借期 30 天，可以续借一次。

## 逾期了怎么办？

每本每天 0.1 元，可在 https://library.example/fines 缴纳。

## 周末开门吗？

周六、周日 9:00 至 17:00 开放。

## 网页怎么显示图片？

写 `{MARKUP}` 即可。

## 怎样联系工作人员？

请致电人工客服 020-5550100。
"""
BRANCHES = "分馆,闭馆时间,地址\n江北分馆,晚上九点,沿江路\n城南分馆,下午六点,榕树街\n"


def ask(page: Page, message: str) -> None:
    count = page.locator(".reply").count()
    page.get_by_role("textbox").fill(message)
    page.keyboard.press("Enter")
    expect(page.locator(".reply")).to_have_count(count + 1)


def an_answer_has_its_source_and_keeps_its_rating_through_a_reload(page: Page) -> None:
    page.get_by_role("button", name="一次可以借几本书？").click()
    expect(page.locator(".reply")).to_contain_text("最多借 8 本")
    expect(page.locator(".source")).to_contain_text("借阅须知")
    page.get_by_role("button", name="没帮助").click()
    expect(page.get_by_role("status")).to_contain_text("谢谢")
    page.reload()
    expect(page.get_by_role("button", name="没帮助", pressed=True)).to_be_visible()


def a_choice_is_made_with_the_keyboard_alone(page: Page) -> None:
    ask(page, "闭馆时间")
    for _ in range(2):
        page.keyboard.press("Shift+Tab")
    chosen = page.locator(".reply button:focus").inner_text()
    page.keyboard.press("Enter")
    expect(page.locator(".reply").nth(1)).to_contain_text("晚上九点" if "江北" in chosen else "下午六点")


def enter_in_an_ime_sends_nothing(page: Page) -> None:
    page.get_by_role("textbox").focus()
    session = page.context.new_cdp_session(page)
    session.send("Input.imeSetComposition", {"text": "zhoumo", "selectionStart": 6, "selectionEnd": 6})
    session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    session.send("Input.insertText", {"text": "周末开门吗"})
    page.keyboard.press("Enter")
    expect(page.locator(".reply")).to_contain_text("17:00")
    expect(page.locator(".own")).to_have_text(["你： 周末开门吗"])


def markup_stays_text_and_an_address_can_be_opened(page: Page) -> None:
    for message in (MARKUP, "网页怎么显示图片", "逾期了怎么办"):
        ask(page, message)
    expect(page.locator(".reply").nth(1)).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    expect(page.get_by_role("link")).to_have_attribute("href", "https://library.example/fines")


def a_failed_send_keeps_its_text_and_is_answered_once(page: Page) -> None:
    def lose_reply(route: Route) -> None:
        route.fetch()
        route.abort()

    for count, (fail, message) in enumerate([(Route.abort, "周末开门吗"), (lose_reply, "逾期了怎么办")], 1):
        page.route("**/visitor/messages", lambda route, _, fail=fail: fail(route), times=1)
        page.get_by_role("textbox").fill(message)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("没有发出去")
        expect(page.get_by_role("textbox")).to_have_value(message)
        page.get_by_role("button", name="重试").click()
        expect(page.get_by_role("textbox")).to_have_value("")
        page.reload()
        expect(page.locator(".reply")).to_have_count(count)


def the_way_to_a_person_is_one_press_away(page: Page) -> None:
    page.get_by_role("button", name="转人工").click()
    expect(page.locator(".reply")).to_contain_text("020-5550100")


def visit(browser: Browser, url: str, case: Callable[[Page], None], size: ViewportSize = PHONE, is_dark: bool = False) -> None:
    """Runs a case as a new visitor. No script may fail, nothing may be fetched from elsewhere, and nothing may overflow."""
    with browser.new_context(viewport=size, device_scale_factor=2, color_scheme="dark" if is_dark else "light") as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: faults.extend([line.text] if "Policy" in line.text else []))
        page.on("request", lambda request: faults.extend([] if request.url.startswith(url) else [request.url]))
        page.goto(url)
        expect(page.get_by_role("log")).to_have_attribute("aria-live", "polite")
        case(page)
        assert not faults, faults
        assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth")


def picture(path: Path) -> Callable[[Page], None]:
    def take(page: Page) -> None:
        ask(page, "一次可以借几本书")
        ask(page, "闭馆时间")
        page.screenshot(path=path)

    return take


def main(pictures: list[str]) -> None:
    app = App(NO_MODELS)
    app.write("docs/借阅须知.md", RULES)
    app.write("docs/分馆.csv", BRANCHES)
    app.write("docs/zhisao.yaml", "title: 市图书馆")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    with app.serving("--docs", "docs", "--public") as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        for case in (
            an_answer_has_its_source_and_keeps_its_rating_through_a_reload,
            a_choice_is_made_with_the_keyboard_alone,
            enter_in_an_ime_sends_nothing,
            markup_stays_text_and_an_address_can_be_opened,
            a_failed_send_keeps_its_text_and_is_answered_once,
            the_way_to_a_person_is_one_press_away,
        ):
            visit(browser, server.url, case)
            print("ok", case.__name__.replace("_", " "))
        for folder in map(Path, pictures):
            visit(browser, server.url, picture(folder / "page-phone.png"))
            visit(browser, server.url, picture(folder / "page-desktop.png"), DESKTOP, is_dark=True)


if __name__ == "__main__":
    main(sys.argv[1:])
