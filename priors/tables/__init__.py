"""From bytes to columns, from columns to estimates or a design, and the built-in data sets."""
