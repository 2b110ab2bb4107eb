"""JupyterLab as `nnlecture start` runs it. Its own defaults stand: a token, and localhost only."""

from pathlib import Path
from typing import Any

from jupyterlab.labapp import LabApp

UNWANTED = [
    # This button would pass a blank assignment, as self-checks never raise.
    "@jupyter/nbgrader:validate-assignment",
    # This would fetch the tab's icon from the server twice in each frame of a lab.
    "@jupyterlab/application-extension:faviconbusy",
]


def open_jupyterlab(folder: Path, options: list[str]) -> None:
    """Serve the folder until the user stops the server."""
    server = LabApp.initialize_server([str(folder.resolve()), *options])

    class Undelayed(server.kernel_websocket_connection_class):  # type: ignore[name-defined]
        def connect(self) -> Any:
            # TCP would hold each frame of a drag back for up to 40 ms (Nagle's algorithm).
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    server.web_app.settings["kernel_websocket_connection_class"] = Undelayed
    server.web_app.settings["page_config_hook"] = _without_unwanted
    server.start()


def _without_unwanted(_: object, page: dict[str, Any]) -> dict[str, Any]:
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), *UNWANTED]}
