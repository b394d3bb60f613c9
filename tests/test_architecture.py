"""Imports run one way: pages use shared parts, which use the engine, which uses NumPy and SciPy."""

import ast
import graphlib
import subprocess
import sys
from importlib.util import resolve_name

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


def imports():
    """For each module of ours, those of ours that it imports when it is loaded."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for package in ("priors", "dashboard")
        for path in (ROOT / package).rglob("*.py")
    }
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ImportFrom):
                source = resolve_name(
                    "." * node.level + (node.module or ""), ".".join(path.relative_to(ROOT).parent.parts)
                )
                named = (f"{source}.{alias.name}" for alias in node.names)
                graph[name] |= {each if each in paths else source for each in named} & paths.keys()
    return graph


def test_imports_form_no_cycle():
    order = list(graphlib.TopologicalSorter(imports()).static_order())
    assert order.index("priors.law") < order.index("dashboard.pins") < order.index("dashboard.shell")


def test_no_page_is_imported_from_outside_itself():
    def page(module):
        return module.split(".")[2] if module.startswith("dashboard.pages.") else None

    uses = [(user, used) for user, modules in imports().items() for used in modules if page(used)]
    assert uses
    assert [(user, used) for user, used in uses if page(user) != page(used)] == []


def test_pages_describe_plots_without_a_plotting_library():
    assert not loaded_by(import_all("dashboard.pages")) & {"panel", "holoviews", "bokeh"}
