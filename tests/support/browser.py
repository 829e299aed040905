"""Chromium for tests. A test asks for `page`.

Chromium runs for the whole session, but Playwright only for a module at a time: it keeps an event
loop running in the test's thread, and Django's ORM refuses to work beside one.
"""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}
PATIENCE_SECONDS = 60

_AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"
_FLAGS = [
    "--headless",
    "--remote-debugging-port=0",
    "--no-first-run",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--disable-component-update",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
]
_REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`));
"""


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    """The address of a running Chromium."""
    # The whole browser would build a window for each test, which costs more than most tests do.
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if program is None:
        pytest.skip("missing program: chromium")
    profile = tmp_path_factory.mktemp("chromium")
    command = [program, *_FLAGS, f"--user-data-dir={profile}", "about:blank"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    with (profile / "log").open("wb") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, process_group=0)
    try:
        yield _address(process, profile)
    finally:
        # Debian's command is a script, which would not pass a signal on.
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 2)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # For the module's own tests: the loop is idle whenever their code runs.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.connect_over_cdp(chromium)


@pytest.fixture
def page(browser, request):
    """A fresh desktop page. A console error, an exception or a CSP violation fails the test."""
    problems = []
    with browser.new_context(viewport=DESKTOP, locale="en-GB") as context:
        context.add_init_script(_REPORT_VIOLATIONS)
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page = context.new_page()
        yield page
        if not page.is_closed():
            page.evaluate("0")  # A round trip, so that the last reports arrive.
    if request.node.get_closest_marker("requests_may_fail"):
        problems = [each for each in problems if not each.startswith("Failed to load resource")]
    assert problems == [], f"the browser reported {problems}"


def accessibility_problems(page):
    """What axe-core finds wrong with the page as it stands: for each rule, the elements."""
    if not _AXE.exists():
        pytest.skip("missing program: axe-core")
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text(encoding="utf-8"))
    # Preloading fetches the stylesheets again, which a strict policy may forbid.
    violations = page.evaluate("axe.run({preload: false}).then((found) => found.violations)")
    return {each["id"]: [node["html"] for node in each["nodes"]] for each in violations}


def _address(process, profile):
    announcement = profile / "DevToolsActivePort"
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if announcement.exists() and len(lines := announcement.read_text().split()) == 2:
            return "ws://127.0.0.1:{}{}".format(*lines)
        time.sleep(0.05)
    pytest.fail(f"Chromium did not start:\n{(profile / 'log').read_text()}")
