"""Pages and courses as files that need no server."""

from .export import export as export
from .site import write_site as write_site
