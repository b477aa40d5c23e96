"""The page, in real Chromium. With REKNIT_SCREENSHOTS=FOLDER, each state is saved there."""

import os
import re
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import MENDED, TYPO, reserved_port, tool
from playwright.sync_api import expect, sync_playwright
from workbench import (
    FILLS_HOME,
    RIGHT_SLUG,
    RIVALS,
    RIVALS_TESTS,
    SLUG,
    SLUG_TESTS,
    WAITS,
    WRONG_SLUGS,
    small_home,
    submission,
    until,
)

pytest_plugins = ["workbench"]
expect.set_options(timeout=120_000)
DESK, PHONE = {"width": 1280, "height": 860}, {"width": 375, "height": 740}


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not installed")
    with sync_playwright() as playwright:
        # No name resolves, so the browser's own services reach nothing.
        closed = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(
            executable_path=chromium, args=[closed, "--disable-gpu", "--no-proxy-server"]
        )


@pytest.fixture
def page(browser):
    """It must load nothing from elsewhere, throw nothing, and keep to its security policy."""
    faults = []
    clipboard = ["clipboard-read", "clipboard-write"]
    with browser.new_context(viewport=DESK, permissions=clipboard, reduced_motion="reduce") as tabs:
        tabs.set_default_timeout(120_000)
        page = tabs.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield page
    assert not faults


def audit(page, state):
    """axe finds nothing serious, and nothing is wider than the window."""
    if folder := os.environ.get("REKNIT_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{state}.png", full_page=True)
    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert not [(each["id"], each["nodes"][0]) for each in serious]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def verdict(page):
    return page.get_by_role("region", name="Verdict")


def attempts(page):
    return page.locator(".attempt")


def start_slug(page, server):
    page.goto(server.address)
    page.get_by_role("textbox", name="Source code").fill(SLUG)
    page.get_by_role("textbox", name="Tests code").fill(SLUG_TESTS)
    expect(page.get_by_label("Name of this source file")).to_have_value("slugs.py")
    page.get_by_label("What is wrong?").fill("Slugs keep their capitals and spaces")


def test_the_example_is_verified_and_then_in_the_history(page, workbench):
    server = workbench()
    page.goto(server.address.replace("/?", "/history?"))
    expect(page.get_by_text("No repairs yet")).to_be_visible()
    assert "token" not in page.url
    audit(page, "history-empty")
    page.get_by_role("link", name="Start a repair").click()
    press(page, "Load an example")
    expect(page.get_by_label("Attempts")).to_have_value("3")
    audit(page, "new")
    press(page, "Start repair")
    expect(verdict(page)).to_contain_text(re.compile("Verified.*4 tests pass"))
    expect(page.locator(".line-likeliest")).to_contain_text("if rest > 1")
    expect(page.locator(".cm-merge-b .cm-changedLine")).to_contain_text("rest")
    audit(page, "verified")

    press(page, "Copy")
    copied = until(lambda: page.evaluate("navigator.clipboard.readText()"))
    with page.expect_download() as download:
        press(page, "Download patch")
    patch = download.value.path().read_text()
    assert "-    if rest > 1:" in patch
    assert copied == patch
    page.get_by_role("radio", name="Unified").check()
    expect(page.locator(".cm-deletedChunk")).to_contain_text("if rest > 1")
    page.set_viewport_size(PHONE)
    press(page, "Use the dark theme")
    audit(page, "verified-phone-dark")

    page.get_by_role("link", name="History").click()
    page.get_by_role("searchbox").press_sequentially("nothing like it")
    press(page, "Clear the search")
    page.get_by_role("searchbox").fill("single item")
    expect(page.get_by_role("link", name="Verified")).to_have_attribute("href", "/repairs/1")
    audit(page, "history-phone-dark")


