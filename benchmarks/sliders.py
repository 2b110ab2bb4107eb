"""Every slider of every lab in real JupyterLab, against `interact` and the bare round trip."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import nbformat
from playwright.sync_api import Locator, Page

from tools import browser, chapters

from .report import against, table

YARDSTICKS = [
    "import io, ipywidgets, numpy as np, matplotlib.pyplot as plt, PIL.Image, nnlecture as nn",
    """X, d = nn.data.unknown_system()
best, grid = nn.wiener(X, d), np.mgrid[-1:2:60j, -2:1:60j]
@ipywidgets.interact(eta=ipywidgets.FloatLogSlider(0.05, min=-3, max=0, step=0.05))
def ordinary(eta):
    run = nn.lms(X, d, eta)
    _, (left, right) = plt.subplots(1, 2, figsize=(9.6, 4.4), layout="tight")
    left.contour(*grid, best.mse_at(np.moveaxis(grid, 0, -1)), 12)
    left.plot(*run.weights.T)
    left.set(xlabel="w1", ylabel="w2")
    right.semilogy(run.e**2)
    right.set(xlabel="step", ylabel="squared error")
    plt.show()
""",
    """slider, image = ipywidgets.IntSlider(50), ipywidgets.Image()
def bare(_):
    PIL.Image.new("L", (9, 4), slider.value).save(file := io.BytesIO(), "PNG")
    image.value = file.getvalue()
slider.observe(bare, "value")
bare(None)
ipywidgets.VBox([slider, image])
""",
]
# The page keeps its own log, so that the cost of driving it from outside is not counted.
LOG = """() => {
    window.log = {pictures: []};
    document.addEventListener("load", ({target, detail}) => {
        if (target.matches("img, canvas") && !detail?.rested) log.pictures.push(performance.now());
    }, true);
    for (const kind of ["keydown", "pointerdown", "pointerup"])
        document.addEventListener(kind, (event) => (log[kind] = event.timeStamp), true);
}"""
NEXT_PICTURE = """() => new Promise((done) => {
    if (log.pictures.at(-1) > log.keydown) done();
    document.addEventListener("load", done, {capture: true, once: true});
    setTimeout(done, 3000);
}).then(() => log.pictures.find((time) => time > log.keydown) - log.keydown)"""


def key_ms(handle: Locator) -> float:
    """Milliseconds from a key press to the new picture: the median of seven, all to new values."""
    page, times = handle.page, []
    handle.focus()
    low, now, high = (
        float(handle.get_attribute(f"aria-value{k}") or 0) for k in ("min", "now", "max")
    )
    key = "ArrowRight" if now - low <= high - now else "ArrowLeft"
    for _ in range(8):
        now = float(handle.get_attribute("aria-valuenow") or 0)
        key = "ArrowLeft" if now >= high else "ArrowRight" if now <= low else key
        page.keyboard.press(key)
        times.append(page.evaluate(NEXT_PICTURE))
        page.wait_for_timeout(70)
    return median(ms for ms in times[1:] if ms > 0)  # NaN: that notch changed no pixel


def drag(page: Page, start: tuple[float, float], box: Any) -> tuple[float, float]:
    """Drag to and fro across a box for two seconds: pictures a second, and ms to the last one."""
    page.mouse.move(*start)
    page.mouse.down()
    began = time.perf_counter()
    while (share := (time.perf_counter() - began) / 2) < 1:
        across = 0.1 + 0.8 * abs((4 * share + 0.5) % 2 - 1)
        page.mouse.move(box["x"] + across * box["width"], start[1])
    page.mouse.up()
    browser.settle(page)
    log = page.evaluate("log")
    during = [t for t in log["pictures"] if log["pointerdown"] < t < log["pointerup"]]
    rate = 1000 * len(during) / (log["pointerup"] - log["pointerdown"])
    return rate, max(0, log["pictures"][-1] - log["pointerup"])


def centre(box: Any) -> tuple[float, float]:
    """The middle of a bounding box."""
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def measure(lab: Locator) -> dict[str, Any]:
    """A lab's slowest slider under a key and under a drag, and a drag on its picture."""
    result: dict[str, Any] = {}
    sliders = []
    for slider in lab.locator(".widget-slider").all():
        sliders.append((key_ms(slider.locator(".noUi-handle")), len(sliders), slider))
        lab.get_by_text("Reset", exact=True).click()
        browser.settle(lab.page)
    if sliders:
        result["ms"], _, slider = max(sliders)
        handle = centre(slider.locator(".noUi-handle").bounding_box())
        result["slider"] = drag(lab.page, handle, slider.locator(".noUi-base").bounding_box())
        lab.get_by_text("Reset", exact=True).click()
        browser.settle(lab.page)
    boxes = [zone.bounding_box() for zone in lab.locator(".nnlecture-zone").all()]
    if boxes:  # the livelier panel: a drag that takes hold of nothing changes no picture
        result["point"] = max(drag(lab.page, centre(box), box) for box in boxes)
    return result


def yardsticks(jupyter: browser.Jupyter, **screen: Any) -> list[float]:
    """The milliseconds of an ordinary `interact` lab, and of a picture of 9 × 4 pixels."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, YARDSTICKS)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, jupyter.folder / "yardsticks.ipynb")
    with jupyter.open("yardsticks.ipynb", **screen) as page:
        page.evaluate(LOG)
        page.wait_for_timeout(2000)
        handles = [page.locator(".noUi-handle").nth(index) for index in (0, 1)]
        return [median(key_ms(handle) for _ in range(3)) for handle in handles]


def main() -> None:
    """Print a summary, then a row for each lab. DENSITY=2 measures a high-density screen."""
    screen, labs = {"device_scale_factor": float(os.environ.get("DENSITY", 1))}, {}
    with tempfile.TemporaryDirectory() as folder, browser.jupyter(Path(folder)) as jupyter:
        interact, bare = yardsticks(jupyter, **screen)
        for path in chapters.CHAPTERS:
            with jupyter.open(path.name, **screen) as page:
                page.evaluate(LOG)
                for number, name in enumerate(chapters.lab_names(path), 1):
                    label = f"{path.name[1]}.{number} `{name}`"
                    labs[label] = measure(browser.show_lab(page, name))
    keys = [lab["ms"] for lab in labs.values() if "ms" in lab]
    summary = [
        ("`interact`", f"{interact:.0f} ms", "", ""),
        ("The bare round trip", f"{bare:.0f} ms", f"{interact / bare:.1f}×", ""),
        ("The median lab", f"{median(keys):.0f} ms", against(interact / median(keys), 8), "8×"),
        ("The slowest lab", f"{max(keys):.0f} ms", against(interact / max(keys), 4), "4×"),
    ]
    table("Key press to picture", " | Time | Against `interact` | Target", summary)
    drags = {
        kind: [lab[kind] for lab in labs.values() if kind in lab] for kind in ("slider", "point")
    }
    table(
        "A two-second drag",
        "Of a | Pictures a second, median lab | Slowest | Frames after release, median | Most",
        [
            (kind, *(f"{f(rate for rate, _ in pairs):.0f}" for f in (median, min)))
            + tuple(f"{f(rate * late / 1000 for rate, late in pairs):.1f}" for f in (median, max))
            for kind, pairs in drags.items()
        ],
    )
    table(
        "Each lab",
        "Lab | Slowest slider, ms | Its drag, pictures a second | Drag on the picture",
        [
            (name, f"{lab['ms']:.0f}" if "ms" in lab else "")
            + tuple(f"{lab[kind][0]:.0f}" if kind in lab else "" for kind in drags)
            for name, lab in labs.items()
        ],
    )
