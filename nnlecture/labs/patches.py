"""Pixels on their way to the browser, as JPEG: all of them, or only the parts that changed."""

import base64
import io
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]  # rows × columns × RGBA
Region = tuple[slice, slice]  # rows, columns
BLOCK = 8  # JPEG's own grid. A patch cut along it shows no seam.


def patches(pixels: Pixels, base: Pixels, cells: Iterable[Region]) -> Iterator[dict[str, Any]]:
    """For each cell of the picture, the rectangle that holds all that differs from `base`."""
    differs = (pixels.view(np.uint32) != base.view(np.uint32))[..., 0]
    for rows, columns in cells:
        cell = differs[rows, columns]
        if (down := cell.any(axis=1)).any():
            y, x = _span(down, rows.start), _span(cell.any(axis=0), columns.start)
            yield {"x": x.start, "y": y.start, "jpeg": jpeg(pixels[y, x])}


def _span(differs: NDArray[Any], start: int) -> slice:
    first, last = (start + np.flatnonzero(differs)[[0, -1]]).tolist()
    # Two pixels to spare, since the same line may lie a little to one side in a sharper base.
    return slice(max(first - 2, 0) // BLOCK * BLOCK, (last + 2 + BLOCK) // BLOCK * BLOCK)


def jpeg(pixels: Pixels) -> str:
    """At this quality, with colour at full resolution, as sharp as PNG and several times faster.

    It goes in base64, since a browser loads a data URL sooner than a blob.
    """
    height, width, _ = pixels.shape
    file = io.BytesIO()
    image = Image.frombuffer(
        "RGBX", (width, height), np.ascontiguousarray(pixels), "raw", "RGBX", 0, 1
    )
    image.save(file, "JPEG", quality=92, subsampling=0)
    return base64.b64encode(file.getvalue()).decode()
