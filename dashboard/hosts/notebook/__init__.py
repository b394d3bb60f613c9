"""Pages, laws and fits as HoloViews and Panel objects, for notebooks and other Panel apps."""

import holoviews as hv

from .objects import plot as plot
from .objects import summary_html as summary_html
from .page_app import app as app
from .pages import plots as plots

# In a notebook this sends Bokeh's scripts, from this machine. Elsewhere it only chooses the back end.
hv.extension("bokeh", inline=True, logo=False)
