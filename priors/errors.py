"""The error that Priors raises on purpose."""


class InputError(ValueError):
    """Its message names the cause in words that are fit to show. Any other ValueError's may not be."""
