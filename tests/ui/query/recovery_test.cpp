// A crash is played by copying the drafts while a job runs. The screenshots have a real one.
#include <QSettings>

#include "engine/system/files/mapped_file.h"
#include "engine/system/files/paths.h"
#include "tests/ui/query/query_window.h"
#include "ui/device_choice.h"
#include "ui/panels/query/query_page.h"
#include "ui/panels/query/state/table_set.h"
#include "ui/panels/query/views/recovery_bar.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Recovery : public QueryWindow {
 protected:
  void start() {
    QSettings settings;
    page().restore_state(settings);
    settle();
  }

  void leave_orphan(const std::string& note) {
    write_rides(300);
    fs::create_directories(drafts_);
    const fs::path draft = drafts_ / "old.clscope";
    save_workspace({.tables = {{"rides", {folder_.path() / "rides.csv"}}}, .question = {kQuery}}, draft);
    if (!note.empty()) fs::copy_file(folder_.write("note", note), draft.native() + ".note");
  }

  static constexpr auto kQuery = "SELECT max(n) FROM rides";
  fs::path drafts_ = state_folder() / "drafts";
};

TEST_F(Recovery, TheDraftIsOnDiskBeforeTheWorkerTouchesADevice) {
  start();
  drop({write_rides(300)});
  run(kQuery);
  link_.run(
      &page(), {}, [this](Session&, const Progress&) { fs::copy(drafts_, folder_.path() / "left"); }, [] {});
  settle();
  const auto left = [&](const char* ending) {
    for (const auto& entry : fs::directory_iterator(folder_.path() / "left")) {
      if (entry.path().extension() == ending) return read_file(entry.path());
    }
    return std::string();
  };
  EXPECT_THAT(left(".clscope"), testing::AllOf(HasSubstr(kQuery), HasSubstr("rides.csv")));
  EXPECT_THAT(left(".note"), HasSubstr(link_.devices().active().front().name));
}

TEST_F(Recovery, WorkComesBackAndRunsWhereNoQueryWasRunning) {
  leave_orphan("");
  start();
  EXPECT_EQ(text("answer_0"), "299");
  EXPECT_THAT(message("query_recovery"), HasSubstr("ended unexpectedly"));
}

TEST_F(Recovery, TheQueryThatCrashedIsShownAndNotRun) {
  leave_orphan(R"({"version": 1, "devices": "Frail GPU", "restoring": false})");
  start();
  EXPECT_EQ(page().tables().tables().size(), 1U);
  EXPECT_EQ(sql(), kQuery);
  EXPECT_TRUE(result().empty());
  EXPECT_THAT(message("query_recovery"), HasSubstr("during a query on Frail GPU"));
}

TEST_F(Recovery, WhatCrashedWhileItWasRestoredIsOnlyOffered) {
  leave_orphan(R"({"version": 1, "devices": "Frail GPU", "restoring": true})");
  start();
  EXPECT_TRUE(page().tables().tables().empty());
  press_button("Restore");
  EXPECT_EQ(sql(), kQuery);
}

}  // namespace
}  // namespace clscope
