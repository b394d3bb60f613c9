"""Posteriors. The hierarchical normal model is y_j ~ N(θ_j, se_j²), θ_j ~ N(μ, τ²)."""
