"""Opens a report in headless Chromium, for its tests and its benchmark."""

import html
import json
import re
import subprocess
from pathlib import Path

HELPERS = Path(__file__).with_name("browser.js")
DARK = "--blink-settings=preferredColorScheme=0"


def chromium(page, *flags):
    """What Chromium prints for the page. Its sandbox does not start as root, or in containers."""
    command = [
        "chromium",
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-first-run",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--window-size=1200,900",
        f"--user-data-dir={page.parent / 'browser'}",
        *flags,
        page.as_uri(),
    ]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout


def evaluate(page, expression, *flags):
    """The value of a JavaScript expression in the drawn page, where browser.js is at hand."""
    probed = page.with_name("probed.html")
    text = page.read_text().replace("<head>", f"<head><script>{HELPERS.read_text()}</script>", 1)
    probed.write_text(f"{text}<script>probe.answer(() => ({expression}))</script>")

    found = re.search(r'<pre id="answer">(.*?)</pre>', chromium(probed, "--dump-dom", *flags), re.S)
    answer = json.loads(html.unescape(found[1]))
    assert not answer["errors"], answer["errors"]
    return answer["value"]
