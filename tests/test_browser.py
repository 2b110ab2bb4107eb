"""Real JupyterLab in Chromium: keys, mouse and touch in, pictures out."""

import os
import re
import urllib.error
import urllib.request
from unittest import mock

import nbformat
import pytest
from playwright.sync_api import expect

from tools import browser
from tools.browser import after_new_picture, command, settle, show_lab

pytestmark = pytest.mark.skipif(
    not browser.CHROMIUM and not os.environ.get("CI"), reason="needs `chromium` on the PATH"
)
expect.set_options(timeout=30_000)

CELLS = [
    "import time, warnings, ipywidgets\nimport numpy as np\nimport nnlecture as nn\nframes = []",
    """@nn.lab(panels=2, dots=nn.pointer(lambda dots, stroke: [*dots, stroke.end], panel=1))
def target(left, right, dots=()):
    right.set(xlim=(-10, 10), ylim=(1, 100), yscale="log")
    right.plot(5, 20, "o", color="red", markersize=8)
    right.plot(-5, 3, "o", color="lime", markersize=8)
    right.plot(*np.reshape(dots, (-1, 2)).T, "kx", markersize=2)
    time.sleep(0.1)
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in dots) or "none"
""",
    """@nn.lab(n=nn.slider(0, 100))
def slow(ax, n=50):
    frames.append(n)
    time.sleep(0.3)
    if n == 100:
        warnings.warn("<b>too many</b>")
    ax.plot([0, 1 / n])
    return f"n={n} frames={len(frames)} widgets={len(ipywidgets.widgets.widget._instances)}"
""",
    """@nn.lab(step=nn.stepper(lambda: 300, ms=100))
def stepped(ax, step=0):
    return f"{step}", nn.sound("tone", np.zeros(4000 * (1 + step % 2)), 8000)
""",
]
# Where a colour is in the picture as the page shows it: found from the pixels, not the engine.
FIND_COLOUR = """(image, channel) => {
    const [width, height] = [image.width, image.height];
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const pixels = canvas.getImageData(0, 0, width, height).data;
    const box = image.getBoundingClientRect();
    let x = 0, y = 0, count = 0;
    for (let i = 0; i < width * height; i++) {
        const [r, g, b] = pixels.subarray(4 * i, 4 * i + 3);
        if (2 * [r, g][channel] - r - g - b > 200) {
            x += i % width + 0.5; y += Math.floor(i / width) + 0.5; count++;
        }
    }
    return [box.left + x / count * box.width / width, box.top + y / count * box.height / height];
}"""
# Settings that make the server note how the browser's socket is set when a message comes.
NOTES_NODELAY = """
import pathlib, socket
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler as Handler

def on_message(self, message, usual=Handler.on_message):
    on = self.ws_connection.stream.socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    pathlib.Path(self.contents_manager.root_dir, f"nodelay-{bool(on)}").touch()
    return usual(self, message)

Handler.on_message = on_message
"""


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    settings = tmp_path_factory.mktemp("settings")
    (settings / "jupyter_server_config.py").write_text(NOTES_NODELAY, encoding="utf-8")
    with (
        mock.patch.dict(os.environ, JUPYTER_CONFIG_PATH=str(settings)),
        browser.jupyter(tmp_path_factory.mktemp("course") / "내 강의") as running,
    ):
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, running.folder / "engine.ipynb")
        yield running


def caption(lab):
    settle(lab.page)
    assert not lab.locator(".nnlecture-stale").count(), lab.inner_text()
    return lab.locator(".nnlecture-caption").inner_text()


def dots(lab):
    return [float(number) for number in re.split("[ ,]", caption(lab))]


def drag_slider(lab, to, steps=1):
    track = lab.locator(".noUi-base").first.bounding_box()
    lab.locator(".noUi-handle").first.hover()
    lab.page.mouse.down()
    lab.page.mouse.move(track["x"] + to * track["width"], track["y"], steps=steps)
    lab.page.mouse.up()


def test_start_stays_on_localhost_and_wants_its_token(jupyter):
    assert jupyter.info["hostname"] in ("localhost", "127.0.0.1") and jupyter.info["token"]
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(jupyter.info["url"] + "api/contents")


def test_start_sends_the_kernels_messages_without_delay(jupyter):
    with jupyter.open("engine.ipynb", run=False):
        assert {note.name for note in jupyter.folder.glob("nodelay-*")} == {"nodelay-True"}


def test_a_chapter_runs_its_sliders_move_its_pictures_and_it_presents(jupyter):
    with jupyter.open("03_lms.ipynb") as page:
        lab = show_lab(page, "lms_walk")
        image, handle = lab.locator("canvas"), lab.locator(".noUi-handle").first
        before = image.screenshot()
        after_new_picture(lab, lambda: handle.press("ArrowRight"))
        assert image.screenshot() != before and len(image.get_attribute("aria-label")) > 20

        handle.hover()  # in the middle of a drag
        box = handle.bounding_box()
        icons = []
        page.expose_function("new_icon", lambda: icons.append(1))
        page.evaluate("""document.querySelectorAll("link.favicon").forEach((link) =>
            new MutationObserver(() => new_icon()).observe(link, {attributes: true}))""")
        page.mouse.down()
        after_new_picture(lab, lambda: page.mouse.move(box["x"] - 30, box["y"]))
        page.mouse.up()
        settle(page)
        assert not icons  # each new icon for the tab is a request to the server

        command(page, "deck:start")
        expect(page.locator("body")).to_have_attribute("data-jp-deck-mode", "presenting")
        expect(page.locator(".nnlecture-lab:visible")).to_have_count(1)
        after_new_picture(lab, lambda: drag_slider(lab, 0.2))
        expect(image).to_be_in_viewport(ratio=0.99)
        command(page, "deck:stop")


