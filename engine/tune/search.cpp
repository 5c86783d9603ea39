#include "engine/tune/search.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/tune/gaussian_process.h"

namespace clscope {
namespace {

constexpr std::size_t kRandomStart = 10;
// The model's cost grows with the square of the first, times the second.
constexpr std::size_t kMostModelled = 160;
constexpr std::size_t kMostScored = 2000;

double expected_improvement(const GaussianProcess::Belief& belief, double best) {
  const double deviation = std::sqrt(std::max(belief.variance, 1e-9));
  const double lead = (best - belief.mean) / deviation;
  const double density = std::exp(-lead * lead / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return deviation * (lead * std::erfc(-lead / std::numbers::sqrt2) / 2 + density);
}

// How slow a slow one is teaches nothing about the fast ones, so the slowest quarter and the failures all
// get the same value.
std::vector<double> standardised(std::vector<double> rising) {
  const auto timed = std::ranges::count_if(rising, [](double value) { return std::isfinite(value); });
  const double ceiling = timed == 0 ? 0 : rising.at(timed * 3 / 4) + 0.1;
  for (double& value : rising) value = std::min(value, ceiling);
  const auto count = static_cast<double>(rising.size());
  const double mean = std::reduce(rising.begin(), rising.end()) / count;
  for (double& value : rising) value -= mean;
  const double spread =
      std::sqrt(std::inner_product(rising.begin(), rising.end(), rising.begin(), 1e-9) / count);
  for (double& value : rising) value /= spread;
  return rising;
}

}  // namespace

Search::Search(std::vector<Configuration> configurations, std::uint64_t seed)
    : configurations_(std::move(configurations)),
      last_places_(configurations_.at(0).size(), 1),
      untried_(configurations_.size()),
      weights_(last_places_.size(), 1),
      random_(seed) {
  for (const Configuration& configuration : configurations_) {
    for (std::size_t axis = 0; axis < configuration.size(); ++axis)
      last_places_[axis] = std::max<double>(last_places_[axis], configuration[axis]);
  }
  std::iota(untried_.begin(), untried_.end(), 0);
  std::ranges::shuffle(untried_, random_);
}

void Search::learn(std::size_t index, std::optional<double> milliseconds) {
  outcomes_.push_back({index, milliseconds ? std::log(std::max(*milliseconds, 1e-6)) : INFINITY});
}

std::vector<std::size_t> Search::any(std::size_t count) {
  const auto first = untried_.end() - static_cast<std::ptrdiff_t>(std::min(count, untried_.size()));
  std::vector<std::size_t> chosen(first, untried_.end());
  untried_.erase(first, untried_.end());
  return chosen;
}

std::vector<double> Search::position(std::size_t index) const {
  std::vector<double> point(last_places_.size());
  std::ranges::transform(configurations_[index], last_places_, point.begin(), std::divides());
  return point;
}

// Places in untried_: of a large space, some at random and those that differ least from one of the fastest.
std::vector<std::size_t> Search::promising_places(const std::vector<Outcome>& fastest_first) const {
  std::vector<std::size_t> places(untried_.size());
  std::iota(places.begin(), places.end(), 0);
  if (places.size() <= kMostScored) return places;
  std::vector<int> changes(places.size(), INT32_MAX);
  for (std::size_t rank = 0; rank < 3; ++rank) {
    const Configuration& fast = configurations_[fastest_first.at(rank).index];
    for (const std::size_t place : places) {
      const int differing =
          std::inner_product(fast.begin(), fast.end(), configurations_[untried_[place]].begin(), 0,
                             std::plus(), std::not_equal_to());
      changes[place] = std::min(changes[place], differing);
    }
  }
  std::ranges::nth_element(places.begin() + kMostScored / 2, places.begin() + kMostScored, places.end(), {},
                           [&](std::size_t place) { return changes[place]; });
  places.resize(kMostScored);
  return places;
}

std::vector<std::size_t> Search::next(std::size_t count) {
  if (outcomes_.size() < kRandomStart || count >= untried_.size()) return any(count);
  std::vector<Outcome> known = outcomes_;
  std::ranges::stable_sort(known, {}, &Outcome::log_time);
  if (known.size() > kMostModelled) {
    std::shuffle(known.begin() + kMostModelled / 2, known.end(), random_);
    known.resize(kMostModelled);
    std::ranges::stable_sort(known, {}, &Outcome::log_time);
  }
  std::vector<GaussianProcess::Point> points;
  std::vector<double> values;
  for (const auto& [index, log_time] : known) {
    points.push_back(position(index));
    values.push_back(log_time);
  }
  values = standardised(std::move(values));
  weights_ = fitted_weights(points, values, weights_);
  GaussianProcess process(weights_);
  for (std::size_t index = 0; index < points.size(); ++index) process.observe(points[index], values[index]);

  std::ranges::shuffle(untried_, random_);
  std::vector<std::pair<std::size_t, GaussianProcess::Belief>> scored;
  for (const std::size_t place : promising_places(known))
    scored.emplace_back(untried_[place], GaussianProcess::Belief{position(untried_[place])});
  std::vector<std::size_t> chosen;
  for (double best = values.front(); chosen.size() < count && !scored.empty();) {
    for (auto& [index, belief] : scored) process.update(belief);
    const auto pick = std::ranges::max_element(
        scored, {}, [&](const auto& each) { return expected_improvement(each.second, best); });
    // Taking the prediction for the truth leaves nothing to learn nearby, so the next pick lies elsewhere.
    process.observe(pick->second.point, pick->second.mean);
    best = std::min(best, pick->second.mean);
    chosen.push_back(pick->first);
    scored.erase(pick);
  }
  std::erase_if(untried_, [&](std::size_t index) { return std::ranges::count(chosen, index) > 0; });
  return chosen;
}

}  // namespace clscope
