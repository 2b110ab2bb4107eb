"""Real JupyterLab, started by `nnlecture start` on loopback, in headless Chromium."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playwright.sync_api import Browser, Locator, Page, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
COMMAND = (str(Path(sys.executable).with_name("nnlecture")),)
OPTIONS = (
    "--no-browser", "--allow-root", "--expose-app-in-browser", "--ServerApp.port_retries=200",
    "--JupyterNotebookApp.expose_app_in_browser=True",
    "--LabApp.news_url=None", "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
)  # fmt: skip
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
TRACK_REQUESTS = """(_, {msg, direction}) => {
    const {msg_type, msg_id} = msg.header;
    if (direction === "send" && msg_type === "comm_msg") unanswered.add(msg_id);
    if (msg.content.execution_state === "idle") unanswered.delete(msg.parent_header.msg_id);
}"""

# Counts each canvas's frames, leaving out those that only make the last one sharp.
# The first may be drawn before the canvas is in the page, where no listener would hear of it.
COUNT_FRAMES = """HTMLCanvasElement.prototype.dispatchEvent = function (event) {
    this.frames = this.frames ? this.frames + !event.detail?.rested : 1;
    return EventTarget.prototype.dispatchEvent.call(this, event);
}"""


@dataclass
class Jupyter:
    """A running server with the course in `folder`, and a browser."""

    folder: Path
    info: dict[str, Any]  # what the server says of itself: url, token, hostname
    browser: Browser

    @contextmanager
    def open(self, name: str, app: str = "lab", run: bool = True, **screen: Any) -> Iterator[Page]:
        """Open a notebook and run all of it. `screen` goes to Playwright's `new_context`."""
        context = self.browser.new_context(**{"viewport": {"width": 1400, "height": 1000}} | screen)
        context.add_init_script(COUNT_FRAMES)
        page = context.new_page()
        page.set_default_timeout(120_000)
        where = f"lab/workspaces/{time.time_ns()}/tree" if app == "lab" else "notebooks"
        try:
            page.goto(f"{self.info['url']}{where}/{quote(name)}?token={self.info['token']}")
            kernel = f"{NOTEBOOK}?.sessionContext?.session?.kernel"
            page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'")
            page.evaluate(f"async () => {{ await {kernel}.info }}")
            page.evaluate(f"{kernel}.anyMessage.connect({TRACK_REQUESTS}); unanswered = new Set()")
            if run:
                command(page, "notebook:run-all-cells")
            yield page
            page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
        finally:
            context.close()


@contextmanager
def jupyter(folder: Path, start: tuple[str, ...] = COMMAND) -> Iterator[Jupyter]:
    """Run `nnlecture start FOLDER`, away from the user's own Jupyter settings."""
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        places = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
        log = Path(home, "log")
        settings = Path(home, "lab/user-settings/@jupyterlab/apputils-extension")
        settings.mkdir(parents=True)  # the question about news would cover the labs
        (settings / "notification.jupyterlab-settings").write_bytes(b'{"fetchNews": "false"}')
        with log.open("wb") as file:
            server = subprocess.Popen(
                [*start, "start", str(folder), *OPTIONS],
                env=os.environ | dict.fromkeys(places, home), cwd=home, stdout=file, stderr=file,
            )  # fmt: skip
        try:
            deadline = time.monotonic() + 120
            while b"is running at" not in log.read_bytes():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(log.read_text(encoding="utf-8", errors="replace"))
                time.sleep(0.1)
            info = json.loads(next(Path(home).glob("jpserver-*.json")).read_bytes())
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
            yield Jupyter(folder, info, browser)
        finally:
            server.terminate()
            server.wait()


def command(page: Page, name: str, **arguments: Any) -> None:
    """Run one of JupyterLab's commands to its end."""
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def show_lab(page: Page, name: str) -> Locator:
    """Scroll to the lab whose function has this name, and wait for its picture."""
    page.evaluate(
        f"""async (name) => {{
            const notebook = {NOTEBOOK}.content;
            const index = notebook.widgets.findIndex(
                (cell) => cell.model.type === "code"
                    && cell.model.sharedModel.getSource().includes(`def ${{name}}(`));
            notebook.activeCellIndex = index;
            await notebook.scrollToItem(index, "end");
            notebook.widgets[index].node.dataset.lab = name;
        }}""",
        name,
    )
    lab = page.locator(f"[data-lab='{name}'] .nnlecture-lab")
    page.wait_for_function("canvas => canvas.frames", arg=lab.locator("canvas").element_handle())
    lab.evaluate("lab => lab.scrollIntoView({block: 'center'})")
    return lab


def after_new_picture(lab: Locator, action: Callable[[], Any]) -> None:
    """Do something to a lab, and wait until its picture has been replaced."""
    canvas = lab.locator("canvas").element_handle()
    before = canvas.evaluate("canvas => canvas.frames")
    action()
    replaced = "([canvas, before]) => canvas.frames > before"
    lab.page.wait_for_function(replaced, arg=[canvas, before], timeout=30_000)


def settle(page: Page) -> None:
    """Wait until the kernel has answered every move of a control."""
    for _ in range(3):
        page.wait_for_timeout(80)
        page.wait_for_function("!unanswered.size", timeout=20_000)
