"""Keys and drags in a real page, timed by the page itself."""

import time
from statistics import median
from typing import Any

from playwright.sync_api import Locator, Page

from tools import browser

# The page keeps its own log, so that the cost of driving it from outside is not counted.
# A picture that only makes the last one sharp is no new picture.
LOG = """() => {
    window.log = {pictures: []};
    document.addEventListener("load", ({target, detail}) => {
        if (detail?.rested) log.sharp = performance.now();
        else if (target.matches("img, canvas")) log.pictures.push(performance.now());
    }, true);
    for (const kind of ["keydown", "pointerdown", "pointerup"])
        document.addEventListener(kind, (event) => (log[kind] = event.timeStamp), true);
}"""
NEXT_PICTURE = """() => new Promise((done) => {
    if (log.pictures.at(-1) > log.keydown) done();
    document.addEventListener("load", function loaded({detail}) {
        if (!detail?.rested) done(document.removeEventListener("load", loaded, true));
    }, true);
    const giveUp = () => (unanswered.size ? setTimeout(giveUp, 100) : setTimeout(done, 150));
    setTimeout(giveUp, 100); // once the kernel has answered, and no picture has come of it
}).then(() => log.pictures.find((time) => time > log.keydown) - log.keydown)"""


def key_ms(handle: Locator, pause: int = 70, presses: int = 7) -> float:
    """Milliseconds from a key press to the new picture: the median, after one to warm up."""
    page, times = handle.page, []
    handle.focus()
    low, now, high = (
        float(handle.get_attribute(f"aria-value{k}") or 0) for k in ("min", "now", "max")
    )
    key = "ArrowRight" if now - low <= high - now else "ArrowLeft"
    for _ in range(200):
        now = float(handle.get_attribute("aria-valuenow") or 0)
        key = "ArrowLeft" if now >= high else "ArrowRight" if now <= low else key
        page.keyboard.press(key)
        if (ms := page.evaluate(NEXT_PICTURE)) > 0:  # NaN: that notch changed no pixel
            times.append(ms)
        page.wait_for_timeout(pause)
        if len(times) > presses:
            break
    return median(times[1:])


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
