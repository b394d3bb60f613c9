"""The example notebook, in JupyterLab."""

import os
import shutil
import sys

from playwright.sync_api import expect

from .harness import ROOT, server

HALF_T = """() => Bokeh.documents.flatMap(each => [...each.all_models])
    .filter(model => model.type === "LegendItem" && model.label.value === "Half-t")
    .map(item => item.renderers[0].data_source.data.y[0])[0]"""


def test_a_slider_in_the_example_notebook_moves_its_plot(browser, tmp_path):
    shutil.copy(ROOT / "docs" / "example.ipynb", tmp_path)
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--notebook-dir={tmp_path}", "--IdentityProvider.token=secret", "--expose-app-in-browser"]
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    folders = {
        f"JUPYTER{kind}_DIR": str(tmp_path / kind) for kind in ("_CONFIG", "_DATA", "_RUNTIME", "LAB_WORKSPACES")
    }
    with server(command, env=os.environ | folders) as (address, _):
        page = browser.new_page(viewport={"width": 1600, "height": 4000})
        page.set_default_timeout(90_000)
        page.goto(f"{address}/lab/tree/example.ipynb?token=secret")
        page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'")
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(page.locator(".jp-OutputArea table", has_text="R-hat")).to_be_visible(timeout=60_000)
        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts() == []

        before = page.wait_for_function(HALF_T).json_value()
        page.locator(".noUi-handle").first.press("End")
        page.wait_for_function(f"({HALF_T})() > {before} + 0.03")  # the peak rises towards the Half-Normal's
        expect(page.get_by_text("P(τ > 4) is")).not_to_contain_text("1 in 36 under")
        page.screenshot(path=tmp_path / "notebook.png")
        page.close()
