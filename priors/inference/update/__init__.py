"""Prior times likelihood, for one parameter θ: a proportion, a rate, or whatever an estimate measures."""
