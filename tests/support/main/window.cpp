#include <gtest/gtest.h>

#include <QApplication>
#include <cstdlib>

#include "tests/support/places.h"

int main(int argc, char** argv) {
  clscope::test::use_private_home();
  setenv("QT_QPA_PLATFORM", "offscreen", 0);
  testing::InitGoogleTest(&argc, argv);
  QCoreApplication::setOrganizationName("clscope");
  QCoreApplication::setApplicationName("clscope");
  const QApplication application(argc, argv);
  return RUN_ALL_TESTS();
}
