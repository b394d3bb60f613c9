/* Radon, with varying slopes.
   sigma ~ normal(0, 99); is only a comment */
functions {
  real soft_lpdf(real x, real s) { return normal_lpdf(x | 0, s); }
}
data {
  int<lower=0> N; int<lower=1> J;
  array[N] int<lower=1, upper=J> county;
  vector[N] x, y;
  real<lower=0> given_scale;
}
transformed data {
  real slope_sd = 2.5 / sqrt(4);
  vector[2] centre = [1, -1]';
  int K = 3;
}
parameters {
  vector[2] gamma;
  real<lower=0> sigma, tau;  // it's shared
  real<lower=1> nu;
  real<lower=-1, upper=1> rho;
  real<lower=0, upper=100> width;
  real<offset=1, multiplier=2> beta;
  real<lower=sigma> above;
  real lambda;
  real free;
  real robust;
  real cut;
  matrix[K, J] z;
  vector[J] a;
  cholesky_factor_corr[K] L;
  simplex[3] shares;
  real from_data;
}
transformed parameters {
  vector[N] mu = a[county] + beta * x;
}
model {
  gamma ~ normal(centre, 5);
  sigma ~ student_t(3, 0, 2.5);
  target += cauchy_lpdf(tau | 0, 5)
    - 1 * cauchy_lccdf(0 | 0, 5);
  nu ~ gamma(2, 0.1);
  rho ~ normal(0.2, .5);
  beta ~ normal(0, slope_sd);
  above ~ normal(0, 1);
  lambda ~ double_exponential(0, 5 / 2);
  target += log_mix(0.8, normal_lpdf(robust | 0, 1), cauchy_lpdf(robust | 0, 10));
  cut ~ logistic(0, 1) T[, 2];
  to_vector(z) ~ std_normal();
  for (j in 1:J)
    a[j] ~ normal(gamma[1], tau);
  L ~ lkj_corr_cholesky(2);
  shares ~ dirichlet(rep_vector(2, K));
  from_data ~ normal(0, given_scale);
  if (N > 0) { y ~ student_t(nu, mu, sigma); }
}
generated quantities {
  real fresh = normal_rng(0, 1);
}
