"""A real Chromium, for the tests of pages."""

import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no Chromium here")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with api.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def visit(browser):
    """Open a page. To the end of the test it must raise nothing, log nothing and fetch nothing."""
    context, trouble = browser.new_context(offline=True), []
    page = context.new_page()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda ask: ask.is_navigation_request() or trouble.append(ask.url))

    def open_page(path, width=1200, link=""):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.resolve().as_uri() + link)
        return page

    yield open_page
    context.close()
    assert not trouble
