"""Quadrature, root finding and special functions that the laws share."""
