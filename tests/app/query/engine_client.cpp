// Keeps one session open, as the window does, and answers each line of its input with a line.
//   device CHOICE | table NAME ROWS | a query, whose matching rows are the answer
#include <iostream>
#include <sstream>

#include "engine/query/query_engine.h"
#include "engine/session.h"
#include "engine/table/encode.h"

namespace clscope {
namespace {

TablePtr counting_table(std::uint64_t rows) {
  const ColumnSource column{.name = "n", .read = [](std::uint64_t row, auto ordinals, auto) {
                              for (std::int64_t& each : ordinals) each = static_cast<std::int64_t>(row++);
                            }};
  return encode_table(rows, {column});
}

std::string reply_to(Session& session, const std::string& line) {
  std::string verb;
  std::string name;
  std::uint64_t rows = 0;
  std::istringstream(line) >> verb >> name >> rows;
  if (verb == "device") {
    session.choose_devices({name});
    session.queries();
  } else if (verb == "table") {
    session.queries().add_table(name, counting_table(rows));
  } else {
    return std::to_string(session.queries().answer(line).matching_rows);
  }
  return "done";
}

}  // namespace
}  // namespace clscope

int main() {
  clscope::Session session;
  for (std::string line; std::getline(std::cin, line); std::cout.flush()) {
    try {
      std::cout << clscope::reply_to(session, line) << '\n';
    } catch (const std::exception& error) {
      std::cout << "error: " << error.what() << '\n';
    }
  }
}
