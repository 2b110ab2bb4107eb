"""An ordinary matplotlib Axes that can be wiped for the next frame and can say how it looks."""

import copy
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.scale import LinearScale
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform, Transform

from ..style import INK

DEFAULT_TICKS = ("isDefault_majloc", "isDefault_majfmt", "isDefault_minloc", "isDefault_minfmt")


class _Unit(Rectangle):
    """A panel's face. Each artist asks for its place, which needs no working out."""

    def get_patch_transform(self) -> Transform:
        return IdentityTransform()


class _Linear(LinearScale):
    """The plain scale, with copies of an axis's first tick makers: new ones are slow to make."""

    def __init__(self, axis: Any) -> None:
        self.tickers = [copy.copy(ticker) for ticker in _tickers(axis)]

    def set_default_locators_and_formatters(self, axis: Any) -> None:
        major, minor = axis.major, axis.minor
        major.locator, major.formatter, minor.locator, minor.formatter = map(
            copy.copy, self.tickers
        )


class Panel(Axes):
    """`Axes.clear` takes milliseconds, so `wipe` undoes only what labs commonly do.

    Rarer settings are listed in `_trim`. Once a lab touches one, `is_reusable` turns false and
    the lab gets new panels for each frame: slower, but as right.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for part in (self.xaxis, self.yaxis, *self.spines.values()):
            part.set_zorder(-1e9)  # under all that a lab draws, so they can be drawn once
        self.titles = [child for child in self.get_children() if isinstance(child, Text)]
        self.wants_legend = False
        self._fixtures = set(self.get_children())
        self._new_trim = self._trim()
        self._linear = _Linear(self.xaxis), _Linear(self.yaxis)

    def _gen_axes_patch(self) -> Rectangle:
        return _Unit((0, 0), 1, 1)

    def legend(self, *args: Any, **kwargs: Any) -> Any:
        """A plain `legend()` goes under the panel, where it hides nothing and is drawn once."""
        self.wants_legend = not args and not kwargs
        return None if self.wants_legend else super().legend(*args, **kwargs)

    def clear(self) -> None:
        """Out of habit, a lab may clear its panel. Only matplotlib's own first call is in full."""
        self.wipe() if hasattr(self, "_fixtures") else super().clear()

    def drawn(self) -> list[Artist]:
        """What the lab added, from back to front."""
        added = [child for child in self.get_children() if child not in self._fixtures]
        return sorted(added, key=Artist.get_zorder)

    def is_reusable(self) -> bool:
        """Whether `wipe` would leave this panel as good as new."""
        units = self.xaxis.have_units() or self.yaxis.have_units()  # dates, or names
        return self._trim() == self._new_trim and not units

    def wipe(self) -> None:
        """Remove the last frame, and undo its labels, limits, scales and ticks."""
        for artist in self.drawn():
            artist.remove()
        for text in (*self.titles, self.xaxis.label, self.yaxis.label):
            text.set_text("")
            text.set_color(INK)
        self.containers.clear()
        self.wants_legend = False
        self.set_prop_cycle(None)
        self.set_axis_on()
        self.set_aspect("auto", adjustable="box", anchor="C")
        self.set_autoscale_on(False)  # or changing the scale would first work out the limits
        setters = self.set_xscale, self.set_yscale
        for axis, set_scale, linear in zip((self.xaxis, self.yaxis), setters, self._linear):
            if axis.get_scale() != "linear":
                set_scale(linear)
            linear.set_default_locators_and_formatters(axis)
            for flag in DEFAULT_TICKS:
                setattr(axis, flag, True)
        self.relim()
        self.viewLim.set_points(np.array([[0.0, 0.0], [1.0, 1.0]]))
        self.set_autoscale_on(True)

    def look(self) -> tuple[Any, ...]:
        """All that decides this panel's background, but for its axes and titles."""
        handles, labels = self.get_legend_handles_labels() if self.wants_legend else ([], [])
        legend = [(label, _handle_look(handle)) for handle, label in zip(handles, labels)]
        place, trim = self.get_position().bounds, self._trim()
        if trim[0] != self._new_trim[0]:  # a spine that stands at x = 0 moves with the limits
            return place, self.axison, legend, trim, axis_look(self.xaxis), axis_look(self.yaxis)
        return place, self.axison, legend, trim

    def _trim(self) -> tuple[Any, ...]:
        spines = [
            (s.get_visible(), s.get_edgecolor(), s.get_linewidth(), s.get_bounds())
            + (s.get_position(), s.get_linestyle())
            for s in self.spines.values()
        ]
        axes = [
            (axis.get_visible(), axis.get_zorder(), axis.get_label_position(), axis.labelpad)
            + (axis.get_tick_params("major"), axis.get_tick_params("minor"))
            + (text_look(axis.label)[2:], text_look(axis.majorTicks[0].label1)[1:])
            for axis in (self.xaxis, self.yaxis)
        ]
        frame = self.get_visible(), self.get_frame_on(), self.get_facecolor(), self.get_box_aspect()
        groups = self.get_shared_x_axes(), self.get_shared_y_axes()
        shared = [len(group.get_siblings(self)) for group in groups]
        boxes = [box.get_facecolor() for title in self.titles if (box := title.get_bbox_patch())]
        return spines, axes, frame, self.margins(), shared, boxes, self.figure.get_facecolor()


def text_look(text: Text) -> tuple[Any, ...]:
    """What a piece of text says and how."""
    font = hash(text.get_fontproperties()), text.get_rotation(), text.get_horizontalalignment()
    return text.get_text(), str(text.get_color()), font


def _tickers(axis: Any) -> list[Any]:
    return [axis.major.locator, axis.major.formatter, axis.minor.locator, axis.minor.formatter]


def axis_look(axis: Any) -> tuple[Any, ...]:
    """All that decides an axis's ticks and labels."""
    look = tuple(axis.get_view_interval()), axis.get_scale(), text_look(axis.label)
    if all(getattr(axis, flag) for flag in DEFAULT_TICKS):
        # Working the ticks out is slow, and they follow from the settings of their makers.
        settings = [value for ticker in _tickers(axis) for value in vars(ticker).values()]
        return *look, [
            value for value in settings if isinstance(value, float | int | str | tuple | list)
        ]
    major, minor = list(axis.get_majorticklocs()), list(axis.minor.locator())
    labels = axis.major.formatter.format_ticks(major), type(axis.minor.formatter)
    return *look, major, minor, labels, vars(axis.get_transform()).get("linthresh")


def _handle_look(handle: Any) -> str:
    """How an entry of a legend looks."""
    if isinstance(handle, tuple):  # bars, stems or error bars: a container of artists
        return _handle_look(handle[0]) if handle else ""
    if isinstance(handle, Line2D):
        names = "color linestyle linewidth marker markersize markerfacecolor markeredgecolor alpha"
        return str([getattr(handle, f"get_{name}")() for name in names.split()])
    if isinstance(handle, Collection):
        parts: list[Any] = [
            handle.get_facecolor()[:1],
            handle.get_edgecolor()[:1],
            handle.get_linewidth(),
        ]
        if isinstance(handle, PathCollection):
            parts += [handle.get_sizes(), *[path.vertices for path in handle.get_paths()[:1]]]
        return str([np.ravel(part).tolist() for part in parts] + [handle.get_hatch()])
    names = "facecolor edgecolor linestyle linewidth hatch"
    return str([getattr(handle, f"get_{name}", str)() for name in names.split()])
