"""A lab's dealings with the notebook around it: style, warnings, stored previews and clean-up."""

import base64
import io
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image
from threadpoolctl import ThreadpoolController

from ..style import RC
from .easel import DPI, WIDTH, Easel, Layout

# JupyterLab can move a slider in one thread while a cell runs in another, and matplotlib
# is not safe for that.
ONE_AT_A_TIME = threading.RLock()
_THREADS = ThreadpoolController()
_live: dict[str, tuple[Any, list[Callable[[], None]]]] = {}  # cell → (its run, ways to close)


@contextmanager
def drawing() -> Iterator[None]:
    """The course's style, leaving the student's own matplotlib settings as they were.

    NumPy keeps to one thread: its helpers would go on spinning on the core that the browser needs.
    """
    with ONE_AT_A_TIME, matplotlib.rc_context(RC), _THREADS.limit(limits=1):
        yield


@contextmanager
def heard() -> Iterator[list[str]]:
    """Collect this thread's warnings as sentences."""
    caught: list[str] = []
    thread, pass_on = threading.get_ident(), warnings.showwarning

    def hear(message: Any, category: type[Warning], *where: Any) -> None:
        if threading.get_ident() != thread:
            pass_on(message, category, *where)
        elif not issubclass(category, DeprecationWarning | PendingDeprecationWarning):
            caught.append(str(message))

    with warnings.catch_warnings(action="always"):
        warnings.showwarning = hear  # type: ignore[assignment]
        yield caught


def still(draw: Callable[..., Any], layout: Layout, values: dict[str, Any]) -> Figure:
    """A figure drawn from nothing. A caption hangs below its edge, where saving will find it."""
    with drawing():
        easel = Easel(layout)
        caption, _ = easel.sketch(draw, values)
        figure = easel.finish()
        if caption:
            lines = [textwrap.fill(line, 108) for line in caption.splitlines()]
            font: dict[str, Any] = {"family": ["DejaVu Sans Mono", *RC["font.family"]], "size": 10}
            figure.text(0.01, -0.01, "\n".join(lines), va="top", parse_math=False, **font)
        figure.draw_without_rendering()  # makes the ticks now, in the course's style
    return figure


def coordinates(panel: Any) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """A panel's present mappings: shares of the picture → data, and data → CSS pixels."""
    transform, size = panel.transData.frozen(), panel.figure.bbox.size
    inside = panel.bbox.get_points().copy()
    return (
        lambda shares: transform.inverted().transform(np.clip(shares * size, *inside)),
        transform.transform,
    )


def in_notebook() -> bool:
    """Whether there is a page to show things on."""
    return hasattr(get_ipython(), "kernel")


def show(figure: Figure, title: str, alt: str, widget: Any = None) -> None:
    """Show the widget where widgets work, and a PNG of the figure anywhere else."""
    with drawing():
        depth = min(
            [text.get_window_extent().y0 / figure.dpi - 0.08 for text in figure.texts] + [0]
        )
        drawn, file = io.BytesIO(), io.BytesIO()
        box = Bbox([[0, depth], [WIDTH, figure.get_figheight()]])
        figure.savefig(drawn, format="tiff", dpi=DPI, bbox_inches=box)
    # A palette makes the stored picture a third of the size.
    Image.open(drawn).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(file, "PNG")
    views = {
        "text/plain": f"{title}: {alt}",
        "image/png": base64.b64encode(file.getvalue()).decode(),
    }
    if widget is not None:
        views = widget._repr_mimebundle_() | views
    display(views, raw=True, metadata={"image/png": {"alt": alt}})


def replace_earlier(name: str, close_new: Callable[[], None]) -> None:
    """Close the labs that an earlier run of this cell made. A copy of the cell keeps its own."""
    shell: Any = get_ipython()
    request = shell.get_parent() if in_notebook() else {}
    cell = request.get("metadata", {}).get("cellId")
    run = request["header"]["msg_id"] if cell else object()
    earlier_run, closers = _live.get(cell or name, (run, []))
    if earlier_run != run:
        while closers:
            closers.pop()()
    _live[cell or name] = run, [*closers, close_new]


def close(widgets: Iterable[Any]) -> None:
    """Close widgets with all their parts, each of which ipywidgets would keep alive."""
    for widget in widgets:
        parts = [getattr(widget, part) for part in ("layout", "style") if widget.has_trait(part)]
        close([*getattr(widget, "children", []), *parts])
        widget.close()
