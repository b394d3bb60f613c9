"""The Priors dashboard, a Bokeh directory app: `panel serve dashboard`."""
