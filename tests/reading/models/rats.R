library(rjags)
# The rats' weights
model_string <- "model{
  for (i in 1:N) {
    for (j in 1:T) { Y[i, j] ~ dnorm(mu[i, j], tau.c)
      mu[i, j] <- alpha[i] + beta * (x[j] - xbar) }
    alpha[i] ~ dnorm(alpha.c, tau.alpha)
  }
  for (k in 1:K) { b[k] ~ dnorm(0, 1/pow(10,2)) }
  alpha.c ~ dnorm(0.0,1.0E-6)
  tau.c ~ dgamma(0.001, 0.001); sigma <- 1 / sqrt(tau.c)
  sd.alpha ~ dt(0, pow(2.5,-2), 1) T(0,)
  tau.alpha <- pow(sd.alpha, -2)
  beta ~ dnorm(prior.mean, prec) I(0, )
  prec <- 1 / (4^2)
  lambda ~ dlnorm(1, 4)  life ~ dweib(2, 0.25)
  k ~ dbin(0.3, 10)
  logit(p) <- alpha.c
  anything ~ dflat()
}"
data <- list(Y = d$weight, N = 30, prior.mean = 6)
inits <- list(alpha.c = 0, tau.alpha = 1)
fit <- jags.model(textConnection(model_string), data = data, inits = inits)
