package diagnose

var Weights = Priors