def test_a_repair_on_the_second_attempt(page, workbench, model):
    model.says(WRONG_SLUGS[0], RIGHT_SLUG)
    page.emulate_media(color_scheme="dark")
    start_slug(page, workbench())
    page.keyboard.press("Control+Enter")
    expect(verdict(page)).to_contain_text("Verified")
    expect(attempts(page)).to_have_count(2)  # the verdict may come before the events
    first, second = attempts(page).all()
    expect(first).to_contain_text(
        re.compile(r"ollama/small.*Rejected.*\+ +return title.lower", re.S)
    )
    expect(first.get_by_role("row", name="test_words")).to_contain_text("failed failed")
    expect(second.get_by_role("row", name="test_words")).to_contain_text("failed passed")
    told = second.locator(".told").inner_text().partition(": ")[2]
    assert "about us" in told and told[:60] in model.prompts[1]
    audit(page, "second-attempt-dark")


def test_exhausted_attempts_of_a_chosen_model(box, page, workbench, model):
    model.says(*WRONG_SLUGS)
    box.env["REKNIT_MODEL"] = "none"
    start_slug(page, workbench())
    press(page, "ollama/small")
    page.get_by_label("Attempts").fill("2")
    press(page, "Start repair")
    expect(verdict(page)).to_contain_text("Not fixed")
    expect(attempts(page).get_by_text("Why it was rejected")).to_have_count(2)
    expect(attempts(page).last).to_contain_text(
        "it breaks test_main.py::test_plain", ignore_case=True
    )
    assert len(model.prompts) == 2
    audit(page, "exhausted")
    press(page, "Edit and run again")
    expect(page.get_by_role("textbox", name="Source code")).to_contain_text("def slug")


def test_a_model_that_is_down_and_markup_that_stays_text(box, page, workbench):
    box.env["REKNIT_MODEL"] = "ollama/absent"
    markup = "<img src=x id=injected>"
    page.goto(workbench().address)
    press(page, "Start repair")
    expect(page.get_by_role("alert")).to_contain_text("Paste or drop")
    expect(page.get_by_role("status")).to_contain_text("ollama serve")
    page.set_viewport_size(PHONE)
    audit(page, "new-phone")
    page.set_viewport_size(DESK)
    source = (
        "# coding: cp1252\r\n"
        + "# caf\xe9 \x85\r\n" * 600
        + f"label = {markup!r}\r\nprint(label)\r\nprint(label.upper() - 1)\r\n"
    )
    files = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([Uint8Array.from(text, c => c.charCodeAt(0))], 'x.py')); return d }",
        source,
    )
    page.get_by_role("textbox", name="Source code").dispatch_event("drop", {"dataTransfer": files})
    expect(page.get_by_label("Name of this source file")).to_have_value("x.py")
    page.get_by_label("What is wrong?").fill(markup)
    press(page, "Start repair")
    expect(verdict(page)).to_contain_text("Not fixed")
    assert (box.journal.parent / "jobs/1/x.py").read_bytes() == source.encode("latin-1")
    expect(page.get_by_role("region", name="Attempts")).to_contain_text("ollama serve")
    page.locator(".suspects").scroll_into_view_if_needed()
    expect(page.locator(".line-crash")).to_be_in_viewport()
    expect(page.locator(".line-crash .line-note")).to_contain_text(f"label = {markup!r}")
    expect(page.get_by_role("region", name="Output")).to_contain_text(markup)
    expect(page.locator("#injected")).to_have_count(0)
    audit(page, "model-down")


@pytest.fixture
def port():
    with reserved_port() as number:
        yield str(number)


def test_reload_cancel_and_a_server_that_is_killed(box, page, workbench, port):
    box.write("main.py", WAITS)
    box.env["REKNIT_TOKEN"] = "the-same-after-a-restart"
    server = workbench("--port", port)
    page.goto(server.address.replace("/?", f"/repairs/{server.submit({'script': 'main.py'})}?"))
    output = page.get_by_role("region", name="Output")
    expect(output).to_have_text("waiting")
    page.reload()
    expect(output).to_have_text("waiting")
    audit(page, "running")
    press(page, "Cancel")
    expect(verdict(page)).to_contain_text("Cancelled")

    press(page, "Edit and run again")
    press(page, "Start repair")
    expect(output).to_have_text("waiting")
    server.kill()
    expect(page.get_by_text("connection to the server is lost")).to_be_visible()
    audit(page, "lost")
    workbench("--port", port)
    expect(verdict(page)).to_contain_text("Interrupted")
    expect(page.get_by_text("connection to the server is lost")).to_be_hidden()
    expect(output).to_have_text("waiting")


