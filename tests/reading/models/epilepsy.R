library(brms)
priors <- c(
  prior(normal(0, 2), class = b, lb = 0),
  prior(normal(1, 3), coef = zAge),  # inherits the bound
  prior(student_t(3, 0, 2.5), class = "Intercept"),
  brms::prior(cauchy(0, 1), sd, group = patient),
  set_prior("gamma(2, 0.1)", class = "nu")
) + prior_string("normal(0, s)", class = "sigma") +
  prior(normal(0, 1), class = Intercept, dpar = sigma) +
  prior_(~beta(2, 5), class = ~zi) +
  prior(horseshoe(1), nlpar = eta) +
  set_prior("normal(0, 5)", nlpar = c("a", "k"), ub = 10)
fit <- brm(count ~ zAge + (1 | patient), data = epilepsy, prior = priors, stanvars = stanvar(4, name = "s"))
