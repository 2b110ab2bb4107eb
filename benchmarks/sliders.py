"""Every slider of every lab in real JupyterLab, against `interact` and the bare round trip."""

import os
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import nbformat
import numpy as np
from playwright.sync_api import Locator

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


def measure(lab: Locator) -> dict[str, Any]:
    """A lab's slowest slider under a key and under a drag, and a drag on its picture."""
    result: dict[str, Any] = {}
    sliders = []
    for slider in lab.locator(".widget-slider").all():
        sliders.append((key_ms(slider.locator(".noUi-handle")), len(sliders), slider))
        reset(lab)
    if sliders:
        result["ms"], _, slider = max(sliders)
        result["rested"] = key_ms(slider.locator(".noUi-handle"), pause=400)
        result["sharp"] = lab.page.evaluate("log.sharp - log.keydown")
        reset(lab)
        handle = centre(slider.locator(".noUi-handle").bounding_box())
        result["slider"] = drag(lab.page, handle, slider.locator(".noUi-base").bounding_box())
        reset(lab)
    boxes = [zone.bounding_box() for zone in lab.locator(".nnlecture-zone").all()]
    if boxes:  # the livelier panel: a drag that takes hold of nothing changes no picture
        result["point"] = max(drag(lab.page, centre(box), box) for box in boxes)
    return result


def yardsticks(jupyter: browser.Jupyter, **screen: Any) -> list[float]:
    """The milliseconds of each slider of OWN_PAGE."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, YARDSTICKS)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, jupyter.folder / "yardsticks.ipynb")
    with jupyter.open("yardsticks.ipynb", **screen) as page:
        page.evaluate(LOG)
        page.wait_for_timeout(2000)
        times = []
        for index in range(len(OWN_PAGE)):
            handle = page.locator(".noUi-handle").nth(index)
            handle.evaluate("handle => handle.scrollIntoView({block: 'center'})")
            page.wait_for_timeout(400)
            times.append((key_ms(handle) + key_ms(handle)) / 2)
        return times


def main() -> None:
    """Print a summary, then a row for each lab. DENSITY=2 measures a high-density screen."""
    screen, labs = {"device_scale_factor": float(os.environ.get("DENSITY", 1))}, {}
    with tempfile.TemporaryDirectory() as folder, browser.jupyter(Path(folder)) as jupyter:
        # A machine's speed drifts, so each chapter is set against `interact` before and after it.
        rounds = [yardsticks(jupyter, **screen)]
        for path in chapters.CHAPTERS:
            with jupyter.open(path.name, **screen) as page:
                page.evaluate(LOG)
                measured = {
                    f"{path.name[1]}.{number} `{name}`": measure(browser.show_lab(page, name))
                    for number, name in enumerate(chapters.lab_names(path), 1)
                }
            rounds.append(yardsticks(jupyter, **screen))
            interact = (rounds[-2][0] + rounds[-1][0]) / 2
            labs |= {name: lab | {"interact": interact} for name, lab in measured.items()}

    def row(name: str, pick: Any, key: str, target: int) -> tuple[str, ...]:
        times, shares = zip(*[(v[key], v[key] / v["interact"]) for v in labs.values() if key in v])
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
            (name, f"{lab['ms']:.0f}" if "ms" in lab else "")
            + tuple(f"{lab[kind][0]:.0f}" if kind in lab else "" for kind in drags)
            for name, lab in labs.items()
        ],
    )
