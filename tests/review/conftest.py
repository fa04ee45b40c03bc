import contextlib
import threading
from pathlib import Path

import pytest

import tlstm_keras as tk
from tlstm_keras.review import ReviewServer, opening

STORY = "Un zorro siguió a la abuela.\nEl zorro robó el pan y huyó.\nEl perro ladra.\n"


@pytest.fixture(scope="session")
def spanish():
    return tk.load("es")


@pytest.fixture
def review(spanish, tmp_path, monkeypatch):
    """Opens a session on a file of this content, or without one, on the file as it is."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(opening, "load", lambda model: spanish)
    with contextlib.ExitStack() as sessions:

        def begin(content=STORY, name="story.txt", **options):
            if content is not None:
                Path(name).write_bytes(content.encode())
            session = tk.review.open_session("es", name, **{"retrain_every": 0} | options)
            return sessions.enter_context(session)

        yield begin


@pytest.fixture
def served():
    """Serves sessions on ports of their own until the test ends."""
    running = []

    def serve(session):
        server = ReviewServer(session)
        server.thread = threading.Thread(target=server.run)
        server.thread.start()
        running.append(server)
        return server

    yield serve
    for server in running:
        server.stop()
        server.thread.join()
