"""The lab engine, driven from Python. test_browser.py has the other half."""

import base64
import gc
import io
import warnings
import wave
import weakref

import ipywidgets
import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_agg import RendererAgg
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import nnlecture as nn
from nnlecture import style
from nnlecture.labs.output import drawing
from nnlecture.labs.patches import jpeg

T = np.linspace(1, 9, 9)
# Things that a lab might do in one frame and not in the next.
HABITS = {
    "nothing": lambda ax: None,
    "limits": lambda ax: ax.set(xlim=(3, 4), ylim=(-9, 9)),
    "inverted": lambda ax: ax.invert_yaxis(),
    "log": lambda ax: ax.set(xscale="log", yscale="log"),
    "log base": lambda ax: (ax.set_xscale("log", base=2), ax.set_yscale("log")),
    "symlog": lambda ax: ax.set_yscale("symlog", linthresh=0.1),
    "labels": lambda ax: ax.set(xlabel="x", ylabel="y", title="title"),
    "red labels": lambda ax: (ax.set_xlabel("x", color="r"), ax.set_title("title", color="r")),
    "large label": lambda ax: (ax.set_xlabel("x", size=20), ax.set_title("left", loc="left")),
    "ticks": lambda ax: ax.set_xticks([2, 5], ["two", "five"]),
    "other ticks": lambda ax: ax.set_xticks([2, 5], ["2nd", "5th"]),
    "turned ticks": lambda ax: ax.set_xticks([2, 5], ["two", "five"], rotation=45),
    "minor ticks": lambda ax: ax.minorticks_on(),
    "format": lambda ax: ax.yaxis.set_major_formatter("{x:.0%}"),
    "scientific": lambda ax: ax.ticklabel_format(scilimits=(0, 0)),
    "bins": lambda ax: ax.locator_params(nbins=2),
    "tick style": lambda ax: ax.tick_params(labelsize=7, direction="in"),
    "grid": lambda ax: ax.grid(True),
    "spines": lambda ax: ax.spines["left"].set_position("center"),
    "spines at zero": lambda ax: ax.spines[["left", "bottom"]].set_position("zero"),
    "face": lambda ax: ax.set_facecolor("yellow"),
    "off": lambda ax: ax.axis("off"),
    "equal": lambda ax: ax.set_aspect("equal"),
    "axis equal": lambda ax: ax.axis("equal"),
    "tight": lambda ax: ax.autoscale(tight=True),
    "margins": lambda ax: ax.margins(0.3),
    "legend": lambda ax: ax.legend(),
    "longer legend": lambda ax: (ax.scatter(T, T, label="dots"), ax.legend()),
    "red legend": lambda ax: (ax.scatter(T, T, c="r", label="dots"), ax.legend()),
    "own legend": lambda ax: ax.legend(loc="center"),
    "bars": lambda ax: (ax.bar(T, T, label="bars"), ax.legend()),
    "fill": lambda ax: (ax.fill_between(T, T, label="fill"), ax.legend()),
    "image": lambda ax: ax.imshow(np.eye(3)),
    "contour": lambda ax: ax.contourf(np.outer(T, T)),
    "note": lambda ax: ax.annotate("here", (2, 2), (5, 1), arrowprops={}),
    "inset": lambda ax: ax.inset_axes([0.5, 0.5, 0.4, 0.4]).plot(T),
    "twin": lambda ax: ax.twinx().plot(-T),
    "colour bar": lambda ax: ax.figure.colorbar(ax.imshow(np.eye(3))),
    "heading": lambda ax: ax.figure.suptitle("heading"),
    "names": lambda ax: (ax.clear(), ax.bar(["a", "b"], [1, 2])),
    "dates": lambda ax: (ax.clear(), ax.plot(np.datetime64("2020-01") + np.arange(9), T)),
    "paper": lambda ax: ax.figure.set_facecolor("pink"),
    "high title": lambda ax: ax.set_title("title", pad=12),
    "boxed title": lambda ax: ax.set_title("title", backgroundcolor="yellow"),
    "hidden": lambda ax: ax.set_visible(False),
    "cleared": lambda ax: (ax.clear(), ax.plot(T)),
}


