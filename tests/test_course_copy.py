"""`nnlecture copy` and `start` never lose a student's work."""

import json
import os
import subprocess
import sys

import pytest

from nnlecture.classroom import cli, server
from nnlecture.classroom.course import COURSE, LEDGER, copy_course


def texts(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != LEDGER]
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def edition(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.ipynb").write_text(text, "utf-8")
    return folder


def test_an_upgrade_adds_and_updates_but_keeps_what_was_changed(tmp_path):
    mine, course = tmp_path / "mine", edition(tmp_path / "course", a="1", b="1", c="1")
    copy_course(mine, course)
    edition(mine, b="my notes", c="my notes")
    report = copy_course(mine, edition(course, a="2", b="2", d="2"))
    (beside,) = mine.glob("b_new_*.ipynb")
    assert texts(mine) == {
        "a.ipynb": "2", "b.ipynb": "my notes", beside.name: "2", "c.ipynb": "my notes",
        "d.ipynb": "2",
    }  # fmt: skip
    assert beside.name in report[1] and report[2] == "Kept your c.ipynb."
    beside.write_text("more notes", "utf-8")
    before = texts(mine)
    copy_course(mine, course)
    assert texts(mine) == before


@pytest.mark.parametrize("ledger", [None, "", "[]", '{"files": 3}'])
def test_without_a_readable_ledger_every_different_file_is_kept(tmp_path, ledger):
    mine = edition(tmp_path / "mine", a="my notes")
    if ledger is not None:
        (mine / LEDGER).write_text(ledger, "utf-8")
    copy_course(mine, edition(tmp_path / "course", a="1"))
    assert texts(mine)["a.ipynb"] == "my notes"


def test_format_1_of_the_ledger_is_understood(tmp_path):
    one = "6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b"  # SHA-256 of "1"
    mine = edition(tmp_path / "mine", a="1")
    (mine / LEDGER).write_text(json.dumps({"format": 1, "files": {"a.ipynb": one}}), "utf-8")
    copy_course(mine, edition(tmp_path / "course", a="2"))
    assert texts(mine) == {"a.ipynb": "2"}


def test_the_real_course_goes_to_a_hangul_folder_under_an_ascii_locale(tmp_path):
    folder = tmp_path / "신경망 강의"
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "nnlecture", "copy", folder]
    subprocess.run(command, env=os.environ | ascii_only, check=True, capture_output=True)
    copied = texts(folder)
    assert copied["03_lms.ipynb"] == (COURSE / "03_lms.ipynb").read_text("utf-8")
    assert sum(name.startswith("assignments/") for name in copied) == 5
    assert not any("BEGIN SOLUTION" in text for text in copied.values())


def test_a_folder_that_is_a_file_is_an_error_in_words(tmp_path, capsys):
    (tmp_path / "taken").touch()
    assert cli.main(["copy", str(tmp_path / "taken")]) == 1
    assert "taken" in capsys.readouterr().err


@pytest.mark.parametrize(("words", "folder"), [([], "nnlecture-course"), (["mine"], "mine")])
def test_start_passes_further_arguments_on(tmp_path, monkeypatch, words, folder):
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server, "open_jupyterlab", lambda *args: calls.append(args))
    cli.main(["start", *words, "--port", "9000"])
    assert [(path.name, options) for path, options in calls] == [(folder, ["--port", "9000"])]
