#include "ui/engine_link.h"

#include <gtest/gtest.h>

#include <QTest>
#include <latch>
#include <thread>
#include "tests/support/eventually.h"

namespace clscope {
namespace {

void wait_until_idle(const EngineLink& link) {
  ASSERT_TRUE(QTest::qWaitFor([&] { return !link.is_busy(); }, 60'000));
}

void work_until_cancelled(Session& /*session*/, const Progress& progress) {
  EXPECT_TRUE(test::eventually([&] {
    progress.report("waiting", 0.25);  // throws once the job is cancelled
    return false;
  }));
}

TEST(EngineLink, WorksOffTheGuiThreadAndAnswersOnItInOrder) {
  EngineLink link;
  QStringList calls;
  const auto gui_thread = std::this_thread::get_id();
  link.run(
      &link, {},
      [&](Session&, const Progress& progress) {
        link.post(progress, [&] { calls << "partial"; });
        return std::this_thread::get_id();
      },
      [&](std::thread::id work_thread) {
        EXPECT_NE(work_thread, gui_thread);
        EXPECT_EQ(std::this_thread::get_id(), gui_thread);
        calls << "done";
      });
  wait_until_idle(link);
  EXPECT_EQ(calls.join(' '), "partial done");
}

TEST(EngineLink, DropsEveryResultOfASupersededJobEvenIfItHadFinished) {
  EngineLink link;
  QStringList calls;
  std::latch posted(1);
  link.run(
      &link, {.tag = "query"},
      [&](Session&, const Progress& progress) {
        link.post(progress, [&] { calls << "stale partial"; });
        posted.count_down();
      },
      [&] { calls << "stale"; }, [&](const Failure&) { calls << "stale failure"; });
  posted.wait();
  link.run(
      &link, {.tag = "query"}, [](Session&, const Progress&) {}, [&] { calls << "fresh"; });
  wait_until_idle(link);
  EXPECT_EQ(calls.join(' '), "fresh");
}

TEST(EngineLink, ReportsProgressAndThenThatTheUserCancelled) {
  EngineLink link;
  bool cancelled = false;
  link.run(
      &link, {.title = "Loading", .aside = true}, work_until_cancelled, [] { FAIL(); },
      [&](const Failure& failure) { cancelled = failure.cancelled; });
  ASSERT_TRUE(QTest::qWaitFor([&] { return link.activity().fraction == 0.25; }, 60'000));
  EXPECT_EQ(link.activity().title, "Loading");
  link.cancel_all();
  wait_until_idle(link);
  EXPECT_TRUE(cancelled);
}

TEST(EngineLink, StopsTheJobOfAReceiverThatIsGone) {
  EngineLink link;
  auto receiver = std::make_unique<QObject>();
  link.run(
      receiver.get(), {}, work_until_cancelled, [] { FAIL(); }, [](const Failure&) { FAIL(); });
  receiver.reset();
  bool next_ran = false;
  link.run(
      &link, {}, [](Session&, const Progress&) {}, [&] { next_ran = true; });
  wait_until_idle(link);
  EXPECT_TRUE(next_ran);
}

TEST(EngineLink, NeverLosesAnError) {
  EngineLink link;
  QString shown;
  QObject::connect(&link, &EngineLink::unhandled_failure, [&](const QString& message) { shown = message; });
  link.run(
      &link, {}, [](Session&, const Progress&) { throw Error("no such file"); }, [] { FAIL(); });
  wait_until_idle(link);
  EXPECT_EQ(shown, "no such file");
}

}  // namespace
}  // namespace clscope