def test_controls_messages_and_running_a_cell_again(jupyter):
    with jupyter.open("engine.ipynb") as page:
        lab = show_lab(page, "stepped")
        lab.get_by_title("Step forward").click()
        assert caption(lab) == "1"
        expect(lab.locator("audio")).to_have_js_property("duration", 1)
        play = lab.locator(".widget-play button").first
        play.click()
        expect(lab.locator(".nnlecture-caption")).to_have_text(re.compile(r"\d\d"))
        play.click()
        paused = int(caption(lab))
        lab.get_by_title("Step back").click()
        assert int(caption(lab)) == paused - 1

        lab = show_lab(page, "slow")
        message = lab.locator(".nnlecture-message")
        drag_slider(lab, 1.05, steps=40)
        expect(message).to_have_text("<b>too many</b>")
        n, frames, widgets = map(int, re.findall(r"\d+", caption(lab)))
        assert n == 100 and frames < 30  # the latest value wins: not a frame for each of 40 moves
        drag_slider(lab, -0.05)
        expect(message).to_contain_text("ZeroDivisionError")
        lab.get_by_text("Reset").click()
        expect(message).to_have_text("")

        for _ in range(2):
            command(page, "notebook:run-cell")
        lab = show_lab(page, "slow")
        after_new_picture(lab, lambda: drag_slider(lab, 0.2))
        assert caption(lab).endswith(f"widgets={widgets}")


def test_a_frame_that_an_error_left_soft_turns_sharp_when_the_error_clears(jupyter):
    with jupyter.open("engine.ipynb", device_scale_factor=2) as page:
        lab = show_lab(page, "slow")
        drag_slider(lab, 0.02)
        handle, canvas = lab.locator(".noUi-handle"), lab.locator("canvas")
        assert caption(lab).startswith("n=2 ")
        for _ in range(2):  # n = 0 fails before the frame of n = 1 can rest
            handle.press("ArrowLeft")
        expect(lab.locator(".nnlecture-stale")).to_have_count(1)
        page.wait_for_timeout(400)
        canvas.evaluate("c => c.addEventListener('load', (e) => (c.rested = e.detail.rested))")
        handle.press("ArrowRight")
        expect(canvas).to_have_js_property("rested", True)


# The picture as the page has it, cut into a part that moves and a part that does not.
HALVES = """(canvas) => [0, 0.5].map((start) => {
    const {width, height} = canvas;
    const {data} = canvas.getContext("2d").getImageData(start * width, 0, width / 2, height);
    return data.reduce((hash, byte) => (31 * hash + byte) | 0, 0);
})"""


def test_on_a_dense_screen_still_parts_stay_sharp_and_the_rest_follow(jupyter):
    with jupyter.open("engine.ipynb", device_scale_factor=2) as page:
        lab = show_lab(page, "target")
        canvas = lab.locator("canvas")
        expect(canvas).to_have_js_property("width", 1920)
        first = canvas.evaluate(HALVES)
        canvas.evaluate(
            f"c => (c.seen = [], c.addEventListener('load', () => c.seen.push(({HALVES})(c))))"
        )
        for frames, control in (2, ".nnlecture-zone"), (4, "button"):  # add a dot, then reset
            lab.locator(control).click()
            page.wait_for_function(f"c => c.seen.length == {frames}", arg=canvas.element_handle())
        page.wait_for_timeout(500)
        draft, sharp, _, last = canvas.evaluate("c => c.seen")  # and no frame after those
        assert draft[0] == sharp[0] == first[0] and len({draft[1], sharp[1], first[1]}) == 3
        assert last == first


@pytest.mark.parametrize(
    ("app", "width", "density", "touch"), [("lab", 1400, 2, False), ("notebook", 700, 1, True)]
)
def test_the_pointer_lands_where_the_eye_sees_it(jupyter, app, width, density, touch):
    screen = {"viewport": {"width": width, "height": 900}, "device_scale_factor": density}
    with jupyter.open("engine.ipynb", app, has_touch=touch, **screen) as page:
        lab = show_lab(page, "stepped")
        lab.locator(".noUi-handle").press("ArrowRight")
        assert caption(lab) == "1"
        lab = show_lab(page, "target")
        image = lab.locator("canvas")
        sharp = "i => i.width >= 0.95 * i.clientWidth * devicePixelRatio"
        page.wait_for_function(sharp, arg=image.element_handle())
        for zoom in (1, 0.7):
            lab.evaluate(f"lab => lab.style.zoom = {zoom}")
            red, green = (image.evaluate(FIND_COLOUR, channel) for channel in (0, 1))
            if touch:
                page.touchscreen.tap(*red)
                finger = page.context.new_cdp_session(page)
                for kind, places in [("Start", [red]), ("Move", [green]), ("End", [])]:
                    points = [{"x": x, "y": y} for x, y in places]
                    event = {"type": f"touch{kind}", "touchPoints": points}
                    finger.send("Input.dispatchTouchEvent", event)
                page.touchscreen.tap(*red)
            else:
                page.mouse.click(*red)
                page.mouse.down()
                page.mouse.move(*green, steps=8)
                page.mouse.up()
                page.mouse.click(*red)
            assert dots(lab) == pytest.approx([5, 20, -5, 3, 5, 20], rel=0.04)
            lab.get_by_text("Reset").press("Enter")
            assert caption(lab) == "none"
