// When machine code is stored beside PTX, and what happens where it cannot be made or used.
#include <gtest/gtest.h>

#include <thread>

#include "engine/cache/cache_listing.h"
#include "engine/opencl/handles.h"
#include "engine/system/files/paths.h"
#include "tests/engine/cache/threads/stand_in_driver.h"

namespace clscope {
namespace {

const ProgramSource kPtx{"routine", "u32", "//\n.target sm_90\n"};

class MachineCode : public testing::Test {
 protected:
  void SetUp() override {
    unsetenv("CUDA_CACHE_DISABLE");
    test::while_assembling = [](const std::string&) { return "machine code"; };
  }
  void TearDown() override {
    unsetenv("CUDA_CACHE_DISABLE");
    test::while_loading = nullptr;
    test::while_assembling = nullptr;
  }

  // What the driver is given in a new process.
  std::string start(const ProgramSource& source = kPtx) const {
    return ProgramCache(nullptr, folder.path()).get(context, source)->build_log();
  }

  const TemporaryFolder folder;
  const Context context{cl::Device()};
};

TEST_F(MachineCode, IsStoredAtOnceWhenTheDriversCacheIsOffAndThePtxIsStillShown) {
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  start();
  EXPECT_EQ(start(), "machine code");
  ProgramCache cache(nullptr, folder.path());
  EXPECT_EQ(cache.inspect(cache.list().entries.at(0).key)->binary, kPtx.source);
}

TEST_F(MachineCode, IsAddedToAnEntryAfterASlowLoad) {
  start();
  test::while_loading = [](const std::string&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  };
  EXPECT_EQ(start(), kPtx.source);
  EXPECT_EQ(start(), "machine code");
}

TEST_F(MachineCode, IsNotMadeForOtherBinaries) {
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  const ProgramSource other{"routine", "u32", "another binary"};
  start(other);
  EXPECT_EQ(start(other), other.source);
}

TEST_F(MachineCode, ThePtxServesWhereThereIsNoAssembler) {
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  test::while_assembling = [](const std::string&) -> std::string { throw Error("no libcuda"); };
  start();
  ProgramCache cache(nullptr, folder.path());
  EXPECT_EQ(cache.get(context, kPtx)->build_log(), kPtx.source);
  EXPECT_EQ(cache.counts().compiled, 0);
}

TEST_F(MachineCode, ThePtxServesWhereTheDriverRefusesIt) {
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  start();
  test::while_loading = [](const std::string& binary) {
    if (binary == "machine code") throw Error("refused");
  };
  ProgramCache cache(nullptr, folder.path());
  EXPECT_EQ(cache.get(context, kPtx)->build_log(), kPtx.source);
  EXPECT_EQ(cache.counts().compiled, 0);
}

}  // namespace
}  // namespace clscope
