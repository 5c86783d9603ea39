// Runs the query benchmark's cases and prints a line for each. It fails if an answer is wrong.
#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "engine/job/parallel.h"
#include "engine/system/memory/heap.h"
#include "engine/text/units.h"
#include "tests/benchmarks/query/bench.h"

namespace clscope::benchmark {
namespace {

constexpr const char* kUsage = R"(Usage: query_benchmark [CASE...] [OPTION...]

A CASE is a name (cpu/q6), a group (cpu) or a pattern ('*/q6'). The default is every case for the device.

  --list          print the cases' names
  --device TEXT   as for clscope-cli; may be repeated
  --scale X       multiply the numbers of rows by X
  --runs N        runs in each of a side's five turns (default 3)
  --no-peers      time clscope alone, and leave its answers unchecked
  --explain       print each query's operators
  --sql SQL       run this query on the chosen case's data
  --form cpu|gpu  force the kernels' form
  --no-fusion     use the fixed kernels only
  --no-packing    keep no packed copies
)";

struct Call {
  Options options;
  std::vector<std::string> patterns;
  bool list = false;
};

Call read_arguments(const std::vector<std::string>& words) {
  Call call;
  Options& options = call.options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool has_value = i + 1 < words.size();
    if (word == "--list") {
      call.list = true;
    } else if (word == "--device" && has_value) {
      options.devices.push_back(words[++i]);
    } else if (word == "--scale" && has_value) {
      options.scale = std::stod(words[++i]);
    } else if (word == "--runs" && has_value) {
      options.runs = std::max(1, std::stoi(words[++i]));
    } else if (word == "--sql" && has_value) {
      options.sql = words[++i];
    } else if (word == "--form" && has_value) {
      options.settings.form = words[++i] == "gpu" ? KernelForm::Gpu : KernelForm::Cpu;
    } else if (word == "--no-peers") {
      options.peers = false;
    } else if (word == "--explain") {
      options.explain = true;
    } else if (word == "--no-fusion") {
      options.settings.fusion = Fusion::Never;
    } else if (word == "--no-packing") {
      options.settings.packing = Packing::Never;
    } else if (word.starts_with('-')) {
      throw Error(kUsage);
    } else {
      call.patterns.push_back(word);
    }
  }
  return call;
}

void print_line(const std::string& name, const Finding& finding) {
  std::string verdict =
      finding.ratio && finding.target > 0 ? (*finding.ratio >= finding.target ? "met" : "MISSED") : "";
  if (!finding.fault.empty()) verdict = "WRONG";
  fmt::print("{:<22}{:>14}{:>11}{:>11}{:>8}{:>7} {:<7}{:>9}  {}\n", name, format_count(finding.rows),
             finding.ours, finding.peer, finding.ratio ? fmt::format("{:.2f}x", *finding.ratio) : "",
             finding.target > 0 ? fmt::format("{}x", finding.target) : "", verdict, finding.bandwidth,
             finding.fault.empty() ? finding.note : finding.fault);
  std::fflush(stdout);
}

int run(Call call) {
  std::vector<Case> cases = speed_cases();
  std::ranges::copy(memory_cases(), std::back_inserter(cases));
  cases.push_back(random_query_case());
  if (call.list) {
    for (const Case& each : cases) fmt::print("{}\n", each.name);
    return 0;
  }
  Bench bench(call.options);
  if (call.patterns.empty()) {
    call.patterns = bench.on_gpu() ? std::vector<std::string>{"gpu", "memory/budget"}
                                   : std::vector<std::string>{"cpu", "more", "small", "memory", "check"};
  }
  std::erase_if(cases, [&](const Case& each) {
    return std::ranges::none_of(call.patterns, [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), each.name.c_str(), FNM_LEADING_DIR) == 0;
    });
  });
  if (cases.empty()) throw Error("no case has such a name; see --list");

  fmt::print(
      "{}, {} host threads. The TPC-H data is generated with the standard's ranges; this is not an audited "
      "run.\n",
      bench.device_names(), parallel_threads());
  fmt::print("{:<22}{:>14}{:>11}{:>11}{:>8}{:>7} {:<7}{:>9}\n", "case", "rows", "clscope", "peer", "ratio",
             "target", "", "bandwidth");
  bool right = true;
  for (const Case& each : cases) {
    Finding finding;
    try {
      finding = each.run(bench);
    } catch (const std::exception& error) {
      finding.fault = error.what();
    }
    bench.engine().set_settings(call.options.settings);
    print_line(each.name, finding);
    right = right && finding.fault.empty();
  }
  return right ? 0 : 1;
}

}  // namespace
}  // namespace clscope::benchmark

int main(int argc, char** argv) {
  clscope::keep_freed_memory();
  try {
    return clscope::benchmark::run(clscope::benchmark::read_arguments({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
