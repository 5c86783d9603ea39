// The ways in which the query engine can be set up, all of which must give the same answers.
#pragma once

#include <gtest/gtest.h>

#include "engine/query/query_engine.h"

namespace clscope::test {

struct EngineSetup {
  std::string name;
  QuerySettings settings;
  int devices = 1;
};

// The fixed kernels in their CPU form and their GPU form.
std::vector<EngineSetup> both_forms();
// The same with a packed copy for every row program.
std::vector<EngineSetup> packed_setups();
// All those, and without fp64, under three memory budgets and on three
// devices.
std::vector<EngineSetup> every_setup();
// A kernel built for each query, in both forms. Each query takes a second or so.
std::vector<EngineSetup> fused_setups();

ProgramCache& shared_cache();
// On the test device; further devices are further contexts on it.
std::unique_ptr<QueryEngine> make_engine(const EngineSetup& setup);

// $CLSCOPE_TEST_EFFORT times `usual`, at least 1: a simulator wants fewer rounds, a hunt for faults more.
std::uint64_t rounds(int usual);

class WithEngine : public testing::TestWithParam<EngineSetup> {
 protected:
  QueryEngine& engine() { return *engine_; }
  // Whether `fault` is the refusal that this setup owes to arithmetic on floats.
  static bool lacks_fp64(std::string_view fault);

 private:
  std::unique_ptr<QueryEngine> engine_ = make_engine(GetParam());
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
inline void PrintTo(const EngineSetup& setup, std::ostream* stream) { *stream << setup.name; }

}  // namespace clscope::test
