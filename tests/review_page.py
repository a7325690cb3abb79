"""A reviewer at the review page."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}


class Doctor:
    """The page's timers run on a clock of the test's own, so that reading a term takes no real time."""

    def __init__(self, context, path, name=None):
        self.events = []  # requests, errors and dialogs: there should be none
        self.page = context.new_page()
        self.page.on(
            "request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or self.events.append(sent)
        )
        self.page.on("pageerror", lambda error: self.events.append(error))
        self.page.on("dialog", lambda dialog: self.events.append(dialog.message))
        self.page.add_init_script("window.setTimeout = (action) => ((window.finishReading = action), 1)")
        self.page.goto(path.as_uri())
        if name:
            self.page.fill("#name", name)
            self.page.press("#name", "Enter")

    @property
    def term(self):
        return self.page.inner_text("#term")

    def sees(self, part):
        return self.page.inner_text(f"#{part}")

    def read(self):
        self.page.evaluate("window.finishReading?.()")

    def type(self, text):
        self.read()
        self.page.keyboard.type(text)

    def press(self, label, touch=False):
        self.read()
        button = self.page.get_by_role("button", name=label).first
        (button.tap if touch else button.click)(timeout=5000)

    def go_to(self, term):
        self.page.fill("#search", term)
        self.page.press("#search", "Enter")

    def save(self):
        with self.page.expect_download() as download:
            self.page.click("#save")
        path = Path(tempfile.mkdtemp(dir=".")).absolute() / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def load(self, path):
        self.page.set_input_files("#file", path)
        expect(self.page.locator("#file")).to_have_value("")
