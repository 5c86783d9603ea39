// Another process on a cache folder: cache_builder FOLDER plain|die-writing|full-disk.
#include <sys/resource.h>

#include <csignal>
#include <iostream>

#include "tests/engine/cache/cache_fixture.h"

int main(int argc, char** argv) {
  using namespace clscope;
  if (argc != 3) return 2;
  const std::string mode = argv[2];
  Console console;
  ProgramCache cache(&console, argv[1]);
  const int result = test::result_of(*cache.get(test::test_context(), test::kAnswer));

  if (mode != "plain") {
    // The driver writes files of its own when it is asked for the binary, so that comes before the limit.
    cache.get(Context(test::test_context().device()), test::kAnswer);
    std::signal(
        SIGXFSZ, mode == "full-disk" ? SIG_IGN : +[](int) { std::raise(SIGKILL); });
    const rlimit file_size{1000, 1000};
    setrlimit(RLIMIT_FSIZE, &file_size);
  }
  cache.store_pending();
  cache.get(test::test_context(), test::kAnswer);
  std::cout << console.text(LineKind::Cache) << result << ", compiled " << cache.counts().compiled << '\n';
}
