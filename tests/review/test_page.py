"""The page in headless Chromium."""

import os
import shutil
from operator import eq
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import tlstm_keras as tk

OFFLINE = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"
PENDING_STEPS = """
    const { inTurn, state } = await import("./static/review.js");
    return inTurn(() => state.pendingSteps);
"""


@pytest.fixture(scope="module")
def browser():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in f"--headless --disable-gpu --no-first-run --window-size=1366,800 {OFFLINE}".split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # It does not start as root otherwise.
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium


class Page:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        browser.get(f"{server.url}#1")
        self.settle()

    def until(self, condition):
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: condition())

    def settle(self):
        self.until(lambda: self.browser.execute_script(PENDING_STEPS) == 0)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def part(self, kind, word):
        return self.find(f'#tree .{kind}[data-word="{word}"]')

    def press(self, *keys):
        for key in keys:
            ActionChains(self.browser, 0).send_keys(key).perform()
            self.settle()

    def click(self, target):
        if isinstance(target, str):
            found = self.browser.find_elements("xpath", f"//*[normalize-space(text())='{target}']")
            target = next(element for element in found if element.is_displayed())
        target.click()
        self.settle()

    def is_in_sight(self, element):
        frame, own = self.find("#tree").rect, element.rect
        return all(
            frame[start] <= own[start] and own[start] + own[size] <= frame[start] + frame[size]
            for start, size in (("x", "width"), ("y", "height"))
        )


@pytest.fixture
def visit(browser, review, served):
    yield lambda *content: Page(browser, served(review(*content)))
    errors = browser.get_log("browser")
    browser.get("about:blank")
    assert not errors


def trees():
    return list(tk.read_conllu("story.conllu"))


def test_with_the_keyboard_alone(visit):
    page = visit()
    guess = trees()[0]
    page.press(Keys.END, Keys.LEFT, "h", Keys.HOME, Keys.RIGHT, Keys.ENTER)
    page.press("l", "possessor", Keys.ENTER, "t", "prop", Keys.ENTER, "m", "abuelo", Keys.ENTER)
    page.press("f", "feminine", Keys.ENTER)
    assert "Name=Value" in page.find("#asker-error").text
    page.press(Keys.ESCAPE, "f", "Gender=Fem", Keys.ENTER)
    tree = trees()[0]
    assert (tree.heads[5], tree.labels[5], tree.tags[5]) == (2, "nmod", "PROPN")
    assert (tree.lemmas[5], tree.feats[5]) == ("abuelo", "Gender=Fem")
    assert "noun or possessor" in page.find("#labels-meaning").text
    page.press(Keys.ENTER)
    assert page.find("#progress-title").text == "1 of 3 sentences accepted"
    right = sum(map(eq, zip(guess.heads, guess.labels), zip(tree.heads, tree.labels)))
    assert right < 7 and page.find("#accuracy-title").text.startswith(f"{right / 7:.0%} right")
    page.press("s")
    assert "1 skipped" in page.find("#progress-text").text
    page.press("z", "g", "abuela")
    page.until(lambda: " ".join(page.find("#options").text.split()) == f"1 {tree.text} accepted")
    page.press(Keys.ENTER)
    assert page.find("#state").text == "accepted"
    page.press("x", "U n", Keys.ENTER, "j", Keys.END, "b", "a")
    assert trees()[0].words == tree.words
    page.press("z", "z")
    assert len(trees()) == 3
    page.press("y")
    assert len(trees()) == 4


def test_letters_typed_ahead_of_a_slow_reply_reach_their_dialog(visit):
    page = visit()
    with page.server._turn:
        ActionChains(page.browser, 0).send_keys(" ", "l", "iobj").perform()
    page.settle()
    page.press(Keys.ENTER)
    assert trees()[0].labels[1] == "iobj" and len(trees()) == 3


def test_with_the_mouse_alone(visit):
    page = visit()
    ActionChains(page.browser, 0).drag_and_drop(
        page.part("word", 5), page.part("word", 1)
    ).perform()
    page.settle()
    page.click(page.part("label", 5))
    page.click("appos")
    page.click(page.part("tag", 0))
    page.click("cardinal number")
    page.click("depends on")
    page.click(page.find('#text [data-word="2"]'))
    page.click("Lemma")
    page.click("un")
    page.click("Save")
    page.click(page.part("word", 4))
    page.click("Split word")
    page.click("✂")
    page.click("Save")
    tree = trees()[0]
    assert tree.words[4:7] == ("l", "a", "abuela") and (tree.heads[6], tree.labels[6]) == (
        2,
        "appos",
    )
    assert (tree.tags[0], tree.heads[0], tree.lemmas[0]) == ("NUM", 3, "un")
    page.click(page.part("word", 0))
    page.click("as")
    page.click("aux")
    assert "a word that is NUM cannot be aux" in page.find("#problems").text
    ActionChains(page.browser, 0).double_click(page.find("[data-command=accept]")).perform()
    page.settle()
    assert page.find("#progress-title").text == "1 of 3 sentences accepted"
    page.click("Finish")
    page.server.thread.join(60)
    assert not page.server.thread.is_alive() and "story.conllu" in page.find("#rest-text").text


def test_a_reload_and_an_outside_edit_show_the_file_as_it_is(visit):
    page = visit()
    page.press("n", "n", "t", "num", Keys.ENTER)
    page.browser.refresh()
    page.settle()
    assert (page.find("#number").text, page.find("#tags").text) == ("Sentence 3 of 3", "NUM")
    file = Path("story.conllu")
    file.write_text(file.read_text("utf-8").replace("ladra", "aúlla"), "utf-8")
    page.until(lambda: "aúlla" in page.find("#text").text)
    assert "another program" in page.find("#message").text


def test_the_users_text_stays_text(visit):
    text = "</svg><img/src=x/onerror=alert(1)><b>&amp;"
    word = "\t".join(["1", text, text, text, "_", f"A={text}", "0", text, "_", f"Gloss={text}"])
    page = visit(f"# sent_id = {text}\n# text_en = {text}\n{word}\n\n", "story.conllu")
    for place in ("#text", "#translations", "#id", "#form", "#lemmas", "#problems", "#tree .gloss"):
        assert text in page.find(place).text
    for key in "tlmxg":
        page.press(key)
        page.until(
            lambda: "onerror" in "".join(page.find("dialog[open]").text.split()).replace("✂", "")
        )
        assert not page.browser.find_elements("css selector", "img")
        page.press(Keys.ESCAPE)


def test_a_long_right_to_left_sentence_is_legible_and_follows_the_keys(visit):
    page = visit(" ".join(f"كلمة{'بتثجحخدذ'[n % 8]}" for n in range(80)))
    first, last = page.part("word", 0), page.part("word", 79)
    assert first.rect["x"] > last.rect["x"] and first.rect["height"] >= 17
    assert page.is_in_sight(first) and not page.is_in_sight(last)
    page.press(Keys.LEFT)
    assert page.find("#tree .box.selected").get_attribute("data-word") == "1"
    page.press(Keys.END)
    assert page.is_in_sight(last)
    assert page.browser.find_elements("css selector", "#tree .arc.doubtful")
