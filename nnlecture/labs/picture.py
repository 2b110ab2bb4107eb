"""The widget that shows a lab's picture and words, and reports the pointer."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from .patches import Pixels, Region, jpeg, patches

HERE = Path(__file__).parent


class Picture(anywidget.AnyWidget):
    """One <canvas> that is drawn over and never cleared, with a caption and messages under it."""

    _esm = "\n".join((HERE / name).read_text("utf-8") for name in ("canvas.js", "picture.js"))
    _css = (HERE / "lab.css").read_text(encoding="utf-8")

    # A frame is a whole picture, the base, under patches of what has changed since. When the
    # controls rest, the browser sends its density, and gets a new base as sharp as its screen.
    base = traitlets.Unicode().tag(sync=True)
    patches = traitlets.List[Any]().tag(sync=True)  # {"x": …, "y": …, "jpeg": …}, in CSS pixels
    alt = traitlets.Unicode().tag(sync=True)
    hint = traitlets.Unicode().tag(sync=True)
    caption = traitlets.Unicode().tag(sync=True)
    sounds = traitlets.List[Any]().tag(sync=True)  # {"label": …, "wav": bytes} for each player
    message = traitlets.Unicode().tag(sync=True)  # warnings, or an error
    failed = traitlets.Bool().tag(sync=True)  # the picture is from before the error
    shape = traitlets.List[Any]().tag(sync=True)  # width and height in CSS pixels
    zones = traitlets.List[Any]().tag(sync=True)  # left, bottom, right, top: shares of the picture
    # Strokes are sent as state, not as events: the browser then holds back all but the newest
    # state while the kernel is busy. Each is {"id": 1, "zone": 0, "path": [[x, y], …]}.
    strokes = traitlets.List[Any]().tag(sync=True, echo_update=False)
    stroke_id = traitlets.Int().tag(sync=True)  # of the latest stroke that the kernel has seen

    def show(self, pixels: Pixels, cells: list[Region]) -> None:
        """Send a frame of the ordinary density. A slider seldom changes more than a third of it."""
        if not self.base:
            self.show_whole(pixels, pixels)
        self.patches = list(patches(pixels, self._base_pixels, cells))

    def show_whole(self, pixels: Pixels, sharp: Pixels) -> None:
        """Send `sharp`, which is the frame `pixels` at the screen's density, as the new base."""
        self._base_pixels = pixels.copy()
        with self.hold_sync():
            self.base, self.patches = jpeg(sharp), []
