#include <sys/wait.h>

#include <cstdio>

#include "engine/cache/entry_folder.h"
#include "tests/engine/cache/cache_fixture.h"

namespace clscope::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::AnyOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

// The program of builder/cache_builder.cpp, running.
class Builder {
 public:
  Builder(const fs::path& folder, const std::string& mode) {
    const fs::path program = build_folder() / "tests/bin/cache_builder";
    pipe_ = popen(("exec '" + program.string() + "' '" + folder.string() + "' " + mode).c_str(), "r");
  }
  std::string output() {
    std::string text;
    for (int letter = std::fgetc(pipe_); letter != EOF; letter = std::fgetc(pipe_))
      text += static_cast<char>(letter);
    const int status = pclose(pipe_);
    return WIFSIGNALED(status) ? text + "killed" : text;
  }

 private:
  std::FILE* pipe_;
};

CacheRecord record_of(const std::string& routine, std::size_t bytes = 1000) {
  return {.summary = {.identity = {.routine = routine}, .binary_bytes = bytes},
          .binary = std::string(bytes, 'x')};
}

std::string put(const fs::path& programs, const CacheRecord& record) {
  std::string key = key_of(record.summary.identity);
  EntryFolder(programs).write(key, record);
  return key;
}

std::vector<std::string> routines_on_disk(ProgramCache& cache) {
  std::vector<std::string> routines;
  for (const CacheEntry& entry : cache.list().entries) {
    if (entry.on_disk) routines.push_back(entry.summary.identity.routine);
  }
  return routines;
}

TEST_F(Cache, EightProcessesRaceOnAnEmptyFolderAndLeaveOneWholeEntry) {
  const fs::path root = folder.path() / "not/there/yet";
  std::vector<Builder> racers;
  for (int count = 0; count < 8; ++count) racers.emplace_back(root, "plain");
  for (Builder& racer : racers) EXPECT_THAT(racer.output(), AnyOf("42, compiled 1\n", "42, compiled 0\n"));
  EXPECT_EQ(std::distance(fs::directory_iterator(root / "programs"), {}), 1);
  EXPECT_EQ(Builder(root, "plain").output(), "42, compiled 0\n");
}

TEST_F(Cache, AWriterKilledMidwayLeavesNoEntryAndItsRemainsAreSweptUp) {
  EXPECT_EQ(Builder(folder.path(), "die-writing").output(), "killed");
  EXPECT_THAT(files(), IsEmpty());
  // As a writer leaves them where files cannot be without a name.
  const fs::path remains = folder.write(
      "programs/." + std::string(8, 'a') + "-" + std::string(32, 'b') + ".program.partial-01", "");
  EXPECT_THAT(cache().list().entries, IsEmpty());

  fs::last_write_time(remains, fs::file_time_type::clock::now() - std::chrono::hours(1));
  EXPECT_EQ(Builder(folder.path(), "plain").output(), "42, compiled 1\n");
  EXPECT_FALSE(fs::exists(remains));
  EXPECT_EQ(result_of(*get()), 42);
  EXPECT_THAT(cache().counts(), Counts(0, 1, 0));
}

TEST_F(Cache, AFullDiskLeavesAWorkingMemoryCache) {
  EXPECT_THAT(Builder(folder.path(), "full-disk").output(),
              AllOf(HasSubstr("kept in memory only"), HasSubstr("42, compiled 1\n")));
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Cache, AFolderThatCannotBeWrittenLeavesAWorkingMemoryCache) {
  ProgramCache blocked(&console, folder.write("a file", "") / "cache");  // permissions would not stop root
  blocked.get(test_context(), kAnswer);
  blocked.store_pending();
  const Context other(test_context().device());
  EXPECT_EQ(result_of(*blocked.get(other, kAnswer), other), 42);
  EXPECT_THAT(blocked.counts(), Counts(1, 1, 0));
  EXPECT_THAT(notes(), AllOf(HasSubstr("kept in memory only"), HasSubstr("a file")));
  EXPECT_NO_THROW(blocked.clear());
}

TEST_F(Cache, EachKindOfDamageIsNotedDroppedAndRebuilt) {
  get();
  restart();
  const fs::path file = files().at(0);
  const std::string whole = contents_of(file);
  const auto flipped = [&](std::size_t at) {
    return whole.substr(0, at) + static_cast<char>(whole[at] ^ 2) + whole.substr(at + 1);
  };
  CacheRecord refused = decode_record(whole);
  refused.binary.assign(refused.binary.size(), 'x');

  for (const auto& [bytes, note] : std::vector<std::pair<std::string, std::string>>{
           {"", "is truncated"},
           {whole.substr(0, whole.size() / 2), "is truncated"},
           {flipped(whole.size() / 2), "checksum is wrong"},
           {flipped(8), "format version 0"},
           {encode_record(record_of("another")), "holds another program"},
           {encode_record(refused), "the driver refused"}}) {
    std::ofstream(file, std::ios::binary) << bytes;
    EXPECT_EQ(result_of(*get()), 42) << note;
    EXPECT_THAT(cache().counts(), Counts(1, 0, 0)) << note;
    EXPECT_THAT(notes(), AllOf(HasSubstr("dropped answer"), HasSubstr(note)));
    restart();
    EXPECT_EQ(decode_record(contents_of(file)).source, kAnswer.source) << note;
  }
}

