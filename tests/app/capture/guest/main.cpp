// capture_guest SCENARIO [NUMBER]: the programs that the capture tests record.
#include "tests/app/capture/guest/rig.h"

int main(int argc, char** argv) {
  using namespace clscope::guest;
  Scenarios scenarios;
  for (const auto add :
       {add_finding_scenarios, add_process_scenarios, add_feature_scenarios, add_question_scenarios})
    add(scenarios);
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  scenarios.at(argv[1])(argc > 2 ? std::atoi(argv[2]) : 0);
}