def full_redraw(lab, density=1):
    with drawing():
        figure = lab(**lab.values)
        figure.set_dpi(100 * density)
        # In whole pixels: at a height of 880.0000000000001, a label may round to the next row.
        figure.draw(renderer := RendererAgg(*map(round, figure.bbox.size), figure.dpi))
    return np.asarray(renderer.buffer_rgba())


def test_a_fast_frame_equals_a_full_redraw_whatever_came_before():
    @nn.lab(height=2, habit=nn.choice(list(HABITS)), k=nn.slider(0, 1))
    def busy(ax, habit="nothing", k=0):
        ax.plot(T, np.roll(T, k), label="line")
        HABITS[habit](ax)

    redraws = {}
    order = [*HABITS] + [step for habit in HABITS for step in (habit, "nothing")]
    for before, habit in zip(["nothing", *order], order):
        busy.set(habit=habit, k=0).set(k=1)
        if habit not in redraws:
            redraws[habit] = full_redraw(busy)
        assert np.array_equal(busy.pixels, redraws[habit]), f"{habit} after {before}"


@pytest.mark.parametrize("habit", HABITS)
def test_so_does_one_whose_axis_follows_its_data_at_either_density(habit):
    @nn.lab(height=2, k=nn.slider(0, 3))
    def following(ax, k=0):
        ax.plot(T - 3, T**k - 0.5, label="line")
        HABITS[habit](ax)

    for k in (1, 2, 3, 3):
        following.set(k=k)
        with drawing():
            sharp = following.easel.paint(2)
    assert_array_equal(following.pixels, full_redraw(following))
    assert_array_equal(sharp, full_redraw(following, 2))


@pytest.mark.parametrize(
    "join", [lambda a, b: b.sharey(a), lambda a, b: a.twinx(), lambda a, b: b.set_title("b", y=0.8)]
)
def test_the_first_frame_of_a_habit_is_right_and_so_is_the_first_without(join):
    @nn.lab(panels=2, height=2, joined=nn.toggle())
    def pair(a, b, joined=False):
        a.plot(T)
        b.plot(100 * T)
        b.set_title("b")
        if joined:
            join(a, b)

    for joined in (True, False):
        assert_array_equal(pair.set(joined=joined).pixels, full_redraw(pair))


def test_a_lab_that_resizes_its_figure_is_told_how_to():
    lab = nn.lab(height=3)(lambda ax: ax.figure.set_size_inches(6, 6))
    assert lab.pixels.shape == (300, 960, 4) and "height=" in lab.picture.message


def decoded(jpeg):
    return Image.open(io.BytesIO(base64.b64decode(jpeg)))


def on_screen(lab):
    """The picture that a browser makes of what it has been sent."""
    image = decoded(lab.picture.base)
    for patch in lab.picture.patches:
        image.paste(decoded(patch["jpeg"]), (patch["x"], patch["y"]))
    return np.asarray(image)


def sent_whole(pixels):
    return np.asarray(decoded(jpeg(pixels)))


def rest(lab, density):
    lab.picture._handle_custom_msg({"density": density}, [])


def test_a_base_and_its_patches_make_the_very_frame():
    @nn.lab(panels=(2, 3), widths=[3, 2, 2], height=3.32, seed=nn.reroll())
    def specks(*panels, seed=0):
        rng = np.random.default_rng(seed)
        for ax in panels:  # also beyond the panel, its cell and the picture
            ax.plot(*rng.uniform(-0.7, 1.5, (2, rng.integers(3))), "o", clip_on=False)
            ax.set(xlim=(0, 1), ylim=(0, 1))

    for seed in range(30):
        assert_array_equal(on_screen(specks.set(seed=seed)), sent_whole(specks.pixels))
        if seed % 7 == 6:
            rest(specks, 1)
            assert specks.picture.patches == []


def make_wave():
    @nn.lab(eta=nn.slider(0.01, 1, log=True), n=nn.slider(0, 5), seed=nn.reroll())
    def wave(ax, eta=0.1, n=2, seed=0):
        """A line of random heights."""
        if n == 5:
            warnings.warn("five is <b>many</b>", stacklevel=1)
        ax.plot(eta * np.random.default_rng(seed).random(8) / n if n else 1 / n)
        ax.set(xlim=(0, 7), ylim=(0, 1), title=f"η = {eta}")
        return f"seed {seed}"

    return wave


