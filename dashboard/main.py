"""Runs once for each visitor; everything that it imports is loaded once for all of them."""

from dashboard.hosts.server.shell import open_visit

open_visit()
