// Usage: count_rows FILE CONDITION
#include <engine/import/import.h>
#include <engine/query/query_engine.h>
#include <engine/session.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  clscope::Session session;
  clscope::QueryEngine& engine = session.queries();
  engine.add_table("t", clscope::import_table({argv[1]}).table);

  const std::string sql = std::string("SELECT count(*) FROM t WHERE ") + argv[2];
  const clscope::Bounds bounds = engine.bounds(sql, 4);
  const clscope::Answer answer = engine.answer(sql);
  std::cout << bounds.sure_rows << " <= " << clscope::to_text(engine.fetch(answer, 0, 1)[0][0])
            << " <= " << bounds.candidate_rows << '\n';
}
