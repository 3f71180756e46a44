"""A real JupyterLab on loopback, and the system's Chromium to drive it."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time

import pytest

from bayescamp import files

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
OUTSIDE = re.compile(r"^(?!http://127\.0\.0\.1:\d+/)")
PATIENCE = 180  # seconds for any one condition, on a busy machine
SETTINGS = {
    "notebook-extension/tracker": '{"windowingMode": "none"}',  # so that every cell is in the page
    "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
}


@pytest.fixture
def page(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if chromium is None:
        pytest.skip("no Chromium or Chrome on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        context = browser.new_context(viewport={"width": 1200, "height": 900})
        context.route(OUTSIDE, lambda route: route.abort())  # the formgrader's pages name other hosts
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        yield page
        page.screenshot(path=tmp_path / "last.png")  # for whoever has to find out why a test failed
        browser.close()


@pytest.fixture
def lab():
    """Starts JupyterLab by a command, for someone with a home folder of their own, and returns its address."""
    servers = []

    def start(home, *command):
        for plugin, text in SETTINGS.items():
            files.write(home / ".jupyter/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings", text)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=test"]
        options.append("--LabApp.extension_manager=readonly")
        folders = {"JUPYTER_CONFIG_DIR": ".jupyter", "JUPYTER_DATA_DIR": ".data", "JUPYTER_RUNTIME_DIR": ".run"}
        environment = os.environ | {name: str(home / folder) for name, folder in folders.items()}
        servers.append(subprocess.Popen([sys.executable, "-m", *command, *options], cwd=home, env=environment))
        deadline = time.monotonic() + PATIENCE
        while not listening(port):
            assert servers[-1].poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(0.2)
        return f"http://127.0.0.1:{port}"

    yield start
    for server in servers:
        server.terminate()
    for server in servers:
        try:
            server.wait(PATIENCE)
        finally:
            server.kill()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
