#include "engine/tune/gaussian_process.h"

#include <cmath>
#include <numeric>

namespace clscope {

double GaussianProcess::correlation(const Point& one, const Point& other) const {
  double distance = 0;
  for (std::size_t axis = 0; axis < one.size(); ++axis)
    distance += weights_[axis] * std::abs(one[axis] - other[axis]);
  return std::exp(-distance);
}

void GaussianProcess::update(Belief& belief) const {
  while (belief.projection.size() < observations_.size()) {
    const auto& [before, deviation, surprise] = observations_[belief.projection.size()];
    const double explained = std::inner_product(belief.projection.begin(), belief.projection.end(),
                                                before.projection.begin(), 0.0);
    const double share = (correlation(belief.point, before.point) - explained) / deviation;
    belief.projection.push_back(share);
    belief.mean += share * surprise;
    belief.variance -= share * share;
  }
}

void GaussianProcess::observe(const Point& point, double value) {
  constexpr double kNoiseVariance = 0.01;
  Belief before{point};
  update(before);
  const double deviation = std::sqrt(std::max(before.variance, 0.0) + kNoiseVariance);
  const double surprise = (value - before.mean) / deviation;
  log_likelihood_ -= surprise * surprise / 2 + std::log(deviation);
  observations_.push_back({std::move(before), deviation, surprise});
}

std::vector<double> fitted_weights(const std::vector<GaussianProcess::Point>& points,
                                   const std::vector<double>& values, std::vector<double> weights) {
  // With few points any weights fit, so a log-normal prior holds them near 1.
  const auto score = [&](const std::vector<double>& tried) {
    GaussianProcess process(tried);
    for (std::size_t index = 0; index < points.size(); ++index) process.observe(points[index], values[index]);
    double prior = 0;
    for (const double weight : tried) prior -= std::log(weight) * std::log(weight) / 3;
    return process.log_likelihood() + prior;
  };
  double best = score(weights);
  for (std::size_t axis = 0; axis < weights.size(); ++axis) {
    for (const double factor : {2.0, 0.5}) {
      std::vector<double> tried = weights;
      tried[axis] *= factor;
      const double its_score = score(tried);
      if (its_score <= best) continue;
      best = its_score;
      weights = std::move(tried);
      break;
    }
  }
  return weights;
}

}  // namespace clscope
