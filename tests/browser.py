"""Pages in Debian's Chromium.

Leaving the block fails if a page logged an error or asked for anything.
"""

import io
from contextlib import contextmanager

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright


@contextmanager
def opened(path, width=900, height=640, **options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path="/usr/bin/chromium", args=["--enable-unsafe-swiftshader"]
        )
        page, faults = browser.new_page(viewport={"width": width, "height": height}, **options), []
        page.set_default_timeout(120_000)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request",
            lambda each: each.url.startswith(("data:", path.as_uri())) or faults.append(each.url),
        )
        page.goto(path.as_uri())
        yield page
        assert not faults


def picture(page):
    page.evaluate(
        "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
    )
    shot = page.screenshot(clip=page.locator("#view").bounding_box())
    return np.array(Image.open(io.BytesIO(shot)).convert("RGB"), int)


def changed_share(before, after):
    return (abs(before - after).max(axis=2) > 30).mean()
