#include <gmock/gmock.h>

#include <cstring>
#include <fstream>
#include <thread>

#include "engine/job/stopwatch.h"
#include "engine/system/files/paths.h"
#include "engine/system/memory/pages.h"
#include "engine/system/process/child_process.h"
#include "engine/system/process/messages.h"
#include "tests/support/places.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

ChildOptions task(const std::string& name, double seconds = 0) {
  return {name, {}, seconds, test::build_folder() / "tests/bin/test_child"};
}

// An orphan stays a zombie where the first process of a container reaps nothing.
bool ends_soon(const std::string& id) {
  for (const Stopwatch waited; waited.milliseconds() < 60'000;
       std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    std::string status;
    std::getline(std::ifstream("/proc/" + id + "/stat"), status);
    if (status.empty() || status.find(") Z") != std::string::npos) return true;
  }
  return false;
}

TEST(ChildProcess, CarriesMessagesOfAnySizeBothWaysEachAfterTheTextBeforeIt) {
  std::string large(5'000'003, '\0');
  for (std::size_t at = 0; at < large.size(); ++at) large[at] = static_cast<char>(at % 251);
  ChildProcess child(task("echo"));
  child.send({"empty"});
  child.send({"large", large});
  child.send({"end"});
  std::string text;
  std::vector<std::string> bodies;
  const ChildEnd end = child.wait({[&](const Message& message) {
                                     EXPECT_THAT(text, HasSubstr("before " + message.kind + ";"));
                                     bodies.push_back(message.body);
                                   },
                                   [&](std::string_view piece) { text += piece; }});
  EXPECT_TRUE(end.succeeded());
  EXPECT_TRUE(bodies == (std::vector<std::string>{"", large}));
}

TEST(ChildProcess, KeepsLongWritesOfSeveralThreadsWhole) {
  std::string text;
  EXPECT_TRUE(ChildProcess(task("chorus"))
                  .wait({.on_output = [&](std::string_view piece) { text += piece; }})
                  .succeeded());
  ASSERT_EQ(text.size(), 200 * 300'000U);
  for (std::size_t at = 0; at < text.size(); at += 300'000)
    ASSERT_EQ(text.find_first_not_of(text[at], at), at + 299'999);
}

TEST(ChildProcess, SetsAndUnsetsVariables) {
  ChildOptions options = task("environment");
  options.environment = {{"ADDED", "yes"}, {"HOME", std::nullopt}};
  Message reply;
  ChildProcess(options).wait({[&](Message message) { reply = std::move(message); }});
  EXPECT_EQ(reply.kind + " " + reply.body, "yes none");
}

TEST(ChildProcess, SaysHowTheChildEnded) {
  const ChildEnd crash = ChildProcess(task("crash")).wait({});
  EXPECT_EQ(crash.description(), "crashed (Aborted)");
  EXPECT_THAT(crash.errors, HasSubstr("last words"));
  EXPECT_EQ(ChildProcess(task("fail")).wait({}).description(), "failed: no such luck");
  EXPECT_EQ(ChildProcess(task("hang", 0.2)).wait({}).description(), "timed out after 0.2 s");
  EXPECT_EQ(ChildProcess(task("flood", 0.2)).wait({}).description(), "timed out after 0.2 s");
  EXPECT_EQ(ChildProcess(task("garble")).wait({}).description(), "crashed (its replies were corrupted)");
  EXPECT_THAT([] { ChildProcess({.program = "/no/such/program"}); },
              ThrowsMessage<Error>(HasSubstr("/no/such/program")));
}

TEST(ChildProcess, EndsWhenCancelled) {
  const Progress progress;
  std::string id;
  const ChildEnd end = ChildProcess(task("hang"))
                           .wait({[&](const Message& message) {
                                   id = message.body;
                                   progress.cancel();
                                 }},
                                 progress);
  EXPECT_EQ(end.kind, ChildEnd::Kind::Stopped);
  EXPECT_FALSE(fs::exists("/proc/" + id));
}

TEST(ChildProcess, DiesWithAKilledParentButNotWithTheThreadThatStartedIt) {
  std::unique_ptr<ChildProcess> child;
  std::thread([&] { child = std::make_unique<ChildProcess>(task("orphan")); }).join();
  std::string id;
  child->wait({[&](const Message& message) { id = message.body; }});
  ASSERT_FALSE(id.empty());
  EXPECT_TRUE(ends_soon(id));
}

TEST(Packing, GivesBackWhatWasPackedAndRefusesEveryShorterMessage) {
  using Thing = std::vector<std::pair<std::optional<std::string>, std::vector<fs::path>>>;
  const Thing thing{{std::string("a\0b", 3), {"/x", ""}}, {std::nullopt, {}}};
  const std::string bytes = pack(thing);
  EXPECT_EQ(unpack<Thing>(bytes), thing);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(unpack<Thing>(bytes.substr(0, size)), Error);
}

TEST(Pages, AreZeroedAlignedAndWritableToTheirEnd) {
  for (const std::size_t bytes : {1UL, 4097UL, (2UL << 20) + 1}) {
    const Pages pages(bytes);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(pages.data()) % (bytes > 2 << 20 ? 2 << 20 : 4096), 0U);
    EXPECT_EQ(static_cast<char*>(pages.data())[bytes - 1], 0);
    std::memset(pages.data(), 1, bytes);
  }
  EXPECT_THROW(Pages(std::size_t{1} << 60), Error);
}

TEST(Paths, APrivateFolderIsItsOwnersAlone) {
  const TemporaryFolder folder;
  create_private_folder(folder.path() / "a/b/");
  EXPECT_EQ(fs::status(folder.path() / "a/b").permissions(), fs::perms::owner_all);
}

}  // namespace
}  // namespace clscope
