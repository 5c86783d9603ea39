#include "engine/query/run/group_values.h"

#include "engine/job/radix_sort.h"
#include "engine/query/plan/projection.h"
#include "engine/query/run/row_finder.h"
#include "engine/system/memory/free_memory.h"

namespace clscope::query {
namespace {

constexpr std::uint64_t kFewRows = 1 << 14;
constexpr std::uint64_t kRowsForAValue = 32;  // from which counting beats sorting

class CountedValues final : public GroupValues {
 public:
  CountedValues(QueryRun& run, const GroupPlan& plan) {
    Pass pass = run.select_pass();
    pass.program = &plan.program;
    pass.groups = &plan;
    const Groups groups = run.run(pass).groups.value();
    coding = plan.keys.back().coding;
    codes_.reserve(groups.size());
    std::optional<std::uint32_t> previous;
    for (const std::uint32_t group : groups.in_order()) {
      if (previous && !groups.differ_only_in_last_key(group, *previous)) starts_.push_back(codes_.size());
      previous = group;
      if (const auto code = groups.code(group, plan.keys.size() - 1))
        codes_.push_back({*code, static_cast<std::uint64_t>(groups.cells(group)[plan.rows])});
    }
    starts_.push_back(codes_.size());
  }

  std::span<const CodeCount> at(std::size_t position) override {
    return std::span(codes_).subspan(starts_[position], starts_[position + 1] - starts_[position]);
  }

 private:
  std::vector<CodeCount> codes_;
  std::vector<std::size_t> starts_{0};
};

int output_bits(const Output& output) { return output.coding.bits + (output.present >= 0 ? 1 : 0); }

// A word for each row, which sorts as its keys and then its argument do, with NULLs last.
template <class Word>
class SortedValues final : public GroupValues {
 public:
  SortedValues(QueryRun& run, const Projection& projection) : run_(run), projection_(projection) {
    coding = projection.outputs.back().coding;
  }

  // False, after the first rows, if these suggest few distinct values.
  bool fill(std::uint64_t matching_rows, int bits) {
    const std::uint64_t piece =
        kProjectedRows * run_.table->rows / matching_rows / run_.table->chunk_rows + 1;
    const auto own = [](Word word) { return word; };
    for (std::uint64_t first = 0; first < run_.table->chunks(); first += piece) {
      run_.progress.report("Sorting",
                           static_cast<double>(words_.size()) / static_cast<double>(matching_rows));
      add(rows_in(run_, {first, std::min(first + piece, run_.table->chunks())}));
      if (first > 0 || words_.size() == matching_rows) continue;
      radix_sort(words_, own, bits);
      std::uint64_t repeats = 0;
      for (std::size_t i = 1; i < words_.size(); ++i) repeats += words_[i] == words_[i - 1] ? 1 : 0;
      if (2 * repeats > words_.size() ||
          UInt128{words_.size()} * words_.size() * kRowsForAValue < UInt128{2} * repeats * matching_rows)
        return false;
      require_memory(2 * matching_rows * sizeof(Word));
      reserve_huge(words_, matching_rows);
    }
    radix_sort(words_, own, bits, run_.progress);
    return true;
  }

  // Groups are asked for in their order.
  std::span<const CodeCount> at(std::size_t position) override {
    const int bits = output_bits(projection_.outputs.back());
    for (; passed_ <= position; ++passed_) {
      codes_.clear();
      const Word group = next_ < words_.size() ? words_[next_] >> bits << bits : 0;
      for (; next_ < words_.size() && (words_[next_] - group) >> bits == 0; ++next_) {
        const Word code = words_[next_] - group;
        if (code >> coding.bits != 0) continue;
        if (codes_.empty() || codes_.back().code != code) codes_.emplace_back().code = code;
        ++codes_.back().rows;
      }
    }
    return codes_;
  }

 private:
  void add(const std::vector<std::uint64_t>& rows) {
    const std::vector<std::uint64_t> values =
        run_.executor.project(run_.table, projection_.program, rows, run_.progress);
    const std::size_t width = projection_.program.outputs;
    words_.resize(words_.size() + rows.size());
    const std::span<Word> words = std::span(words_).last(rows.size());
    for (const Output& output : projection_.outputs) {
      const int bits = output_bits(output);
      const Word null = Word{1} << output.coding.bits;
      for (std::size_t i = 0; i < words.size(); ++i)
        words[i] = words[i] << bits | static_cast<Word>(output.code(&values[i * width]).value_or(null));
    }
  }

  QueryRun& run_;
  Projection projection_;
  std::vector<Word> words_;
  std::size_t next_ = 0;
  std::size_t passed_ = 0;
  std::vector<CodeCount> codes_;
};

template <class Word>
std::unique_ptr<GroupValues> sorted_values(QueryRun& run, const Projection& projection, std::uint64_t rows,
                                           int bits) {
  auto values = std::make_unique<SortedValues<Word>>(run, projection);
  return values->fill(rows, bits) ? std::move(values) : nullptr;
}

}  // namespace

std::unique_ptr<GroupValues> group_values(QueryRun& run, Expr argument, std::uint64_t matching_rows) {
  std::vector<Expr> keys = run.query.keys;
  keys.push_back(argument);
  const GroupPlan plan = plan_groups(run.query, run.selection, run.planner, keys, {}, std::nullopt);
  std::unique_ptr<GroupValues> values;
  if (plan.is_hashed() && matching_rows > kFewRows) {
    const Projection projection = plan_projection(run.query, run.planner, keys);
    int bits = 0;
    for (const Output& output : projection.outputs) bits += output_bits(output);
    if (bits < 128)
      values = (bits < 64 ? sorted_values<std::uint64_t> : sorted_values<UInt128>)(run, projection,
                                                                                   matching_rows, bits);
  }
  return values ? std::move(values) : std::make_unique<CountedValues>(run, plan);
}

}  // namespace clscope::query
