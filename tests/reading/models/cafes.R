library(rethinking)
d <- d[ d$age >= 18 , ]
for (i in 1:3) plot(wait ~ cafe, data = d)
m14.1 <- ulam(
    alist(
        wait ~ normal( mu , sigma ),
        mu <- a_cafe[cafe] + b_cafe[cafe]*afternoon,
        c(a_cafe,b_cafe)[cafe] ~ multi_normal( c(a,b) , Rho , sigma_cafe ),
        c(a, b) ~ dnorm( 5 , 2 ) ,
        g[tank] ~ dnorm( a_bar , 1.5 ),
        h[actor] ~ dnorm( sd = 0.5, 1 ),
        sigma_cafe ~ dcauchy(0, 2),
        sigma ~ dnorm(0, 1),
        s ~ half_normal(0, 3),
        k ~ dnorm(1, 1),
        p ~ dbeta2(0.25, 8),
        simplex[3]: delta ~ dirichlet( 2 ),
        Rho ~ dlkjcorr(4)
    ), data=d , chains=4 , constraints=list(k="lower=0") )
