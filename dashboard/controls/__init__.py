"""Groups of controls that pages share."""