TEST_F(Cache, TheLeastRecentlyUsedGoesFirstAndAHitInMemoryCountsAsAUse) {
  get();
  cache().store_pending();
  const std::uint64_t answer_bytes = cache().list().disk_bytes;
  const std::string first = put(programs(), record_of("first"));
  put(programs(), record_of("second"));
  put(programs(), record_of("third"));
  EntryFolder(programs()).mark_used(first, std::chrono::system_clock::now());
  get();
  put(programs(), record_of("too large", 2 * answer_bytes));

  cache().set_size_limit(answer_bytes + 2500);
  EXPECT_THAT(routines_on_disk(cache()), ElementsAre("answer", "first", "third"));

  ProgramSource renamed = kAnswer;
  renamed.routine = "newest";
  get(renamed);
  cache().store_pending();
  EXPECT_THAT(routines_on_disk(cache()), ElementsAre("newest"));
  EXPECT_LE(cache().list().disk_bytes, cache().size_limit());
}

TEST_F(Cache, TheLimitIsOneGibibyteUnlessTheEnvironmentSetsIt) {
  const auto limit_with = [&](const char* text) {
    setenv("CLSCOPE_CACHE_LIMIT", text, 1);
    const std::uint64_t limit = restart().size_limit();
    unsetenv("CLSCOPE_CACHE_LIMIT");
    return limit;
  };
  EXPECT_EQ(limit_with(""), 1073741824);
  EXPECT_EQ(limit_with("12345"), 12345);
  EXPECT_EQ(limit_with("3M"), 3145728);
  EXPECT_EQ(limit_with("1.5G"), 1073741824);
  EXPECT_THAT(notes(), HasSubstr("'1.5G' is not a size"));
}

TEST_F(Cache, ClearingDeletesOnlyWhatTheCacheWrote) {
  const std::string key = put(programs(), record_of("old"));
  folder.write("programs/." + key + ".program.partial-0123", "cut off");
  const fs::path beside = folder.write("notes.txt", "mine");
  const fs::path inside = folder.write("programs/my.program", "mine");
  const fs::path alike = folder.write("programs/" + key + ".program.bak", "mine");
  const auto in_use = get();

  cache().clear();
  cache().store_pending();
  EXPECT_THAT(files(), UnorderedElementsAre(inside, alike));
  EXPECT_TRUE(fs::exists(beside));
  EXPECT_THAT(cache().list().entries, IsEmpty());
  EXPECT_EQ(result_of(*in_use), 42);
}

TEST_F(Cache, TheFolderIsPrivateAndALinkInItIsNotFollowed) {
  fs::create_directory(programs());
  fs::permissions(programs(), fs::perms::all);
  const CacheRecord record = record_of("linked");
  const std::string key = key_of(record.summary.identity);
  const fs::path outside = folder.write("outside", encode_record(record));
  fs::create_symlink(outside, programs() / (key + ".program"));
  EXPECT_EQ(EntryFolder(programs()).read(key), std::nullopt);

  put(programs(), record_of("linked", 5));
  EXPECT_EQ(contents_of(outside), encode_record(record));
  EXPECT_EQ(fs::status(programs()).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::symlink_status(files().at(0)).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

std::string version_1_entry() {
  return contents_of(source_folder() / "tests/engine/cache/version_1.program");
}

TEST(EntryFormat, OpensVersion1) {
  const CacheRecord expected{
      {{"scale", "f32", "Example GPU", "Example; driver 1.0", "-DN=2", "0123", {{"/kernels/real.h", "4567"}}},
       "the source changed",
       512.5,
       7},
      "kernel void scale(global const float* in) {}",
      "/kernels",
      {"a warning",
       {{"scale",
         {{"in", "float*", AddressSpace::Global, ImageAccess::None, true}},
         256,
         32,
         {8, 4, 1},
         64,
         16}},
       true},
      "// PTX\n"};
  EXPECT_EQ(decode_record(version_1_entry()), expected);
  EXPECT_EQ(encode_record(expected)[8], 2);
  EXPECT_EQ(decode_record(encode_record(expected)), expected);
}

std::string version_2_entry() {
  return contents_of(source_folder() / "tests/engine/cache/version_2.program");
}

TEST(EntryFormat, OpensVersion2) {
  CacheRecord expected = decode_record(version_1_entry());
  expected.machine_code = "machine code";
  EXPECT_EQ(decode_record(version_2_entry()), expected);
  EXPECT_EQ(encode_record(expected), version_2_entry());
}

class EachEntryVersion : public testing::TestWithParam<std::string (*)()> {};
INSTANTIATE_TEST_SUITE_P(EntryFormat, EachEntryVersion, testing::Values(version_1_entry, version_2_entry));

TEST_P(EachEntryVersion, RefusesEveryChangedBitEveryCutAndANewerVersion) {
  const std::string whole = GetParam()();
  ASSERT_FALSE(whole.empty());
  for (std::size_t at = 0; at < whole.size(); ++at) {
    EXPECT_THROW(decode_record(whole.substr(0, at)), Error) << at;
    for (int bit = 0; bit < 8; ++bit) {
      std::string changed = whole;
      changed[at] = static_cast<char>(changed[at] ^ (1 << bit));
      EXPECT_THROW(decode_record(changed), Error) << at;
    }
  }
  EXPECT_THROW(decode_record(whole + "x"), Error);
  std::string newer = whole;
  newer[8] = 3;
  EXPECT_THAT([&] { decode_record(newer); }, ThrowsMessage<Error>(HasSubstr("format version 3")));
}

}  // namespace
}  // namespace clscope::test
