#include "engine/session.h"

#include <gtest/gtest.h>

#include "engine/devices/device_directory.h"
#include "engine/query/query_engine.h"

namespace clscope {
namespace {

TEST(Session, ProbesNoDriverUntilADeviceIsNeeded) {
  Session session;
  session.choose_devices({"cpu"});
  EXPECT_TRUE(session.queries_without_devices().tables().empty());
  const auto list = session.devices().list();
  EXPECT_TRUE(list->devices.empty() && list->pending.empty());
}

TEST(Session, OpensEachDeviceOnce) {
  Session session;
  const auto first = session.context();
  session.choose_devices({session.active_devices().front().id});
  EXPECT_EQ(session.context(), first);
}

TEST(Session, FallsBackFromAMissingDeviceOnlyWhenAllowed) {
  Session session;
  const std::string best = session.active_devices().front().id;
  session.choose_devices({"no such card"});
  EXPECT_THROW(session.active_devices(), Error);
  session.choose_devices({"no such card"}, Session::IfMissing::UseDefault);
  EXPECT_EQ(session.active_devices().front().id, best);
}

}  // namespace
}  // namespace clscope
