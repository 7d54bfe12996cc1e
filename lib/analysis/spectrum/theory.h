#pragma once

namespace abstrata {

// Random-matrix theory for noise of variance 1, as rows and columns grow at a fixed noise level
// r = columns / rows > 0. For another variance, divide the eigenvalues by it.

/// The ends of the Marchenko-Pastur bulk, (1 -+ sqrt r)^2.
double lower_edge(double r);
double upper_edge(double r);

/// The density of the bulk. For r > 1 it integrates to 1 / r, and the rest is a peak at 0.
double marchenko_pastur_density(double eigenvalue, double r);

/// The share of eigenvalues that are at most `eigenvalue`, the peak at 0 included.
double marchenko_pastur_share(double eigenvalue, double r);

/// The top eigenvalue of samples from the covariance 1 + s e e^T: the edge unless r < s^2.
double spiked_eigenvalue(double s, double r);

/// The squared overlap of their top component with e: 0 unless r < s^2.
double spiked_overlap(double s, double r);

/// The strength s that gives `eigenvalue`; sqrt r, the most that could hide, up to the edge.
double spiked_strength(double eigenvalue, double r);

}  // namespace abstrata
