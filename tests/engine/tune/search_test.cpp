#include "engine/tune/search.h"

#include <gmock/gmock.h>

#include <cmath>

namespace clscope {
namespace {

TuneSpace space_of(std::initializer_list<const char*> tunables, std::vector<std::string> requirements = {}) {
  TuneSpace space{.requirements = std::move(requirements)};
  for (const char* text : tunables) space.tunables.push_back(parse_tunable(text));
  return space;
}

// A valley whose floor needs the first two to match. The last has no effect, and large products fail.
std::optional<double> made_up_time(const Configuration& at) {
  if (at[0] * at[2] > 20) return std::nullopt;
  return 1 + 0.3 * std::abs(at[0] + at[1] - 7) + 0.1 * std::abs(at[0] - 2) + 0.2 * std::abs(at[2] - 4) +
         (at[3] == 1 ? 0 : 0.4);
}

TEST(Search, FindsInATenthOfTheSpaceWhatChanceSeldomDoes) {
  // 2 of these 1,728 take the least time, so a random tenth holds one of them 19% of the time.
  const auto all = allowed_configurations(space_of({"A=0..5", "B=0..5", "C=0..5", "D=0..3", "E=0..1"}), {});
  int hits = 0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    Search search(all, seed);
    double best = INFINITY;
    while (best > 1 && search.size() - search.untried() + 8 <= all.size() / 10) {
      for (const std::size_t index : search.next(8)) {
        search.learn(index, made_up_time(all[index]));
        best = std::min(best, made_up_time(all[index]).value_or(INFINITY));
      }
    }
    hits += best == 1 ? 1 : 0;
  }
  EXPECT_GE(hits, 9);
}

TEST(Search, GivesEachConfigurationOnceEvenIfAllFail) {
  Search search(allowed_configurations(space_of({"A=1..9", "B=1..5"}), {}), 1);
  std::multiset<std::size_t> given;
  while (search.untried() > 0) {
    for (const std::size_t index : search.next(4)) search.learn(*given.insert(index), std::nullopt);
  }
  EXPECT_EQ(given.size(), 45U);
  EXPECT_EQ(std::set(given.begin(), given.end()).size(), 45U);
}

TEST(TuneSpace, ARequirementSeesThroughMacrosAndADivisionByZeroFailsIt) {
  const TuneSpace space = space_of({"TILE=2,8", "EACH=1,4"}, {"n % ITEMS == 0"});
  EXPECT_THAT(allowed_configurations(space, {{"n", "4"}, {"ITEMS", "(TILE/EACH)"}}),
              testing::ElementsAre(Configuration{0, 0}, Configuration{1, 1}));
}

TEST(TuneSpace, ValuesReplaceEarlierDefinitionsAndLeaveTheOtherOptions) {
  Launch launch;
  launch.programs[0].main.options = "-D T=1 -DTT=\"a b\" -DT -cl-mad-enable";
  launch = with_values(launch, {{"T", "8"}, {"local", "16x4"}}, 0);
  EXPECT_EQ(launch.programs[0].main.options, "-DTT=\"a b\" -cl-mad-enable -DT=8");
  EXPECT_EQ(launch.steps[0].local, "16,4");
}

}  // namespace
}  // namespace clscope
