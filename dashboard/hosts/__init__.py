"""Where pages are shown. No host imports another."""
