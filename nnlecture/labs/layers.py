"""A figure as three layers, so that a frame draws again only what looks different.

Ticks, labels and legends cost far more to draw than data, and seldom change. They are the
background, which is drawn once and then pasted back. An axis that has been seen to change, as
one that follows its data does, moves to the middle layer. In front is what the lab added.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

from .panel import Panel, axis_look, text_look
from .patches import Pixels


class Layers(NamedTuple):
    """One frame. Equal looks give equal pixels."""

    background_look: Any
    middle: list[Artist]
    middle_look: Any
    front: list[Artist]


class Sorter:
    """Sorts each frame into layers, by what has changed in the frames before it."""

    def __init__(self) -> None:
        self._looks: dict[Any, Any] = {}
        self._restless: set[Any] = set()

    def sort(self, panels: list[Panel]) -> Layers:
        """The layers of what is on these panels now."""
        settled = [panel.look() for panel in panels]
        middle: list[Artist] = []
        middle_look, titles = [], []
        shown = {place: panel for place, panel in enumerate(panels) if panel.get_visible()}
        for place, panel in shown.items():
            for axis in (panel.xaxis, panel.yaxis) if panel.axison else ():
                if self._has_changed((place, axis.axis_name), look := axis_look(axis)):
                    middle.append(axis)
                    middle_look.append(look)
            pad = panel.titleOffsetTrans.to_values()  # type: ignore[attr-defined]
            for side, title in enumerate(panel.titles):
                if self._has_changed((place, side), (text_look(title), title.get_position(), pad)):
                    titles.append(title)
        front = [artist for panel in shown.values() for artist in panel.drawn()] + titles
        middle, front = ([a for a in layer if a.get_visible()] for layer in (middle, front))
        return Layers((settled, len(self._restless)), middle, middle_look, front)

    def _has_changed(self, part: Any, look: Any) -> bool:
        if self._looks.setdefault(part, look) != look:
            self._restless.add(part)
        return part in self._restless


class Sheet:
    """Pixels of one density, with copies of the background, alone and under the middle layer."""

    def __init__(self, figure: Figure) -> None:
        width, height = map(round, figure.bbox.size)
        self._renderer: Any = RendererAgg(width, height, figure.dpi)
        self._background: Any = None  # each is (look, pixels)
        self._middle: Any = None

    def paint(self, layers: Layers, finish: Callable[[], Figure]) -> Pixels:
        """Draw a frame. `finish` gives its figure with the legends in place, if that is needed."""
        renderer = self._renderer
        if not self._background or self._background[0] != layers.background_look:
            self._background = self._middle = None
            renderer.clear()
            _draw_without(finish(), layers.middle + layers.front, renderer)
            self._background = layers.background_look, self._copy()
        if self._middle and self._middle[0] == layers.middle_look:
            renderer.restore_region(self._middle[1])
        else:
            renderer.restore_region(self._background[1])
            for artist in layers.middle:
                artist.draw(renderer)
            self._middle = (
                layers.middle_look,
                self._copy() if layers.middle else self._background[1],
            )
        for artist in layers.front:
            artist.draw(renderer)
        return np.asarray(renderer.buffer_rgba())

    def _copy(self) -> Any:
        return self._renderer.copy_from_bbox(self._renderer.bbox)


def _draw_without(figure: Figure, hidden: list[Artist], renderer: Any) -> None:
    try:
        for artist in hidden:
            artist.set_visible(False)
        figure.draw(renderer)
    finally:
        for artist in hidden:
            artist.set_visible(True)
