"""A lab: a function that draws, joined to its controls and its picture."""

import copy
import inspect
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from . import output
from .controls import Control, readable, value_of
from .easel import DPI, WIDTH, Easel, Layout
from .picture import Picture
from .pointer import Pointer, Stroke
from .sounds import Sound

Draw = Callable[..., Any]


class Lab:
    """What `@nn.lab` makes. In the browser an error shows in words; from Python it is raised.

    >>> @nn.lab(slope=nn.slider(-2, 2), dot=nn.pointer())
    ... def line(ax, slope=1.0, dot=(0, 0)):
    ...     ax.plot([0, 1], [0, slope])
    ...     ax.set(xlim=(0, 1), ylim=(-2, 2))
    ...     return f"slope {slope}, dot at x = {dot[0]:.1f}"
    >>> line(slope=2).axes[0].lines[0].get_ydata()  # a figure of its own
    array([0, 2])
    >>> line.set(slope=0.5).click(0.3, 1).caption  # the live lab
    'slope 0.5, dot at x = 0.3'
    >>> line.reset().values
    {'slope': 1.0, 'dot': (0, 0)}
    """

    def __init__(self, draw: Draw, layout: Layout, controls: dict[str, Any]) -> None:
        self.draw, self.name, self._layout = draw, draw.__name__, layout
        self.alt = " ".join((draw.__doc__ or readable(self.name)).split())
        self.defaults = _defaults(draw, controls, panels=layout.rows * layout.columns)
        self.controls = {n: c for n, c in controls.items() if isinstance(c, Control)}
        self.pointers = {n: c for n, c in controls.items() if isinstance(c, Pointer)}
        self._zones = sorted({pointer.panel for pointer in self.pointers.values()})
        self._pointed = {name: self.defaults[name] for name in self.pointers}
        self._press: Any = None  # the values and the panel's coordinates when a stroke began
        self._followed: Any = None
        self._at_end: dict[str, bool] = {}
        self._changing = False
        self._sketched = False  # whether the easel holds the frame that is shown
        with output.drawing():
            self.easel = Easel(layout)

        self._made = {
            name: control.build(control.label or readable(name), self.defaults[name])
            for name, control in self.controls.items()
        }
        self.widgets = {name: made[0] for name, made in self._made.items()}
        reset = widgets.Button(description="Reset", icon="undo")
        shown = [made[1] for made in self._made.values()]
        bar = widgets.Box([*shown, reset]).add_class("nnlecture-controls")
        hint = " ".join(dict.fromkeys(pointer.hint for pointer in self.pointers.values()))
        self.picture = Picture(alt=self.alt, hint=hint, shape=[DPI * WIDTH, DPI * layout.height])
        self.box = widgets.VBox([bar, self.picture]).add_class("nnlecture-lab")
        reset.on_click(lambda _: self._from_browser(self.reset))
        for widget in self.widgets.values():
            widget.observe(lambda _: self._from_browser(self.set), "value")
        self.picture.on_msg(lambda _, asked, __: self._sharpen(asked["density"]))
        self.picture.observe(lambda _: self._from_browser(self._follow_strokes), "strokes")
        try:
            self.reset()
        except BaseException:
            self.close()
            raise

    @property
    def values(self) -> dict[str, Any]:
        """Where the controls stand now."""
        return {name: value_of(widget) for name, widget in self.widgets.items()} | self._pointed

    @property
    def caption(self) -> str:
        """The text that the lab's function last returned."""
        return self.picture.caption

    def __call__(self, **values: Any) -> Figure:
        """A new figure of the lab at these values, and the defaults for the rest."""
        values = self.defaults | self._known(values)
        values |= {name: min(values[name], last) for name, last in self._last_steps(values).items()}
        return output.still(self.draw, self._layout, values)

    def set(self, **values: Any) -> "Lab":
        """Move the live lab's controls, and draw once."""
        self._known(values)
        with output.drawing(), output.heard() as caught, self._picture_first():
            self._move(values)
            self._sketched = False
            caption, returned = self.easel.sketch(self.draw, self.values)
            self.sounds = [part for part in returned if isinstance(part, Sound)]
            self.pixels = self.easel.paint()
            self._sketched = True
            self.picture.show(self.pixels, self.easel.cells)
            self.picture.caption = caption
            self.picture.sounds = [{"label": s.label, "wav": s.wav()} for s in self.sounds]
            self.picture.message, self.picture.failed = "\n".join(dict.fromkeys(caught)), False
            panels = [self.easel.panels[zone] for zone in self._zones]
            self.picture.zones = [panel.get_position().extents.tolist() for panel in panels]
            self._frames = [output.coordinates(panel) for panel in panels]
        return self

    def reset(self) -> "Lab":
        """Put every control back to its default."""
        return self.set(**self.defaults)

    def click(self, x: float, y: float, panel: int | None = None) -> "Lab":
        """Click at a point, in data coordinates."""
        return self.drag((x, y), panel=panel)

    def drag(self, *path: ArrayLike, panel: int | None = None) -> "Lab":
        """Press at the first point, move through the others, and let go."""
        if not self._zones or panel not in (None, *self._zones):
            raise ValueError(f"The panels that take the pointer are {self._zones}.")
        points, zone = np.array(path, dtype=float), self._zones.index(panel or self._zones[0])
        if points.ndim != 2 or points.shape[1] != 2 or not np.isfinite(points).all():
            raise ValueError(f"A drag is one or more finite points (x, y), not {path}.")
        self._press = self.values, self._frames[zone]
        self._edit(zone, points)
        return self.set()

    def close(self) -> None:
        """Release the widgets, and with them the callbacks and the figure."""
        output.close([self.box, *[widget for made in self._made.values() for widget in made]])

    def _ipython_display_(self) -> None:
        with warnings.catch_warnings(action="ignore"):  # they are under the live picture
            preview = self(**self.values)
        output.show(preview, f"Lab {self.name}", self.alt, self.box)

    def _known(self, values: dict[str, Any]) -> dict[str, Any]:
        if unknown := values.keys() - self.defaults.keys():
            raise TypeError(f"{self.name} has no control {unknown.pop()}: {list(self.defaults)}.")
        return values

    def _last_steps(self, values: dict[str, Any]) -> dict[str, int]:
        lasts = {name: c.last for name, c in self.controls.items() if c.last}
        return {
            name: int(last(**{k: values[k] for k in inspect.signature(last).parameters}))
            for name, last in lasts.items()
        }

    def _move(self, values: dict[str, Any]) -> None:
        self._changing = True  # so that these moves do not each draw a frame
        try:
            for name, last in self._last_steps(self.values | values).items():
                stepper = self.widgets[name]
                if stepper.max:  # with no steps at all, the end cannot be told from the start
                    self._at_end[name] = stepper.value == stepper.max
                stepper.max = last
                stepper.value = last if self._at_end.get(name) else stepper.value
            for name, value in values.items():
                if name in self.pointers:
                    self._pointed[name] = value
                else:
                    self.widgets[name].value = value
        finally:
            self._changing = False

    @contextmanager
    def _picture_first(self) -> Iterator[None]:
        """Send the picture in one message, ahead of any news of where a stepper now ends."""
        steppers = [self._made[name] for name, control in self.controls.items() if control.last]
        with ExitStack() as held:  # which lets go of the last widget first
            for widget in [*(w for made in steppers for w in made[1].children), self.picture]:
                held.enter_context(widget.hold_sync())
            yield

    def _sharpen(self, density: float) -> None:
        """Paint the last sketch again for the screen. The lab's function does not run."""
        with output.drawing(), output.heard():  # its warnings are under the picture already
            if self._sketched:
                sharp = self.pixels if density == 1 else self.easel.paint(density)
                self.picture.show_whole(self.pixels, sharp)

    def _follow_strokes(self) -> None:
        for stroke in self.picture.strokes:
            if stroke["id"] > self.picture.stroke_id:
                self.picture.stroke_id = stroke["id"]
                self._press = self.values, self._frames[stroke["zone"]]
            if stroke["id"] == self.picture.stroke_id and stroke != self._followed:
                self._followed = stroke  # it may come again, and must not undo a reset
                to_data = self._press[1][0]
                self._edit(stroke["zone"], to_data(stroke["path"]))
        self.set()

    def _edit(self, zone: int, path: Any) -> None:
        before, (_, to_screen) = self._press
        stroke = Stroke(path, before, to_screen)
        for name, pointer in self.pointers.items():
            if pointer.panel == self._zones[zone]:
                self._pointed[name] = pointer.edit(copy.deepcopy(before[name]), stroke)

    def _from_browser(self, action: Callable[[], Any]) -> None:
        with output.ONE_AT_A_TIME:
            if self._changing:
                return
            with self._picture_first():
                try:
                    action()
                except Exception as error:
                    calls = traceback.extract_tb(error.__traceback__)
                    lines = [call.line for call in calls if call.name == self.name and call.line]
                    where = f"\nIn the line: {lines[-1]}" if lines else ""
                    self.picture.message = f"{type(error).__name__}: {error}{where}"
                    self.picture.caption, self.picture.failed = "", True


def _defaults(draw: Draw, controls: dict[str, Any], panels: int) -> dict[str, Any]:
    """Check that the function fits its controls, and read their starting values off it."""
    for name, control in controls.items():
        if not isinstance(control, Control | Pointer):
            raise TypeError(f"{name} must be a control, such as nn.slider(0, 1), not {control!r}.")
        if isinstance(control, Pointer) and not 0 <= control.panel < panels:
            raise ValueError(f"{name} points at panel {control.panel}, of 0 to {panels - 1}.")
    signature = inspect.signature(draw)
    try:
        signature.bind(*range(panels), **controls)
    except TypeError:
        raise TypeError(
            f"The parameters of {draw.__name__} must be an Axes for each panel, and then one for "
            f"each control, as in ({', '.join(['ax'] * panels + list(controls))})."
        ) from None
    given = {n: p.default for n, p in signature.parameters.items() if p.default is not p.empty}
    return {name: given.get(name, control.fallback) for name, control in controls.items()}
