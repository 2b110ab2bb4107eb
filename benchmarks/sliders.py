"""Every slider of every lab in real JupyterLab, against `interact` and the bare round trip."""

import os
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import nbformat
import numpy as np
from playwright.sync_api import Locator, Page

from tools import browser, chapters

from .hands import LOG, centre, drag, key_ms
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
    """@nn.lab(panels=2, eta=nn.slider(1e-3, 1, log=True))
def with_our_plots(left, right, eta=0.05):
    run = nn.lms(X, d, eta)
    nn.plots.weight_path(left, run, around=best)
    nn.plots.learning_curve(right, run)
""",
    """@nn.lab(panels=2, eta=nn.slider(1e-3, 1, log=True))
def word_for_word(left, right, eta=0.05):
    run = nn.lms(X, d, eta)
    left.contour(*grid, best.mse_at(np.moveaxis(grid, 0, -1)), 12)
    left.plot(*run.weights.T)
    left.set(xlabel="w1", ylabel="w2")
    right.semilogy(run.e**2)
    right.set(xlabel="step", ylabel="squared error")
""",
]
OWN_PAGE = [
    "`interact`",
    "The bare round trip",
    "A student's lab, with `nn.plots`",
    "A student's lab: the `interact` code, word for word",
]


def reset(lab: Locator) -> None:
    """Put a lab back to its defaults."""
    lab.get_by_text("Reset", exact=True).click()
    browser.settle(lab.page)


def slider_times(lab: Locator) -> list[float]:
    """The milliseconds of each slider under a key."""
    times = []
    for handle in lab.locator(".noUi-handle").all():
        times.append(key_ms(handle, presses=5))
        reset(lab)
    return times


def measure(lab: Locator, times: Any) -> dict[str, Any]:
    """A lab's slowest slider after a rest and under a drag, and a drag on its picture."""
    slider = lab.locator(".widget-slider").nth(int(times.argmax()))
    handle, result = slider.locator(".noUi-handle"), {"ms": times.max()}
    result["rested"] = key_ms(handle, pause=400, presses=3)
    result["sharp"] = lab.page.evaluate("log.sharp - log.keydown")
    reset(lab)
    track = slider.locator(".noUi-base").bounding_box()
    result["slider"] = drag(lab.page, centre(handle.bounding_box()), track)
    reset(lab)
    boxes = [zone.bounding_box() for zone in lab.locator(".nnlecture-zone").all()]
    if boxes:  # the livelier panel: a drag that takes hold of nothing changes no picture
        result["point"] = max(drag(lab.page, centre(box), box) for box in boxes)
    return result


def chapter(page: Page, names: list[str]) -> list[dict[str, Any]]:
    """Each lab's figures. A slider's is the median of three visits, so one stall cannot set it."""
    page.evaluate(LOG)
    visits = [[slider_times(browser.show_lab(page, name)) for name in names] for _ in range(3)]
    return [
        measure(browser.show_lab(page, name), np.median(times, axis=0))
        for name, *times in zip(names, *visits)
    ]


def yardsticks(page: Page) -> list[float]:
    """The milliseconds of each slider of OWN_PAGE, from a new run of its cells."""
    browser.command(page, "notebook:run-all-cells")
    times = []
    for index in range(len(OWN_PAGE)):
        handle = page.locator(".noUi-handle").nth(index)
        handle.evaluate("handle => handle.scrollIntoView({block: 'center'})")
        page.wait_for_timeout(500)
        times.append(key_ms(handle))
    return times


def main() -> None:
    """Print a summary, then a row for each lab. DENSITY=2 measures a high-density screen."""
    screen, labs = {"device_scale_factor": float(os.environ.get("DENSITY", 1))}, {}
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, YARDSTICKS)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    with tempfile.TemporaryDirectory() as folder, browser.jupyter(Path(folder)) as jupyter:
        nbformat.write(notebook, jupyter.folder / "yardsticks.ipynb")
        with jupyter.open("yardsticks.ipynb", **screen) as own_page:
            own_page.evaluate(LOG)
            rounds = [yardsticks(own_page)]
            for path in chapters.CHAPTERS:
                names = chapters.lab_names(path)
                with jupyter.open(path.name, **screen) as page:
                    measured = chapter(page, names)
                # A machine's speed drifts, so a chapter is set against `interact` before and after.
                rounds.append(yardsticks(own_page))
                interact = {"interact": (rounds[-2][0] + rounds[-1][0]) / 2}
                for number, (name, lab) in enumerate(zip(names, measured), 1):
                    labs[f"{path.name[1]}.{number} `{name}`"] = lab | interact

    def row(name: str, pick: Any, key: str, target: int) -> tuple[str, ...]:
        times, shares = zip(*[(v[key], v[key] / v["interact"]) for v in labs.values()])
        return name, f"{pick(times):.0f} ms", against(1 / pick(shares), target), f"{target}×"

    times = np.array(rounds)
    summary = [
        row("The median lab", median, "ms", 8),
        row("The slowest lab", max, "ms", 4),
        row("The median lab, after a rest", median, "rested", 8),
        ("The same press, until all is sharp", row("", median, "sharp", 0)[1], "", ""),
    ]
    for name, ms in zip(OWN_PAGE, times.T):
        summary.append((name, f"{median(ms):.0f} ms", f"{median(times[:, 0] / ms):.1f}×", ""))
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
            (name, f"{lab['ms']:.0f}")
            + tuple(f"{lab[kind][0]:.0f}" if kind in lab else "" for kind in drags)
            for name, lab in labs.items()
        ],
    )
