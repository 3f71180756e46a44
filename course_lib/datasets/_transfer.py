"""Fetch an address with a progress bar, and give up quickly when there is no network."""

import io
import threading
import time
from concurrent.futures import Future, wait
from contextlib import ExitStack

import pooch
import requests
from rich.progress import BarColumn, DownloadColumn, Progress

SECONDS_TO_START = 6.0
SECONDS_STALLED = 20.0


class _Size:
    """Stands where pooch expects a progress bar, to learn the file's size."""

    total = 0

    def update(self, amount: int = 0) -> None:
        """Progress is read from the buffer instead."""

    reset = close = update


def fetch(url: str, title: str) -> bytes:
    """The bytes at `url`, or a ConnectionError that says in a few words what went wrong."""
    size, outcome = _Size(), Future[None]()
    download = pooch.HTTPDownloader(progressbar=size, chunk_size=4096, timeout=SECONDS_STALLED)

    def work() -> None:
        try:
            download(url, buffer, None)
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    # A socket's timeout covers neither the name look-up nor the sum over a host's addresses, so a thread does the
    # waiting. Closing the buffer ends a transfer that has been abandoned or interrupted.
    with io.BytesIO() as buffer, ExitStack() as display:
        threading.Thread(target=work, daemon=True).start()
        deadline, bar = time.monotonic() + SECONDS_TO_START, None
        while not wait([outcome], timeout=0.1).done:
            if buffer.tell():
                if bar is None:
                    bar = display.enter_context(Progress(title, BarColumn(), DownloadColumn(), transient=True))
                    task = bar.add_task(title, total=size.total or None)
                bar.update(task, completed=buffer.tell())
            elif time.monotonic() > deadline:
                raise ConnectionError("no answer")
        error = outcome.exception()
        if error is None:
            return buffer.getvalue()
        if isinstance(error, requests.HTTPError) and error.response is not None:
            raise ConnectionError(f"the server answered {error.response.status_code}")
        if isinstance(error, requests.exceptions.SSLError):
            raise ConnectionError("no secure connection")
        raise ConnectionError("the connection was cut" if size.total or buffer.tell() else "no connection")
