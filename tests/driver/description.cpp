#include "tests/driver/description.h"

#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>

namespace clscope::test_driver {
namespace {

std::uint64_t number(const std::string& text) { return std::stoull(text, nullptr, 0); }

Answer text_answer(const std::string& text) { return {text + '\0'}; }

template <class T>
Answer numbers_answer(const std::string& text) {
  Answer answer;
  std::istringstream words(text);
  for (std::string word; words >> word;) answer.bytes += bytes_of(static_cast<T>(number(word)));
  return answer;
}

std::pair<std::string, std::string> first_word_and_rest(const std::string& line) {
  const std::size_t blank = line.find(' ');
  return {line.substr(0, blank), blank == std::string::npos ? "" : line.substr(blank + 1)};
}

bool describe_answer(Object& object, const std::string& word, const std::string& arguments) {
  const auto [code, value] = first_word_and_rest(arguments);
  const auto answer = [&, &code = code]() -> Answer& {
    return object.answers[static_cast<cl_uint>(number(code))];
  };
  if (word == "text") {
    answer() = text_answer(value);
  } else if (word == "u32") {
    answer() = numbers_answer<cl_uint>(value);
  } else if (word == "u64") {
    answer() = numbers_answer<cl_ulong>(value);
  } else if (word == "bytes") {
    answer() = {};
    for (std::size_t i = 0; i < value.size(); i += 2)
      answer().bytes += static_cast<char>(number("0x" + value.substr(i, 2)));
  } else if (word == "names") {
    answer() = {};
    std::istringstream words(value);
    for (std::string name; words >> name;) answer().bytes += bytes_of(strdup(name.c_str()));
  } else if (word == "error") {
    answer().status = std::stoi(value);
  } else if (word == "size") {
    answer().announced_size = number(value);
  } else {
    return false;
  }
  return true;
}

bool describe_device_fault(Device& device, const std::string& word, const std::string& value) {
  if (word == "refuse_context") {
    device.refuses_context = true;
  } else if (word == "refuse_allocations_above") {
    device.largest_allocation = number(value);
  } else if (word == "refuse_allocations_while") {
    device.allocation_trigger = value;
  } else if (word == "crash_while") {
    device.crash_trigger = value;
  } else if (word == "lose_after") {
    device.launches_left = std::stoll(value);
  } else if (word == "lose_while") {
    device.loss_trigger = value;
  } else {
    return false;
  }
  return true;
}

bool describe_habit(Device& device, const std::string& word, const std::string& value) {
  if (word == "refuse_null_buffers") {
    device.refuses_null_buffers = true;
  } else if (word == "kernel_group_limit") {
    device.kernel_group_limit = number(value);
  } else if (word == "count_allocations") {
    device.counts_allocations = true;
  } else if (word == "watchdog") {
    device.watchdog_rows = number(value);
  } else if (word == "flush_denormals") {
    device.flushes_denormals = true;
    device.object.answers[CL_DEVICE_SINGLE_FP_CONFIG] = {
        bytes_of<cl_device_fp_config>(CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST)};
  } else if (word == "source_name") {
    device.source_name = value;
  } else {
    return false;
  }
  return true;
}

bool describe_device(Device& device, const std::string& word, const std::string& value) {
  const std::map<std::string, cl_uint> texts{
      {"vendor", CL_DEVICE_VENDOR}, {"version", CL_DEVICE_VERSION}, {"driver_version", CL_DRIVER_VERSION}};
  const std::map<std::string, cl_uint> numbers{{"vendor_id", CL_DEVICE_VENDOR_ID},
                                               {"units", CL_DEVICE_MAX_COMPUTE_UNITS},
                                               {"clock", CL_DEVICE_MAX_CLOCK_FREQUENCY}};
  const std::map<std::string, cl_device_type> types{
      {"gpu", CL_DEVICE_TYPE_GPU}, {"cpu", CL_DEVICE_TYPE_CPU}, {"accelerator", CL_DEVICE_TYPE_ACCELERATOR}};
  std::map<cl_uint, Answer>& answers = device.object.answers;
  if (texts.contains(word)) {
    answers[texts.at(word)] = text_answer(value);
  } else if (numbers.contains(word)) {
    answers[numbers.at(word)] = numbers_answer<cl_uint>(value);
  } else if (word == "type") {
    answers[CL_DEVICE_TYPE] = {bytes_of(types.at(value))};
  } else if (word == "memory") {
    answers[CL_DEVICE_GLOBAL_MEM_SIZE] = numbers_answer<cl_ulong>(value);
  } else if (word == "extensions") {
    device.added_extensions += " " + value;
  } else if (word == "capability") {
    const auto [major, minor] = first_word_and_rest(value);
    answers[CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV] = numbers_answer<cl_uint>(major);
    answers[CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV] = numbers_answer<cl_uint>(minor);
    device.added_extensions += " cl_nv_device_attribute_query";
  } else {
    return describe_device_fault(device, word, value) || describe_habit(device, word, value) ||
           describe_answer(device.object, word, value);
  }
  return true;
}

void add_platform(Description& all, const std::string& name) {
  all.platforms.emplace_back().object.answers = {{CL_PLATFORM_NAME, text_answer(name)},
                                                 {CL_PLATFORM_VENDOR, text_answer("clscope")},
                                                 {CL_PLATFORM_VERSION, text_answer("OpenCL 1.2 test")},
                                                 {CL_PLATFORM_PROFILE, text_answer("FULL_PROFILE")},
                                                 {CL_PLATFORM_EXTENSIONS, text_answer("cl_khr_icd")},
                                                 {CL_PLATFORM_ICD_SUFFIX_KHR, text_answer("TEST")}};
}

bool describe(Description& all, const std::string& word, const std::string& value) {
  if (word == "crash") {
    all.crash_stage = value;
  } else if (word == "hang") {
    all.hang_stage = value;
  } else if (word == "icd2") {
    all.is_icd2 = true;
  } else if (word == "delay") {
    all.delay_ms = std::stoi(value);
  } else if (word == "platform") {
    add_platform(all, value);
  } else if (word == "device") {
    if (all.platforms.empty()) add_platform(all, "Test platform");
    Device& device = all.platforms.back().devices.emplace_back();
    device.platform = all.platforms.back().handle();
    device.object.answers[CL_DEVICE_NAME] = text_answer(value);
  } else if (all.platforms.empty()) {
    return false;
  } else if (Platform& platform = all.platforms.back(); platform.devices.empty()) {
    return describe_answer(platform.object, word, value);
  } else {
    return describe_device(platform.devices.back(), word, value);
  }
  return true;
}

Description* read_description() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&read_description), &self);
  std::ifstream file(std::string(self.dli_fname) + ".txt");
  auto* all = new Description;
  for (std::string line; std::getline(file, line);) {
    line.erase(0, line.find_first_not_of(' '));
    const auto [word, value] = first_word_and_rest(line);
    if (word.empty() || word[0] == '#' || describe(*all, word, value)) continue;
    std::cerr << "the test driver does not understand: " << line << '\n';
    std::abort();
  }
  return all;
}

}  // namespace

Description& description() {
  static Description* const all = read_description();  // outlives every handle
  return *all;
}

void crash() {
  (void)std::signal(SIGSEGV, SIG_DFL);  // PoCL's LLVM would catch it and return
  (void)std::raise(SIGSEGV);
}

void reach(std::string_view stage) {
  if (description().crash_stage == stage) crash();
  while (description().hang_stage == stage) pause();
}

cl_int give(const Answer& answer, std::size_t room, void* value, std::size_t* needed) {
  if (answer.status != CL_SUCCESS) return answer.status;
  if (value != nullptr && room < answer.bytes.size()) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, answer.bytes.data(), answer.bytes.size());
  if (needed != nullptr) *needed = answer.announced_size.value_or(answer.bytes.size());
  return CL_SUCCESS;
}

}  // namespace clscope::test_driver
