#include <gmock/gmock.h>

#include "engine/devices/report/report.h"

namespace clscope {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(SharedReports, HoldNoUuidAndNoPathInAHomeFolderUnlessAsked) {
  const std::string home = std::getenv("HOME");
  const DeviceReport report{
      .problems = {
          {home + "/merger/vendors/acme.icd", "cannot load " + home + "/my merger/libacme.so.1: no such file",
           "Run \"ldd /home/ada/merger/libacme.so.1\"."},
          {"OCL_ICD_VENDORS", "OCL_ICD_VENDORS is set to \"" + home + "/the merger\". It hides drivers.", ""},
          {"CUDA_VISIBLE_DEVICES",
           "It is \"GPU-8932f937-d72c-4106-c12f-20bd9faed9f6,GPU-5d5ba0d6,MIG-GPU-4b2c1a9f8d3e6f7a/1/0\".",
           "Try 0a1b2c3d-0000-1111-2222-333344445555 in /etc/OpenCL/vendors for a GPU-capable driver."}}};
  for (const auto write : {report_json, report_markdown}) {
    const std::string shared = write(report, Identifiers::Omit);
    for (const char* secret :
         {home.c_str(), "ada", "merger", "8932f937", "20bd9f", "5d5ba0d6", "4b2c1a9f", "0a1b2c3d"}) {
      EXPECT_THAT(shared, Not(HasSubstr(secret)));
    }
    for (const char* kept : {"/.../acme.icd", "/.../libacme.so.1: no such file", "It hides drivers",
                             "in /etc/OpenCL/vendors for a GPU-capable driver"}) {
      EXPECT_THAT(shared, HasSubstr(kept));
    }
    EXPECT_THAT(write(report, Identifiers::Keep),
                testing::AllOf(HasSubstr("/home/ada/merger"), HasSubstr("8932f937")));
  }
}

}  // namespace
}  // namespace clscope
