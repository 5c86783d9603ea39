// Lets the programs link until query_engine.cpp exists.
#include "engine/query/query_engine.h"

namespace clscope {

struct QueryEngine::State {
  QuerySettings settings;
  std::vector<NamedTable> tables;
};

[[noreturn]] static void refuse() { throw Error("the query engine is not written yet"); }

using Text = const std::string&;
QueryEngine::QueryEngine(ProgramCache&) : state_(std::make_unique<State>()) {}
QueryEngine::~QueryEngine() = default;
void QueryEngine::use_devices(std::vector<std::shared_ptr<Context>>) {}
const QuerySettings& QueryEngine::settings() const { return state_->settings; }
void QueryEngine::set_settings(const QuerySettings& settings) { state_->settings = settings; }
void QueryEngine::add_table(Text name, TablePtr table) {
  remove_table(name);
  state_->tables.push_back({name, table});
}
void QueryEngine::remove_table(Text name) {
  std::erase_if(state_->tables, [&](auto& table) { return table.name == name; });
}
const std::vector<NamedTable>& QueryEngine::tables() const { return state_->tables; }
void QueryEngine::upload(const Progress&) {}
void QueryEngine::warm(const Progress&) { refuse(); }
MemoryUse QueryEngine::memory_use() const { return {}; }
Bounds QueryEngine::bounds(Text, int, const Progress&) { refuse(); }
Answer QueryEngine::answer(Text, const Progress&) { refuse(); }
Answer QueryEngine::refine(Text, int, const std::function<void(const Bounds&)>&, const Progress&) {
  refuse();
}
std::vector<Row> QueryEngine::fetch(const Answer&, std::uint64_t, std::uint64_t, const Progress&) {
  refuse();
}
Answer QueryEngine::matching_rows(Text, const Progress&) { refuse(); }
std::vector<Histogram> QueryEngine::histograms(Text, const std::vector<HistogramRequest>&, std::optional<int>,
                                               const Progress&) {
  refuse();
}
Histogram QueryEngine::histogram_of_query(Text, Text, std::optional<int>, const Progress&) { refuse(); }
Density QueryEngine::density(Text, Text, Text, const Progress&) { refuse(); }
QueryEngine::Outline QueryEngine::outline(Text) const { refuse(); }
[[gnu::weak]] std::string sql_name(std::string_view name) { return '"' + std::string(name) + '"'; }
[[gnu::weak]] std::string sql_literal(const Value& value) {
  return std::holds_alternative<Decimal>(value) ? to_text(value) : "'" + to_text(value) + "'";
}

}  // namespace clscope