def press(lab, words):
    next(w for w in lab.box.children[0].children if w.description == words).click()


def test_the_background_is_drawn_once_and_the_picture_is_the_frame(monkeypatch):
    lab = make_wave().set(eta=0.2)
    for part in (lab.easel.figure, lab.easel.panels[0].xaxis, lab.easel.panels[0].yaxis):
        monkeypatch.setattr(part, "draw", pytest.fail)
    lab.widgets["eta"].value = 0.9
    assert_array_equal(lab.pixels, full_redraw(lab))
    assert np.abs(on_screen(lab).astype(int) - lab.pixels[..., :3]).mean() < 0.5
    assert all(patch["x"] >= 80 for patch in lab.picture.patches), "the ticks were sent again"


def test_only_the_axis_that_follows_the_data_is_drawn_again(monkeypatch):
    lab = nn.lab(k=nn.slider(1, 9))(lambda ax, k=1: ax.plot(k * T)).set(k=2)
    for part in (lab.easel.figure, lab.easel.panels[0].xaxis):
        monkeypatch.setattr(part, "draw", pytest.fail)
    assert_array_equal(lab.set(k=7).pixels, full_redraw(lab))


def test_a_picture_at_rest_turns_sharp_without_running_the_lab_or_showing_half_a_sketch():
    lab = make_wave().set(n=5)
    with pytest.warns(match="five"):
        expected = sent_whole(full_redraw(lab, 2))
    draw, lab.draw = lab.draw, pytest.fail
    rest(lab, 2)
    assert_array_equal(on_screen(lab), expected)
    assert lab.picture.message == "five is <b>many</b>"
    lab.draw = draw
    with pytest.raises(ZeroDivisionError):
        lab.set(n=0)
    rest(lab, 3)
    assert_array_equal(on_screen(lab), expected)


def test_labels_alt_text_new_data_and_reset():
    lab = make_wave()
    assert (lab.widgets["eta"].description, lab.picture.alt) == ("η", "A line of random heights.")
    first = on_screen(lab)
    lab.widgets["eta"].value = 0.5
    assert lab.caption == "seed 0"
    press(lab, "New data")
    assert lab.caption == "seed 1"
    press(lab, "Reset")
    assert_array_equal(on_screen(lab), first)


def test_warnings_and_errors_show_in_words_and_clear():
    lab = make_wave()
    for _ in range(2):  # Python would show a warning only the first time
        lab.widgets["n"].value = 5
        assert (lab.picture.message, lab.picture.failed) == ("five is <b>many</b>", False)
        lab.widgets["n"].value = 0
        assert lab.picture.failed and "ZeroDivisionError" in lab.picture.message
        assert "ax.plot(" in lab.picture.message
        lab.widgets["n"].value = 1
        assert (lab.picture.message, lab.picture.failed) == ("", False)
    assert_array_equal(lab.pixels, full_redraw(lab))
    for from_python in (lab, lab.set):
        with pytest.raises(ZeroDivisionError):
            from_python(n=0)


def test_making_a_lab_again_leaks_nothing_and_leaves_matplotlib_alone():
    settings = dict(matplotlib.rcParams)
    figure = weakref.ref(make_wave().easel.figure)
    open_widgets = len(ipywidgets.widgets.widget._instances)
    for _ in range(3):
        make_wave()
    gc.collect()
    assert figure() is None
    assert len(ipywidgets.widgets.widget._instances) == open_widgets
    assert dict(matplotlib.rcParams) == settings


def test_frames_leave_nothing_behind():
    lab = make_wave()

    def objects_after(frames):
        for eta in np.linspace(0.1, 1, frames):
            lab.set(eta=eta)
        gc.collect()
        return len(gc.get_objects())

    assert -objects_after(60) + objects_after(60) < 300


