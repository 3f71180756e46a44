"""A real JupyterLab on loopback, and the system's Chromium to drive it."""

import os
import shutil
import socket
import subprocess
import sys
import time

import pytest

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture
def page(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if chromium is None:
        pytest.skip("no Chromium or Chrome on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(90_000)
        yield page
        page.screenshot(path=tmp_path / "last.png")  # for whoever has to find out why a test failed
        browser.close()


@pytest.fixture
def lab(tmp_path):
    """The address of `bayescamp lab`, started in an empty folder with settings of its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = tmp_path / "jupyter" / "lab" / "user-settings" / "@jupyterlab"
    for plugin, text in {
        "notebook-extension/tracker": '{"windowingMode": "none"}',  # so that every cell is in the page
        "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
    }.items():
        (settings / plugin).parent.mkdir(parents=True)
        (settings / f"{plugin}.jupyterlab-settings").write_text(text)
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=test"]
    options.append("--LabApp.extension_manager=readonly")
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(tmp_path / "jupyter"),
        "JUPYTER_RUNTIME_DIR": str(tmp_path / "run"),
    }
    server = subprocess.Popen(
        [sys.executable, "-m", "bayescamp", "lab", "work", *options], cwd=tmp_path, env=environment
    )
    try:
        for _ in range(600):
            assert server.poll() is None, "JupyterLab stopped"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait(60)
