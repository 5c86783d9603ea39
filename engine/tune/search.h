// Chooses what to try next, by Bayesian optimisation: a Gaussian process predicts the time of each untried
// configuration from those that were tried, and the ones with the most expected improvement go first.
#pragma once

#include <optional>
#include <random>

#include "engine/tune/tune_space.h"

namespace clscope {

class Search {
 public:
  // The values of a tunable are taken to be in order, so that neighbours behave alike.
  Search(std::vector<Configuration> configurations, std::uint64_t seed);

  const Configuration& configuration(std::size_t index) const { return configurations_[index]; }
  std::size_t size() const { return configurations_.size(); }
  std::size_t untried() const { return untried_.size(); }

  // Up to `count` that have not been given before, spread so that one does not repeat another's lesson.
  std::vector<std::size_t> next(std::size_t count);
  // The same without the model's cost, for when all will be tried anyway.
  std::vector<std::size_t> any(std::size_t count);
  // Without a time for one that failed.
  void learn(std::size_t index, std::optional<double> milliseconds);

 private:
  struct Outcome {
    std::size_t index = 0;
    double log_time = 0;  // infinite for a failure
  };
  std::vector<double> position(std::size_t index) const;
  std::vector<std::size_t> promising_places(const std::vector<Outcome>& fastest_first) const;

  std::vector<Configuration> configurations_;
  std::vector<double> last_places_;   // of each tunable
  std::vector<std::size_t> untried_;  // shuffled
  std::vector<Outcome> outcomes_;
  std::vector<double> weights_;  // of each tunable in the model, kept as the start of the next fit
  std::mt19937_64 random_;
};

}  // namespace clscope
