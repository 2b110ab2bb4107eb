"""One kept figure, on which a lab draws frame after frame."""

import copy
import warnings
from collections.abc import Callable, Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from matplotlib._pylab_helpers import Gcf
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from .layers import Layers, Sheet, Sorter
from .panel import Panel
from .patches import Pixels

WIDTH, DPI = 9.6, 100  # inches, and CSS pixels in each
LEFT, RIGHT, TOP, BOTTOM, BARE, LEGEND_ROW = 0.85, 0.2, 0.38, 0.6, 0.14, 0.25  # margins


class Layout(NamedTuple):
    """A grid of panels."""

    rows: int
    columns: int
    widths: Sequence[float]  # each column's share
    height: float  # inches


class Easel:
    """A figure of panels, which a lab sketches on and which is then painted into pixels."""

    def __init__(self, layout: Layout) -> None:
        self.shape, self.height = (layout.rows, layout.columns), layout.height
        self.edges = WIDTH * np.cumsum([0, *layout.widths]) / sum(layout.widths)
        bands = _in_pixels(np.linspace(0, self.height, layout.rows + 1))
        self.cells = list(product(bands, _in_pixels(self.edges)))  # each panel's share of a frame
        self._used = self._finished = False
        self._renew()
        self._sheets: dict[float, Sheet] = {}
        self._sorter = Sorter()
        self._layers: Layers | None = None  # of the last sketch, once it has been painted

    def sketch(self, draw: Callable[..., Any], values: dict[str, Any]) -> tuple[str, list[Any]]:
        """Let the lab draw on clean panels. From what it returns: the caption, and the rest."""
        reused = self._used and self._is_plain() and all(p.is_reusable() for p in self.panels)
        if reused:
            for panel in self.panels:
                panel.wipe()
        elif self._used:
            self._renew()
        self._used, self._finished, self._layers = True, False, None
        before = set(Gcf.figs)
        result = draw(*self.panels, **copy.deepcopy(values))  # a lab may alter what it is given
        if strays := set(Gcf.figs) - before:  # each frame would leave one more figure open
            for number in strays:
                Gcf.destroy(number)
            raise TypeError("A lab draws on the axes that it is given: ax.plot, not plt.plot.")
        if reused and not self._is_plain():  # matplotlib lays out only panels that we never placed
            return self.sketch(draw, values)
        if self.figure.get_size_inches().tolist() != [WIDTH, self.height]:
            self.figure.set_size_inches(WIDTH, self.height)
            warnings.warn("A lab keeps its size. Set that with @nn.lab(height=…).", stacklevel=1)
        self._arrange()
        parts = list(result) if isinstance(result, tuple) else [result]
        return "\n".join(part for part in parts if isinstance(part, str)), parts

    def finish(self) -> Figure:
        """The figure with its legends in place, for matplotlib to draw in full."""
        if not self._finished:
            for panel, spot in self._legends:
                Axes.legend(panel, loc="upper center", borderaxespad=0, borderpad=0, **spot)
            if not self._is_plain():  # a colour bar, twin axes or a heading needs room of its own
                self.figure.tight_layout()
        self._finished = True
        return self.figure

    def paint(self, density: float = 1) -> Pixels:
        """The pixels of the last sketch, at `density` of them to a CSS pixel."""
        if not self._is_plain():  # there is no telling how it looks, so all of it is drawn
            self._layers = Layers(object(), [], None, [])
        elif self._layers is None:
            self._layers = self._sorter.sort(self.panels)
        self.figure.set_dpi(DPI * density)
        try:
            if density not in self._sheets:  # keep the ordinary one, and the latest sharp one
                self._sheets = {d: sheet for d, sheet in self._sheets.items() if d == 1}
                self._sheets[density] = Sheet(self.figure)
            return self._sheets[density].paint(self._layers, self.finish)
        finally:
            self.figure.set_dpi(DPI)

    def _renew(self) -> None:
        self.figure = Figure(figsize=(WIDTH, self.height), dpi=DPI)
        FigureCanvasAgg(self.figure)
        grid = self.figure.add_gridspec(*self.shape, width_ratios=np.diff(self.edges))
        cells = np.ndindex(self.shape)
        self.panels: list[Any] = [self.figure.add_subplot(grid[c], axes_class=Panel) for c in cells]
        self._children = self.figure.get_children()
        self._legends: list[tuple[Panel, dict[str, Any]]] = []

    def _is_plain(self) -> bool:
        return self.figure.get_children() == self._children

    def _arrange(self) -> None:
        """Place the panels by fixed margins, so that they stand still while the data move."""
        rows, columns = self.shape
        self._legends = []
        for row in range(rows if self._is_plain() else 0):
            panels = self.panels[row * columns : (row + 1) * columns]
            top, floor = self.height * (1 - row / rows), self.height * (1 - (row + 1) / rows)
            grids = [_legend_grid(p, room) for p, room in zip(panels, np.diff(self.edges))]
            legend_top = floor + 0.03 + LEGEND_ROW * max(lines for lines, _ in grids)
            below = BOTTOM if any(panel.axison for panel in panels) else BARE
            for panel, left, right, (lines, across) in zip(
                panels, self.edges, self.edges[1:], grids
            ):
                start = left + (LEFT if panel.axison else RIGHT)
                box = np.array([[start, legend_top + below], [right - RIGHT, top - TOP]])
                panel.set_position(Bbox(box / [WIDTH, self.height]))
                if lines:
                    anchor = ((left + right) / 2 + 0.1) / WIDTH, legend_top / self.height
                    spot = {"bbox_to_anchor": anchor, "bbox_transform": self.figure.transFigure}
                    self._legends.append((panel, spot | {"ncols": across}))
        if not self._is_plain():
            spot = {"bbox_to_anchor": (0.5, -0.22), "ncols": 2}
            self._legends = [(panel, spot) for panel in self.panels if panel.wants_legend]


def _in_pixels(edges: NDArray[Any]) -> list[slice]:
    return [slice(round(DPI * start), round(DPI * stop)) for start, stop in pairwise(edges)]


def _legend_grid(panel: Panel, room: float) -> tuple[int, int]:
    """The rows and columns of a panel's legend: as many columns as fit in `room` inches."""
    labels = panel.get_legend_handles_labels()[1] if panel.wants_legend else []
    widths = [0.52 + 0.082 * len(label) for label in labels]
    for across in range(len(labels), 1, -1):
        lines, longer = divmod(len(labels), across)  # matplotlib fills column by column
        ends = [k * lines + min(k, longer) for k in range(across + 1)]
        if sum(max(widths[a:b]) for a, b in zip(ends, ends[1:])) <= room - 0.1:
            return lines + (longer > 0), across
    return len(labels), 1
