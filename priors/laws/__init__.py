"""One law per file: parameters, moments, evaluation, sampling."""
