#include "ui/panels/query/charts/chart_choice.h"

#include <algorithm>
#include <numeric>

#include "ui/models/value_text.h"

namespace clscope {
namespace {

constexpr std::uint64_t kMostScatterRows = 5000;
constexpr std::uint64_t kMostNumberedBars = 40;

using Names = std::vector<std::string>;

bool is_plottable(const ResultColumn& column) { return is_number(column.type) || is_time(column.type); }

template <class Accepts>
Names names_of(const std::vector<ResultColumn>& columns, Accepts accepts) {
  Names names;
  for (const ResultColumn& column : columns) {
    if (accepts(column)) names.push_back(column.name);
  }
  return names;
}

bool contains(const Names& names, const std::string& name) { return std::ranges::count(names, name) > 0; }

ChartKind kind_for_groups(const ResultShape& shape) {
  const auto key = std::ranges::find(shape.columns, false, &ResultColumn::aggregate);
  if (key == shape.columns.end()) return ChartKind::Bars;
  if (is_time(key->type) && shape.rows > 2) return ChartKind::Line;
  return is_number(key->type) && shape.rows > kMostNumberedBars ? ChartKind::Line : ChartKind::Bars;
}

ChartKind kind_for(const ResultShape& shape) {
  const std::vector<ResultColumn>& columns = shape.columns;
  if (shape.one_row) return shape.table_columns.empty() ? ChartKind::Bars : ChartKind::Histogram;
  if (std::ranges::any_of(columns,
                          [](const auto& column) { return column.aggregate && is_number(column.type); })) {
    return kind_for_groups(shape);
  }
  if (columns.size() != 2 || !is_number(columns[1].type)) return ChartKind::Histogram;
  if (!is_plottable(columns[0]))
    return shape.rows <= kMostNumberedBars ? ChartKind::Bars : ChartKind::Histogram;
  if (shape.rows > kMostScatterRows) {
    const Names own = names_of(shape.stands_alone ? columns : shape.table_columns, is_plottable);
    if (contains(own, columns[0].name) && contains(own, columns[1].name)) return ChartKind::Density;
  }
  return is_time(columns[0].type) ? ChartKind::Line : ChartKind::Scatter;
}

// The first of the preferences that is among the options, else the first option; `taken` comes last.
std::string pick(const Names& options, std::initializer_list<Names> preferences,
                 const std::string& taken = {}) {
  for (const Names& names : preferences) {
    for (const std::string& name : names) {
      if (name != taken && contains(options, name)) return name;
    }
  }
  const auto other = std::ranges::find_if(options, [&](const std::string& name) { return name != taken; });
  if (other != options.end()) return *other;
  return options.empty() ? "" : options.front();
}

}  // namespace

ChosenChart choose_chart(const ChartChoice& wish, const ResultShape& shape) {
  const ChartKind kind = wish.kind == ChartKind::Automatic ? kind_for(shape) : wish.kind;
  ChosenChart chosen{{kind}};
  chosen.of_table = kind == ChartKind::Histogram || kind == ChartKind::Density ||
                    (shape.one_row && !shape.stands_alone && kind != ChartKind::Bars);
  const std::vector<ResultColumn>& columns =
      chosen.of_table && !shape.stands_alone ? shape.table_columns : shape.columns;
  const Names numbers = names_of(columns, [](const auto& column) { return is_number(column.type); });
  const Names times = names_of(columns, [](const auto& column) { return is_time(column.type); });
  const Names keys = names_of(columns, [](const auto& column) { return !column.aggregate; });
  const Names aggregates = names_of(columns, [](const auto& column) { return column.aggregate; });
  const Names fractions = names_of(
      columns, [](const auto& column) { return column.type == Type::Decimal || column.type == Type::Float; });
  const Names& filters = shape.outline.filter_columns;
  const Names& outputs = shape.outline.output_columns;

  ChartChoice& choice = chosen.choice;
  if (kind == ChartKind::Histogram) {
    chosen.x_options = names_of(columns, [](const auto&) { return true; });
    choice.x = pick(chosen.x_options,
                    {{wish.x}, filters, outputs.size() <= 4 ? outputs : Names{}, fractions, numbers});
    return chosen;
  }
  chosen.x_options = kind == ChartKind::Bars ? keys : names_of(columns, is_plottable);
  chosen.y_options = kind == ChartKind::Density ? chosen.x_options : numbers;
  if (chosen.of_table) {
    choice.x = pick(
        chosen.x_options,
        {{wish.x}, kind == ChartKind::Line ? times : Names{}, shape.one_row ? filters : outputs, fractions});
  } else {
    choice.x = pick(chosen.x_options,
                    {{wish.x}, kind == ChartKind::Scatter && aggregates.size() > 1 ? aggregates : keys});
  }
  Names ranked;
  if (shape.sorted_by && *shape.sorted_by < shape.columns.size() && shape.columns[*shape.sorted_by].aggregate)
    ranked.push_back(shape.columns[*shape.sorted_by].name);
  choice.y = contains(chosen.y_options, wish.y)
                 ? wish.y
                 : pick(chosen.y_options, {ranked, aggregates, shape.one_row ? filters : outputs, fractions},
                        choice.x);
  return chosen;
}

std::vector<std::string> telling_columns(const Table& table, std::size_t count) {
  const auto rank = [&](std::size_t index) {
    const Column& column = table.columns[index];
    if (column.max_code == 0) return 3;
    if (column.type == Type::Text) return column.max_code < 24 ? 1 : 2;
    const bool row_number = column.type == Type::Integer && column.max_code + 1 == table.rows;
    return row_number ? 2 : 0;
  };
  std::vector<std::size_t> order(table.columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, rank);
  order.resize(std::min(count, order.size()));
  std::ranges::sort(order);
  Names names;
  for (const std::size_t index : order) names.push_back(table.columns[index].name);
  return names;
}

}  // namespace clscope
