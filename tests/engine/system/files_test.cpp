#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <csignal>
#include <numeric>

#include "engine/system/files/file_replacement.h"
#include "engine/system/files/mapped_file.h"
#include "engine/system/process/terminal.h"
#include "tests/support/places.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr uid_t kOtherUser = 4321;
constexpr gid_t kOtherGroup = 8765;

struct stat status_of(const fs::path& file) {
  struct stat status {};
  EXPECT_EQ(stat(file.c_str(), &status), 0);
  return status;
}

class Replacing : public testing::Test {
 protected:
  std::ptrdiff_t names() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

  test::ScratchFolder folder;
  fs::path file = folder.write("a.txt", "the old text");
};

TEST_F(Replacing, LeavesTheOldFileAndNoOtherUnlessCommitted) {
  FileReplacement(file).write("new");
  EXPECT_EQ(read_file(file), "the old text");
  EXPECT_EQ(names(), 1);
  EXPECT_THAT([&] { replace_file(folder.path() / "no/b.txt", ""); },
              ThrowsMessage<Error>(HasSubstr("no/b.txt: No such file")));
}

TEST_F(Replacing, LeavesNothingWhenKilled) {
  const auto write_and_die = [&] {
    FileReplacement replacement(file);
    replacement.write("new");
    raise(SIGKILL);
  };
  EXPECT_EXIT(write_and_die(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(names(), 1);
  EXPECT_EQ(read_file(file), "the old text");
}

TEST_F(Replacing, PastTheLimitOnFileSizeIsAnError) {
  const auto write_too_much = [&] {
    const rlimit limit{1000, 1000};
    setrlimit(RLIMIT_FSIZE, &limit);
    cancel_on_interrupt({});
    try {
      replace_file(file, std::string(5000, 'x'));
    } catch (const Error& error) {
      std::fputs(error.what(), stderr);
      _exit(1);
    }
  };
  EXPECT_EXIT(write_too_much(), testing::ExitedWithCode(1), "a.txt: File too large");
  EXPECT_EQ(names(), 1);
}

TEST(Interrupts, AHangUpOrTwoSignalsInARowLetTheJobEndInOrder) {
  const auto interrupt = [] {
    const Progress progress;
    std::signal(SIGHUP, SIG_DFL);
    cancel_on_interrupt(progress);
    raise(SIGHUP);
    raise(SIGTERM);
    if (progress.cancelled()) std::fputs("tidied up", stderr);
    end_if_interrupted();
  };
  EXPECT_EXIT(interrupt(), testing::KilledBySignal(SIGHUP), "tidied up");
}

TEST_F(Replacing, KeepsSymbolicLinksAndTheMode) {
  fs::permissions(file, fs::perms::owner_all);
  fs::create_symlink("a.txt", folder.path() / "link");
  replace_file(folder.path() / "link", "new");
  EXPECT_EQ(read_file(file), "new");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all);

  fs::create_symlink("b.txt", folder.path() / "dangling");
  replace_file(folder.path() / "dangling", "first");
  EXPECT_EQ(read_file(folder.path() / "b.txt"), "first");
  EXPECT_EQ(names(), 4);
}

TEST_F(Replacing, ReachesEveryHardLink) {
  fs::create_hard_link(file, folder.path() / "other");
  replace_file(file, "new");
  EXPECT_EQ(read_file(folder.path() / "other"), "new");
  EXPECT_EQ(names(), 2);
}

TEST_F(Replacing, KeepsExtendedAttributes) {
  if (setxattr(file.c_str(), "user.note", "kept", 4, 0) != 0) GTEST_SKIP() << "the file system has none";
  replace_file(file, "new");
  std::string note(4, ' ');
  EXPECT_EQ(getxattr(file.c_str(), "user.note", note.data(), note.size()), 4);
  EXPECT_EQ(note, "kept");
}

TEST_F(Replacing, KeepsTheOwnerAndTheGroupWhoeverWrites) {
  if (chown(file.c_str(), kOtherUser, kOtherGroup) != 0) GTEST_SKIP() << "only root can give a file away";
  fs::permissions(file, static_cast<fs::perms>(DEFFILEMODE));
  fs::permissions(folder.path(), fs::perms::all);
  replace_file(file, "by root");
  const auto write_as_third_user = [&] {
    if (chdir(folder.path().c_str()) != 0 || setuid(kOtherUser + 1) != 0) _exit(1);
    replace_file("a.txt", "new");
    _exit(0);
  };
  EXPECT_EXIT(write_as_third_user(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(read_file(file), "new");
  EXPECT_EQ(status_of(file).st_uid, kOtherUser);
  EXPECT_EQ(status_of(file).st_gid, kOtherGroup);
}

TEST_F(Replacing, AddsToAnOpenDescriptor) {
  const Descriptor appending(open(file.c_str(), O_WRONLY | O_APPEND));
  replace_file("/dev/fd/" + std::to_string(appending.number()), ", and more");
  EXPECT_EQ(read_file(file), "the old text, and more");
}

TEST(ReadFile, RefusesDevicesAndStopsAtItsLimit) {
  const test::ScratchFolder folder;
  EXPECT_THAT([] { read_file("/dev/zero"); }, ThrowsMessage<Error>(HasSubstr("it is a device")));
  EXPECT_THAT([] { MappedFile("/dev/urandom"); }, ThrowsMessage<Error>(HasSubstr("it is a device")));
  const fs::path file = folder.write("a", std::string(2048, 'x'));
  EXPECT_EQ(read_file(file, 2048).size(), 2048U);
  fs::resize_file(file, std::uint64_t{1} << 40);
  EXPECT_THAT([&] { read_file(file); }, ThrowsMessage<Error>(HasSubstr("the limit of 256 MiB")));

  const std::unique_ptr<FILE, int (*)(FILE*)> endless(popen("yes", "r"), pclose);
  EXPECT_THAT([&] { read_file("/dev/fd/" + std::to_string(fileno(endless.get())), 1 << 20); },
              ThrowsMessage<Error>(HasSubstr("the limit of 1 MiB")));
}

TEST(ReadFile, CanBeCancelledAtAPipeWithoutAWriter) {
  const test::ScratchFolder folder;
  ASSERT_EQ(mkfifo((folder.path() / "pipe").c_str(), S_IRWXU), 0);
  const Progress progress;
  progress.cancel();
  EXPECT_THROW(read_file(folder.path() / "pipe", 100, progress), Cancelled);
}

TEST(MappedFile, ReadsRegularEmptyAndGeneratedFilesAndNamesWhatItCannot) {
  const test::ScratchFolder folder;
  const std::string text(100'000, 'x');
  const MappedFile file(folder.write("a", text));
  file.release(file.bytes().substr(1));
  EXPECT_TRUE(file.bytes() == text);
  EXPECT_NO_THROW(file.require_whole());
  EXPECT_EQ(MappedFile(folder.write("empty", "")).bytes(), "");
  EXPECT_TRUE(MappedFile("/proc/self/status").bytes().starts_with("Name:"));
  EXPECT_THAT([&] { MappedFile{folder.path()}; }, ThrowsMessage<Error>(HasSubstr("Is a directory")));
}

TEST(MappedFile, ThatShrinksReadsAsZerosAndSaysSo) {
  const test::ScratchFolder folder;
  const fs::path path = folder.write("a", std::string(1 << 20, '\1'));
  const MappedFile file(path);
  fs::resize_file(path, 100);
  EXPECT_EQ(std::accumulate(file.bytes().begin(), file.bytes().end(), 0), 100);
  fs::resize_file(path, 1 << 20);
  EXPECT_THAT([&] { file.require_whole(); }, ThrowsMessage<Error>(HasSubstr("cut short")));
}

}  // namespace
}  // namespace clscope