def test_a_stepper_follows_its_end():
    @nn.lab(step=nn.stepper(lambda n: 2 * n), n=nn.slider(0, 9))
    def stepped(ax, step=1, n=3):
        return f"{step} of {2 * n}"

    _, back, play, forward = stepped.box.children[0].children[0].children
    forward.click()
    assert (stepped.caption, play.max) == ("2 of 6", 6)
    for _ in range(4):
        back.click()
    assert stepped.caption == "0 of 6"
    assert stepped.set(step=6).set(n=9).caption == "18 of 18"
    assert stepped.set(step=9).set(n=2).caption == "4 of 4"
    assert stepped.set(n=0).set(n=5).caption == "10 of 10"
    assert stepped.reset().caption == "1 of 6"
    assert stepped(step=99).texts[0].get_text() == "6 of 6"


def test_strokes_edit_a_value_and_never_the_default():
    def move_or_add(points, stroke):
        index = stroke.grabbed(points)
        if index is None:
            return [*points, stroke.end]
        points[index] = stroke.end
        return points

    @nn.lab(panels=2, points=nn.pointer(move_or_add, panel=1))
    def dots(left, right, points=[(1, 10)]):  # noqa: B006
        right.set(xlim=(0, 10), ylim=(1, 100), yscale="log")

    assert dots.drag((1.1, 11), (5, 5), (7, 2)).click(3, 3).values == {"points": [(7, 2), (3, 3)]}
    assert dots.reset().values == {"points": [(1, 10)]}
    left, bottom, right, top = dots.picture.zones[0]
    centre = [(left + right) / 2, (bottom + top) / 2]
    dots.picture.strokes = [{"id": 1, "zone": 0, "path": [centre]}]
    dots.picture.strokes = [
        {"id": 1, "zone": 0, "path": [centre, [2, 2]]},  # the same stroke, now off the panel
        {"id": 2, "zone": 0, "path": [centre]},
    ]
    assert_allclose(dots.values["points"], [(1, 10), (10, 100), (5, 10)])
    dots.reset().picture.strokes = [dots.picture.strokes[1], {"id": 3, "zone": 0, "path": [[2, 2]]}]
    assert_allclose(dots.values["points"], [(1, 10), (10, 100)])


def test_a_sound_is_a_wav_at_its_own_loudness():
    @nn.lab(level=nn.slider(0, 1))
    def tone(ax, level=0.25):
        return "caption", nn.sound("tone", [level, -level], 8000)

    with wave.open(io.BytesIO(tone.picture.sounds[0]["wav"])) as clip:
        assert clip.getframerate() == 8000
        assert np.frombuffer(clip.readframes(9), np.int16).tolist() == [8192, -8192]


@pytest.mark.skipif(len(style.RC["font.family"]) < 2, reason="no Korean font is installed")
def test_hangul_is_drawn_and_not_boxed():
    assert nn.lab()(lambda ax: ax.set_title("학습률")).picture.message == ""


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: nn.slider(1, 0), "low < high"),
        (lambda: nn.slider(0, 1, log=True), "above 0"),
        (lambda: nn.lab(a=nn.slider(0, 1))(lambda ax, a=2: None), "default 2"),
        (lambda: nn.lab(a=(0, 1))(lambda ax, a=0: None), "must be a control"),
        (lambda: nn.lab(panels=2, a=nn.toggle())(lambda ax, a=0: None), r"\(ax, ax, a\)"),
        (lambda: nn.lab(a=nn.pointer(panel=1))(lambda ax, a=0: None), "panel 1"),
        (lambda: nn.lab()(lambda ax: pyplot.plot([0, 1])), "not plt.plot"),
        (lambda: nn.choice("x", "y"), "takes a list"),
        (lambda: nn.lab(lambda ax: None), "brackets"),
        (lambda: make_wave()(speed=1), "no control speed"),
        (lambda: nn.question("?", {"a": "because"}, "b"), "not one of the choices"),
        (lambda: nn.sound("stereo", np.ones((9, 2)), 8000), "pick a channel"),
    ],
)
def test_slips_in_writing_a_lab_are_named(make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        make()


def test_a_question_gives_a_reason_for_each_choice_and_keeps_text_as_text():
    html = nn.question("a<b?", {"<i>": "one", "no": "two"}, "no").rich["text/html"]
    assert "a&lt;b?" in html and "<i>" not in html
    assert "No.</b> one" in html and "Yes.</b> two" in html and " open" not in html
