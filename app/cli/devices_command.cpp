#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <thread>

#include "app/cli/commands.h"
#include "app/cli/device_text.h"
#include "app/cli/terminal.h"
#include "engine/devices/device_directory.h"
#include "engine/devices/doctor.h"
#include "engine/devices/ranking.h"
#include "engine/devices/report/property_sheet.h"
#include "engine/export/csv_export.h"
#include "engine/fit/fits.h"
#include "engine/job/stopwatch.h"
#include "engine/system/files/file_replacement.h"

namespace clscope::cli {
namespace {

struct Settings {
  std::string sort = "flops";
  std::vector<std::string> reports;
  std::vector<std::string> compared;
  std::optional<std::string> save;
  std::optional<std::string> fits;
  bool properties = false;
  bool differences = false;
  bool identifiers = false;
};

DeviceReport merged_reports(const std::vector<std::string>& files) {
  DeviceReport all;
  for (const std::string& file : files) {
    DeviceReport report = load_report(file);
    if (report.devices.empty()) warn(file + " lists no device");
    std::ranges::move(report.devices, std::back_inserter(all.devices));
    std::ranges::move(report.problems, std::back_inserter(all.problems));
  }
  return all;
}

// Keeps the devices that --device names; unlike a query, this takes those that cannot run kernels too.
void keep_named(DeviceReport& report, const std::vector<std::string>& texts) {
  if (texts.empty()) return;
  std::vector<DeviceInfo> candidates;
  for (const ReportedDevice& device : report.devices) {
    DeviceInfo& candidate = candidates.emplace_back(device.info);
    candidate.id = std::to_string(candidates.size() - 1) + "#";
    candidate.imported_from.clear();
    candidate.unusable.clear();
  }
  std::vector<ReportedDevice> named;
  for (const DeviceInfo& chosen : choose_devices(rank_devices(std::move(candidates)), texts)) {
    named.push_back(report.devices[std::stoul(chosen.id)]);
  }
  report.devices = std::move(named);
}

void sort_devices(DeviceReport& report, const Settings& settings) {
  const RankMode mode = parse_rank_mode(settings.sort).value_or(RankMode::Flops);
  std::ranges::stable_sort(report.devices, [&](const ReportedDevice& first, const ReportedDevice& second) {
    return ranks_before(first.info, second.info, mode);
  });
}

void hold_against(const std::filesystem::path& file, std::vector<ReportedDevice>& devices,
                  const Progress& progress) {
  std::vector<DeviceInfo> infos;
  std::ranges::transform(devices, std::back_inserter(infos), &ReportedDevice::info);
  const std::vector<Fit> fits = fits_of(file, infos, progress);
  for (std::size_t i = 0; i < devices.size(); ++i) devices[i].fit = fits[i];
  clear_progress();
}

std::string report_text(const DeviceReport& report, const Settings& settings, const Invocation& call) {
  if (call.json) return report_json(report, static_cast<Identifiers>(settings.identifiers));
  if (settings.differences && report.devices.size() < 2)
    throw Error("--differences needs two or more devices");
  if (settings.properties || settings.differences) return property_text(report.devices, settings.differences);
  if (report.devices.empty()) return "No OpenCL device was found.\n";
  return settings.fits ? fit_text(report.devices) : device_table_text(report.devices);
}

// A person need not wait for a hung driver to see the others' devices. Gives what it printed.
std::string print_early(const Settings& settings, Invocation& call) {
  constexpr double kGraceMilliseconds = 2000;
  for (const Stopwatch waited;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    call.progress.throw_if_cancelled();
    const std::shared_ptr<const DeviceList> list = call.session.devices().list();
    if (list->pending.empty()) return {};
    if (list->devices.empty() || waited.milliseconds() < kGraceMilliseconds) continue;
    DeviceReport so_far = report_of(*list);
    sort_devices(so_far, settings);
    std::string text = report_text(so_far, settings, call);
    print(text);
    print_note(fmt::format("Still waiting for {}.", fmt::join(list->pending, ", ")));
    return text;
  }
}

// What the drivers said, and what else the doctor holds against a GPU. Its other notes are left to it.
std::vector<Problem> worth_a_mention(const DeviceList& list, std::vector<Problem> findings) {
  std::erase_if(findings, [&](const Problem& finding) {
    return finding.minor && std::ranges::count(list.problems, finding) == 0;
  });
  return findings;
}

int execute_devices(const Settings& settings, Invocation& call) {
  for (const auto* files : {&settings.reports, &settings.compared}) {
    if (settings.save) refuse_to_replace_input(*settings.save, {files->begin(), files->end()});
  }
  if (settings.save && settings.fits) refuse_to_replace_input(*settings.save, {*settings.fits});
  DeviceReport report = merged_reports(settings.reports);
  DeviceReport compared = merged_reports(settings.compared);
  std::vector<Problem> findings = report.problems;
  const bool of_machine = settings.reports.empty();
  std::string printed;
  if (of_machine) {
    call.session.devices().rescan();
    if (!call.json && !settings.differences && !settings.fits && call.device_texts.empty() &&
        settings.compared.empty())
      printed = print_early(settings, call);
    const std::shared_ptr<const DeviceList> list = call.session.devices().wait(call.progress);
    findings = diagnose(*list);
    report = {report_of(*list).devices, worth_a_mention(*list, findings)};
    clear_progress();
  }
  keep_named(report, call.device_texts);
  if (!compared.devices.empty()) keep_named(compared, call.device_texts);
  sort_devices(report, settings);

  DeviceReport shown = report;
  std::ranges::move(compared.devices, std::back_inserter(shown.devices));
  sort_devices(shown, settings);
  if (settings.fits) hold_against(*settings.fits, shown.devices, call.progress);
  if (const std::string text = report_text(shown, settings, call); text != printed) print(text);
  if (!call.json || report.devices.empty()) {
    for (const Problem& problem : report.problems) {
      print_note(fmt::format("{}{}: {}: {}", problem.minor ? "note" : "problem",
                             of_machine ? "" : " in the report", problem.driver, problem.message));
    }
    if (of_machine && !report.problems.empty()) print_note("\"clscope-cli doctor\" gives the fixes.");
  }
  const auto identifiers = static_cast<Identifiers>(settings.identifiers);
  if (settings.save && settings.differences && !settings.save->ends_with(".json")) {
    replace_file(*settings.save, comparison_markdown(shown.devices, "", true, identifiers));
  } else if (settings.save) {
    save_report(*settings.save, {report.devices, findings}, identifiers);
  }
  return 0;
}

}  // namespace

Command devices_command() {
  const auto settings = std::make_shared<Settings>();
  return {"devices",
          "List the OpenCL devices, ranked, with the drivers' problems",
          {
              {"--sort",
               "MODE",
               "What to rank by first (default flops)",
               &settings->sort,
               false,
               {"flops", "memory", "compute", "none"}},
              {"--report", "FILE",
               "List the devices of this report, clscope's or clinfo's, instead of the machine's",
               &settings->reports},
              {"--compare", "FILE",
               "List the devices of this report too; --device picks from it and from the machine",
               &settings->compared},
              {"--fits", "FILE", "Say of each device whether this launch, capture or source will run on it",
               &settings->fits},
              {"--properties", "", "Show every property", &settings->properties},
              {"--differences", "", "Show side by side the properties in which the devices differ",
               &settings->differences},
              {"--save", "FILE",
               "Also save a report: Markdown if the name ends in .md, otherwise JSON. With --differences, "
               "that table as Markdown, unless the name ends in .json",
               &settings->save},
              {"--identifiers", "",
               "Keep UUIDs, serial numbers and home paths in the JSON and in the saved report",
               &settings->identifiers},
          },
          [settings](Invocation& call) { return execute_devices(*settings, call); },
          "Each driver is probed in a child process for at most 10 seconds. With --device, only those "
          "devices are shown."};
}

}  // namespace clscope::cli
