"""Imports run one way: pages use shared parts, which use the engine, which uses NumPy and SciPy."""

import subprocess
import sys

from .browser.harness import ROOT


def loaded_by(code):
    listing = subprocess.check_output(
        [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], cwd=ROOT, text=True
    )
    return set(listing.split())


def import_all(package):
    return (
        f"import pkgutil, {package}\nfor m in pkgutil.walk_packages({package}.__path__, '{package}.'): "
        "__import__(m.name)"
    )


def test_no_engine_module_loads_the_user_interface():
    assert not loaded_by(import_all("priors")) & {"panel", "holoviews", "bokeh", "pandas", "param", "dashboard"}


def test_importing_the_engine_leaves_the_slow_parts_of_scipy_alone():
    assert not loaded_by("import priors") & {"scipy.stats", "scipy.optimize", "scipy.integrate"}


def test_pages_describe_plots_without_a_plotting_library():
    assert not loaded_by(import_all("dashboard.pages")) & {"panel", "holoviews", "bokeh"}