def test_apply_and_undo_in_the_project_by_keyboard(box, page, workbench):
    box.write("main.py", TYPO)
    page.goto(workbench().address)

    def use(role, name, key="Enter"):
        control = page.get_by_role(role, name=name, exact=True) if role else page.get_by_text(name)
        control.wait_for()
        for _ in range(40):
            if control.evaluate("control => control === document.activeElement"):
                return page.keyboard.press(key)
            page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {name}")

    use("radio", "Paste files", "ArrowRight")
    use("radio", "Tests", "ArrowRight")
    use("button", "main.py")
    use(None, "More options")
    use("checkbox", "Only suggest: write nothing until I apply it", "Space")
    audit(page, "project")
    use("button", "Start repair")
    expect(verdict(page)).to_contain_text("Suggested")
    assert box.read("main.py") == TYPO
    for action, state, content in [("Apply", "Applied", MENDED), ("Undo", "Undone", TYPO)]:
        use("button", action)
        expect(page.get_by_role("article").get_by_role("status")).to_have_text(state)
        assert box.read("main.py") == content
    audit(page, "undone")


def test_rivals_stand_side_by_side_with_what_separates_them(page, workbench):
    server = workbench()
    job = server.run(submission(RIVALS, RIVALS_TESTS))
    page.goto(server.address.replace("/?", f"/repairs/{job['repairs'][1]['id']}?"))
    expect(page.get_by_role("note")).to_contain_text(re.compile(r"\(.*\) gives .* or "))
    one, other, *_ = page.get_by_role("article").all()
    assert one.bounding_box()["y"] == other.bounding_box()["y"]
    other.get_by_role("button", name="Apply").click()
    expect(other.get_by_role("status")).to_have_text("Applied")
    one.get_by_role("button", name="Apply").click()
    expect(one.get_by_role("alert")).to_contain_text("undo that first")
    audit(page, "rivals")


def test_a_diff_that_a_full_disk_cannot_take_is_shown(box, page, workbench):
    box.write("main.py", FILLS_HOME + TYPO)
    server = workbench(under=small_home(box))
    page.goto(server.address.replace("/?", f"/repairs/{server.submit({'script': 'main.py'})}?"))
    expect(verdict(page)).to_contain_text(re.compile("Suggested.*disk is full"))
    expect(page.get_by_role("article")).to_contain_text(re.compile(r"Not saved.*\+print", re.S))
    expect(page.get_by_role("article").get_by_role("button")).to_have_count(0)
    audit(page, "full-disk")


def test_no_token_no_sandbox_no_repair_and_the_reference(box, page, workbench):
    box.without_sandbox()
    server = workbench()
    page.goto(server.url)
    page.get_by_label("Address or token").fill(server.address)
    audit(page, "locked")
    press(page, "Unlock")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("without a sandbox.*bubblewrap"))
    audit(page, "no-sandbox")
    page.goto(f"{server.url}/repairs/7")
    expect(page.get_by_text("There is no repair 7")).to_be_visible()
    page.get_by_role("link", name="API").click()
    page.get_by_text("/api/jobs/{id}/events").click()
    expect(page.get_by_text("last-event-id (header)")).to_be_visible()
    audit(page, "reference")


@pytest.mark.full
def test_a_real_model_repairs_in_podman(box, page, workbench):
    weights = tool("smollm2-1.7b.gguf")
    page.goto(workbench("--sandbox", "podman", "--model", weights, "--time-limit", "280").address)
    expect(page.get_by_text("Sandbox: podman")).to_be_visible()
    calculator = Path(__file__).parents[1] / "examples/calculator.py"
    page.get_by_role("region", name="Source").locator("[type=file]").set_input_files(calculator)
    tests = "from calculator import calculate\n\n\ndef test_subtract():\n"
    tests += '    assert calculate("subtract", 20, 3) == 17\n'
    page.get_by_role("textbox", name="Tests code").fill(tests)
    press(page, "Start repair")
    expect(page.get_by_role("button", name="Edit and run again")).to_be_visible(timeout=400_000)
    audit(page, "real-model")
    assert "Verified" in verdict(page).inner_text()
    expect(page.get_by_role("article")).to_contain_text(re.compile("smollm2.*def subtract", re.S))
