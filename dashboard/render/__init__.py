"""From a chart to HoloViews, once, for every host."""
