// Predicts a function's value, with its uncertainty, from values at other points of the unit cube.
#pragma once

#include <vector>

namespace clscope {

// For values with a mean of 0 and a variance of 1. Two points correlate by exp(-sum(weight * distance)),
// so an axis with a small weight hardly matters.
class GaussianProcess {
 public:
  using Point = std::vector<double>;

  // What is known of one point. It is brought up to date with the observations that it has not seen.
  struct Belief {
    Point point;
    double mean = 0;
    double variance = 1;
    std::vector<double> projection;  // its covariances with the observations, through the Cholesky factor
  };

  explicit GaussianProcess(std::vector<double> weights) : weights_(std::move(weights)) {}

  void observe(const Point& point, double value);
  void update(Belief& belief) const;
  double log_likelihood() const { return log_likelihood_; }

 private:
  struct Observation {
    Belief before;  // a row of the Cholesky factor
    double deviation = 0;
    double surprise = 0;  // in deviations
  };
  double correlation(const Point& one, const Point& other) const;

  std::vector<double> weights_;
  std::vector<Observation> observations_;
  double log_likelihood_ = 0;
};

// The weights, near those given, under which the values are most likely.
std::vector<double> fitted_weights(const std::vector<GaussianProcess::Point>& points,
                                   const std::vector<double>& values, std::vector<double> weights);

}  // namespace clscope
