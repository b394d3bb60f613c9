"""Bokeh calls this as each server process starts, before it takes visitors."""


def on_server_loaded(server_context: object) -> None:
    # Bokeh loads this file before it runs __init__.py, which finds the engine.
    from .shell import render_every_page

    render_every_page()
