"""Imports run one way, through the layers that the folders show."""

import ast
import graphlib
import subprocess
import sys
from importlib.util import resolve_name

import pytest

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


#: Each entry imports only those above it. Names on one line may import one another.
LAYERS = [
    "priors.errors priors.arrays priors.display",
    "priors.numerics",
    "priors.sampling",
    "priors.supports priors.parameters priors.spelling",
    "priors.fitting",
    "priors.distribution priors.scalar priors.law priors.discrete priors.joint",
    "priors.laws",
    "priors.derived",
    "priors.identities priors.inference priors.gibbs priors.regression",
    "priors.tables",
    "priors.elicitation",
    "priors.snippets priors.regression_code",
    "priors.reading",
    "priors",
    "priors.checks priors.serving",
    "priors.cli",
    "dashboard dashboard.kit",
    "dashboard.controls",
    "dashboard.pages",
    "dashboard.visitor",
    "dashboard.render",
    "dashboard.web",
    "dashboard.hosts",
    "dashboard.main dashboard.app_hooks",
]
DEPTH = {name: depth for depth, line in enumerate(LAYERS) for name in line.split()}


def imports(nodes=lambda tree: tree.body):
    """For each module of ours, those of ours that it imports: by default, when it is loaded."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for package in ("priors", "dashboard")
        for path in (ROOT / package).rglob("*.py")
    }
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in nodes(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                package = ".".join(path.relative_to(ROOT).parent.parts)
                source = resolve_name("." * node.level + (node.module or ""), package)
                named = (f"{source}.{alias.name}" for alias in node.names)
                graph[name] |= {each if each in paths else source for each in named} & paths.keys()
    return graph


def every_import():
    """Those inside functions, and those for type checking, count too."""
    return [(user, used) for user, modules in imports(ast.walk).items() for used in modules]


def test_each_layer_imports_only_those_above_it():
    def depth(module):
        return DEPTH[".".join(module.split(".")[:2])]

    assert [(user, used) for user, used in every_import() if depth(used) > depth(user)] == []


def test_imports_form_no_cycle():
    order = list(graphlib.TopologicalSorter(imports()).static_order())
    assert order.index("priors.law") < order.index("dashboard.controls.pins") < order.index("dashboard.pages.laws")


@pytest.mark.parametrize("folder", ["dashboard.pages.", "dashboard.hosts."])
def test_pages_never_import_each_other_and_nor_do_hosts(folder):
    def member(module):
        return module.split(".")[2]

    uses = [(user, used) for user, used in every_import() if user.startswith(folder) and used.startswith(folder)]
    assert uses
    assert [(user, used) for user, used in uses if member(user) != member(used)] == []


def test_pages_and_visits_need_no_plotting_library():
    assert not loaded_by(import_all("dashboard.visitor")) & {"panel", "holoviews", "bokeh", "pandas", "tornado"}
