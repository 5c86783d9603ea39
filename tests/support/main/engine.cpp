#include <gtest/gtest.h>

#include "tests/support/places.h"

int main(int argc, char** argv) {
  clscope::test::use_private_home();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
