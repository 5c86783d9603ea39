#include "engine/cache/cache_record.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace clscope {
namespace {

constexpr std::string_view kMagic = "CLSCOPEP";
constexpr const char* kMalformed = "is malformed";

std::uint64_t checksum(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

class Writer {
 public:
  void number(std::uint64_t value, std::size_t width = 8) {
    for (std::size_t byte = 0; byte < width; ++byte) bytes += static_cast<char>(value >> (8 * byte));
  }
  void duration(double value) { number(std::bit_cast<std::uint64_t>(value)); }
  template <class Choice>
  void choice(Choice value, Choice /*last*/) {
    number(static_cast<std::uint64_t>(value), 1);
  }
  void text(std::string_view value) {
    number(value.size());
    bytes += value;
  }
  template <class T, class Each>
  void list(const std::vector<T>& items, Each each) {
    number(items.size());
    for (const T& item : items) each(item);
  }
  void section(std::string_view body) {
    number(body.size());
    number(checksum(body));
    bytes += body;
  }

  std::string bytes;
};

class Reader {
 public:
  Reader(std::string_view bytes, const char* when_short) : bytes_(bytes), when_short_(when_short) {}

  std::string_view take(std::uint64_t count) {
    if (count > bytes_.size()) throw Error(when_short_);
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }
  std::uint64_t take_number(std::size_t width = 8) {
    const std::string_view taken = take(width);
    std::uint64_t value = 0;
    for (std::size_t byte = width; byte-- > 0;) value = value << 8 | static_cast<unsigned char>(taken[byte]);
    return value;
  }
  void number(std::uint64_t& value) { value = take_number(); }
  void duration(double& value) {
    value = std::bit_cast<double>(take_number());
    if (!std::isfinite(value) || value < 0) throw Error(kMalformed);
  }
  template <class Choice>
  void choice(Choice& value, Choice last) {
    const std::uint64_t index = take_number(1);
    if (index > static_cast<std::uint64_t>(last)) throw Error(kMalformed);
    value = static_cast<Choice>(index);
  }
  void text(std::string& value) { value = take(take_number()); }
  // It grows item by item, so that a wrong count cannot ask for more memory than the file justifies.
  template <class T, class Each>
  void list(std::vector<T>& items, Each each) {
    for (std::uint64_t left = take_number(); left > 0; --left) each(items.emplace_back());
  }
  Reader section() {
    const std::uint64_t length = take_number();
    const std::uint64_t expected = take_number();
    const std::string_view body = take(length);
    if (checksum(body) != expected) throw Error("was altered: its checksum is wrong");
    return {body, kMalformed};
  }
  std::string_view rest() const { return bytes_; }
  void expect_end() const {
    if (!bytes_.empty()) throw Error("was altered: it has bytes past its end");
  }

 private:
  std::string_view bytes_;
  const char* when_short_;
};

// The order of the fields, for writing and for reading.
void walk_summary(auto& archive, auto& summary) {
  auto& identity = summary.identity;
  for (auto* field : {&identity.routine, &identity.precision, &identity.device, &identity.driver,
                      &identity.options, &identity.source_digest, &summary.reason}) {
    archive.text(*field);
  }
  archive.list(identity.includes, [&](auto& file) {
    archive.text(file.path);
    archive.text(file.digest);
  });
  archive.duration(summary.build_ms);
  archive.number(summary.binary_bytes);
}

void walk_kernel(auto& archive, auto& kernel) {
  archive.text(kernel.name);
  for (auto* field :
       {&kernel.work_group_size, &kernel.preferred_multiple, &kernel.local_bytes, &kernel.private_bytes}) {
    archive.number(*field);
  }
  for (auto& size : kernel.required_work_group) archive.number(size);
  archive.list(kernel.parameters, [&](auto& parameter) {
    archive.text(parameter.name);
    archive.text(parameter.type);
    archive.choice(parameter.space, AddressSpace::Local);
    archive.choice(parameter.access, ImageAccess::ReadWrite);
    archive.choice(parameter.is_const, true);
  });
}

void walk_body(auto& archive, auto& record) {
  for (auto* field : {&record.source, &record.folder, &record.facts.build_log, &record.binary})
    archive.text(*field);
  archive.choice(record.facts.prints, true);
  archive.list(record.facts.kernels, [&](auto& kernel) { walk_kernel(archive, kernel); });
}

struct OpenEntry {
  Reader file;
  std::uint64_t version;
};

OpenEntry open_file(std::string_view bytes) {
  Reader file(bytes, "is truncated");
  if (file.take(kMagic.size()) != kMagic) throw Error("was altered: it does not start as an entry does");
  const std::uint64_t version = file.take_number(4);
  if (version == 0 || version > kCacheFormatVersion) {
    throw Error(fmt::format("has format version {}, and this clscope reads only versions 1 to {}", version,
                            kCacheFormatVersion));
  }
  return {file, version};
}

CacheSummary read_summary(Reader& file) {
  CacheSummary summary;
  Reader section = file.section();
  walk_summary(section, summary);
  section.expect_end();
  return summary;
}

}  // namespace

ProgramSource CacheRecord::program_source() const {
  return {summary.identity.routine, summary.identity.precision, source, summary.identity.options, folder};
}

std::string encode_record(const CacheRecord& record) {
  Writer summary;
  walk_summary(summary, record.summary);
  Writer body;
  walk_body(body, record);
  Writer file{std::string(kMagic)};
  file.number(kCacheFormatVersion, 4);
  file.section(summary.bytes);
  file.section(body.bytes);
  file.section(record.machine_code);
  return std::move(file.bytes);
}

CacheRecord decode_record(std::string_view bytes) {
  auto [file, version] = open_file(bytes);
  CacheRecord record{.summary = read_summary(file)};
  Reader body = file.section();
  walk_body(body, record);
  body.expect_end();
  if (version >= 2) record.machine_code = file.section().rest();
  file.expect_end();
  if (record.binary.size() != record.summary.binary_bytes) throw Error(kMalformed);
  return record;
}

CacheSummary decode_summary(std::string_view bytes) {
  Reader file = open_file(bytes).file;
  return read_summary(file);
}

std::uint64_t summary_end(std::string_view head) {
  return std::min(open_file(head).file.take_number(), UINT64_MAX - kRecordHeadBytes) + kRecordHeadBytes;
}

bool is_text(std::string_view binary) {
  while (binary.ends_with('\0')) binary.remove_suffix(1);
  return !binary.empty() && std::ranges::all_of(binary, [](unsigned char byte) {
    return byte >= ' ' || byte == '\n' || byte == '\r' || byte == '\t';
  });
}

}  // namespace clscope
