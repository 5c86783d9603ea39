#include "tests/benchmarks/query/bench.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "engine/devices/device_info.h"
#include "engine/devices/measure/rig.h"
#include "engine/job/stopwatch.h"
#include "engine/text/units.h"

namespace clscope::benchmark {
namespace {

std::filesystem::path beside_program(const char* name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

Bench::Bench(Options options) : options_(std::move(options)) {
  session_.choose_devices(options_.devices);
  engine().set_settings(options_.settings);
}

std::string Bench::device_names() {
  std::string names;
  for (const DeviceInfo& device : session_.active_devices())
    names += (names.empty() ? "" : " + ") + device.name;
  return names;
}

bool Bench::on_gpu() { return session_.active_devices().front().type == DeviceType::Gpu; }

std::uint64_t Bench::scaled(std::uint64_t rows) const {
  return std::max<std::uint64_t>(1, static_cast<std::uint64_t>(static_cast<double>(rows) * options_.scale));
}

double Bench::load(DataSet data, std::uint64_t rows) {
  if (loaded_ == std::pair(data, rows)) return 0;
  unload();
  const Stopwatch watch;
  tables_ = data(rows);
  for (const GeneratedTable& table : tables_)
    engine().add_table(table.name, encode_table(table.rows, table.columns));
  engine().upload();
  loaded_ = {data, rows};
  return watch.milliseconds();
}

void Bench::unload() {
  while (!engine().tables().empty()) engine().remove_table(std::string(engine().tables().back().name));
  if (in_duckdb_) duckdb()->ask("reset");
  in_duckdb_ = false;
  loaded_ = {};
}

Peer* Bench::start(const std::vector<std::string>& command) {
  const auto [place, is_new] = peers_.try_emplace(command.back());
  if (is_new && options_.peers) {
    try {
      place->second = std::make_unique<Peer>(command);
    } catch (const Error& error) {
      fmt::print("no peer: {}\n", error.what());
    }
  }
  return place->second.get();
}

Peer* Bench::duckdb() { return start({"python3", beside_program("duckdb_peer.py")}); }
Peer* Bench::cuda() { return start({beside_program("cuda_peer")}); }

Peer* Bench::duckdb_with_data() {
  Peer* peer = duckdb();
  if (peer != nullptr && !in_duckdb_) load_into_duckdb(*peer, tables_);
  in_duckdb_ = peer != nullptr;
  return peer;
}

double Bench::time(const std::function<void()>& work, int runs) const {
  work();
  std::vector<double> times(runs > 0 ? runs : options_.runs);
  for (double& time : times) {
    const Stopwatch watch;
    work();
    time = watch.milliseconds();
  }
  return median(times);
}

double Bench::bandwidth() {
  if (bandwidth_ > 0) return bandwidth_;
  const Progress progress;
  for (const DeviceInfo& device : session_.active_devices()) {
    Rig rig(session_.cache(), *session_.context_of(device), device, progress, 0.02);
    bandwidth_ += measure_bandwidth(rig, uncached_bytes(rig, 1U << 30U), 7).median * 1e9;
  }
  fmt::print("measured bandwidth: {}\n", format_rate(bandwidth_, "B/s"));
  return bandwidth_;
}

}  // namespace clscope::benchmark
