"""The Priors dashboard, a Bokeh directory app: `panel serve dashboard`."""

import sys
from importlib import import_module
from pathlib import Path

# A checkout runs on the engine beside it, installed or not. Bokeh restores sys.path afterwards, so import it now.
if (CHECKOUT := Path(__file__).resolve().parents[1]).joinpath("priors").is_dir():
    sys.path.insert(0, str(CHECKOUT))
    import_module("priors")
