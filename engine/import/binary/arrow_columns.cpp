#include "engine/import/binary/arrow_columns.h"

#include <fmt/format.h>

#include <deque>
#include <map>

#include "engine/import/binary/arrow_messages.h"
#include "engine/import/cells/long_numbers.h"
#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/import/store/stored_column.h"
#include "engine/job/parallel.h"
#include "engine/system/memory/free_memory.h"
#include "engine/system/process/child_process.h"
#include "engine/system/process/messages.h"
#include "engine/system/programs/arrow_program.h"
#include "engine/table/accents.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

namespace messages = arrow_messages;

using Place = std::pair<std::size_t, std::int64_t>;  // a file, and a part of it

struct GrowingColumn {
  messages::Field field;
  std::multimap<Place, Piece> pieces;
  std::shared_ptr<TextPool> pool;
  bool composes = true;
  bool composed_accents = false;

  void add(Place place, std::variant<Piece, messages::Values>& sent) {
    auto* texts = std::get_if<messages::Values>(&sent);
    pieces.emplace(place, texts != nullptr ? interned(*texts) : std::get<Piece>(std::move(sent)));
  }

  Piece interned(messages::Values& values) {
    std::vector<std::string_view> texts(values.ordinals.size());
    for (std::size_t row = 0, start = 0; row < texts.size(); start = values.ordinals[row++]) {
      if (values.present[row] != 0)
        texts[row] = std::string_view(values.text).substr(start, values.ordinals[row] - start);
    }
    std::deque<std::string> composed;
    const bool may_compose = composes && ascii_length(values.text) < values.text.size();
    for (std::size_t row = 0; may_compose && row < texts.size(); ++row) {
      if (auto text = clscope::composed_accents(texts[row]))
        texts[row] = composed.emplace_back(std::move(*text));
    }
    composed_accents |= !composed.empty();
    pool->intern(texts, values.ordinals);
    if (values.entries.empty()) return {field.meaning, values.ordinals, values.present};
    std::vector<std::int64_t> ids(values.entries.size());
    std::vector<std::uint8_t> present(ids.size());
    for (std::size_t row = 0; row < ids.size(); ++row) {
      ids[row] = values.ordinals.at(values.entries[row]);
      present[row] = values.present[values.entries[row]];
    }
    return {field.meaning, ids, present};
  }

  std::vector<Piece> take_pieces() {
    std::vector<Piece> in_order;
    in_order.reserve(pieces.size());
    for (auto& [place, piece] : pieces) in_order.push_back(std::move(piece));
    return in_order;
  }

  // Whether another file's column can join it. Times and durations then take the finest unit.
  bool take_in(messages::Field other) {
    if (field.is_duration != other.is_duration || field.is_number_as_text != other.is_number_as_text)
      return false;
    Meaning& meaning = field.meaning;
    meaning.is_single = other.meaning.is_single = meaning.is_single && other.meaning.is_single;
    if (field.is_duration || meaning.type == Type::Timestamp)
      meaning.scale = other.meaning.scale = std::max(meaning.scale, other.meaning.scale);
    return meaning == other.meaning;
  }

  void require_room_for_unit() const {
    for (const auto& [place, piece] : pieces) {
      const Int128 factor = power_of_ten(field.meaning.scale - piece.meaning().scale);
      if (piece.least() * factor < INT64_MIN || piece.greatest() * factor > INT64_MAX)
        refuse(fmt::format("Column {} has a value that is too large for the other files' unit.",
                           excerpt(field.name)));
    }
  }

  ImportWarning duration_warning() const {
    constexpr std::array kUnits{"seconds", "milliseconds", "microseconds", "nanoseconds"};
    return {fmt::format("Column {} is a duration; it was read as whole {}.", excerpt(field.name),
                        kUnits.at(field.meaning.scale / 3))};
  }
};

class ArrowReader {
 public:
  ArrowReader(std::span<const InputFile> files, const ImportOptions& options, const Progress& progress)
      : files_(files), options_(options), progress_(progress) {}

  void read(std::size_t index, bool is_parquet, const std::filesystem::path& importer) {
    file_ = index;
    const InputFile& file = files_[index];
    ChildProcess child({.task = std::string(messages::kTask), .program = importer});
    child.send(
        encode(messages::Request{file.reopenable_path(), is_parquet, expansion_limit(file.size(), options_),
                                 options_.only_columns, options_.first_rows_only}));
    const std::optional<ChildEnd> ended =
        child.wait_until([this] { return options_.first_rows_only && loaded_.rows > 0; },
                         {.on_message = [this](const Message& message) { receive(message); }}, progress_);
    const ChildEnd end = ended.value_or(ChildEnd{});
    progress_.throw_if_cancelled();
    loaded_.file_ends.push_back(loaded_.rows);
    if (end.succeeded()) return;
    if (end.failure == messages::kTooLarge)
      refuse_expansion(file.name(), options_.max_expansion.value_or(kMaxExpansion));
    const std::string cause = !end.failure.empty()
                                  ? end.failure
                                  : fmt::format("the Arrow importer {}. {}", end.description(), end.errors);
    refuse(fmt::format("{} cannot be read as {}: {}", file.name(), is_parquet ? "Parquet" : "Arrow",
                       trimmed(cause)));
  }

  LoadedColumns finish() {
    for (GrowingColumn& column : columns_) {
      column.require_room_for_unit();
      if (column.field.is_duration) loaded_.warnings.push_back(column.duration_warning());
      if (column.composed_accents) loaded_.warnings.push_back(joined_accents_warning(column.field.name));
      ColumnSource source = stored_column(column.field.name, column.field.meaning, column.take_pieces(),
                                          std::move(column.pool), progress_);
      source.composed = column.composes && source.type == Type::Text;
      if (column.field.is_duration) {
        source.unit = std::array{"s", "ms", "us", "ns"}.at(source.scale / 3);
        source.scale = 0;
      }
      if (column.field.is_number_as_text) {
        source = long_numbers(source);
        if (source.type == Type::Float) {
          loaded_.warnings.push_back({fmt::format(
              "Column {} is float, because its decimals have more than 38 digits.", excerpt(source.name))});
        }
      }
      loaded_.columns.push_back(std::move(source));
    }
    return std::move(loaded_);
  }

 private:
  void receive(const Message& message) {
    if (auto schema = decode<messages::Schema>(message))
      take_schema(std::move(schema->fields), schema->unread);
    if (auto batch = decode<messages::Batch>(message)) take_batch(std::move(*batch));
    if (const auto warning = decode<messages::Warning>(message)) loaded_.warnings.push_back({warning->text});
    if (const auto nested = decode<messages::Nested>(message); nested && names_.empty())
      loaded_.warnings.push_back(nested_column_warning(nested->column));
  }

  void take_schema(std::vector<messages::Field> fields, const std::vector<std::string>& unread) {
    require_few_columns(fields.size(), files_[file_].name());
    std::vector<std::string> names(fields.size());
    std::transform(fields.begin(), fields.end(), names.begin(),
                   [](const messages::Field& field) { return field.name; });
    make_names_unique(names, loaded_.warnings);
    std::vector<std::string> all_names = names;
    all_names.insert(all_names.end(), unread.begin(), unread.end());
    if (names_.empty()) {
      names_ = all_names;
      loaded_.unread_columns = unread;
      for (std::size_t i = 0; i < names.size(); ++i) {
        fields[i].name = names[i];
        places_[names[i]] = i;
        places_.emplace(lower_case(names[i]), i);
        columns_.push_back({fields[i],
                            {},
                            fields[i].meaning.type == Type::Text ? std::make_shared<TextPool>() : nullptr,
                            !options_.text_as_written.value_or(false)});
      }
    }
    require_same_columns(all_names, files_[file_].name(), names_, files_[0].name());
    targets_.clear();
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::size_t place = places_.at(places_.contains(names[i]) ? names[i] : lower_case(names[i]));
      GrowingColumn* column = targets_.emplace_back(&columns_[place]);
      if (column->take_in(fields[i])) continue;
      refuse(fmt::format("Column {} has one type in {} and another in {}, so they cannot be one table.",
                         excerpt(names[i]), files_[0].name(), files_[file_].name()));
    }
  }

  void take_batch(messages::Batch batch) {
    constexpr std::uint64_t kHeadroom = 64 << 20;
    progress_.report("Reading",
                     (static_cast<double>(file_) + batch.fraction) / static_cast<double>(files_.size()));
    if (++batches_ % 16 == 0) require_memory(kHeadroom);
    loaded_.rows += batch.rows;
    for_each_in_parallel(targets_.size(), progress_, {}, [&](std::uint64_t i) {
      targets_[i]->add({file_, batch.part}, batch.columns.at(i));
    });
  }

  std::span<const InputFile> files_;
  const ImportOptions& options_;
  const Progress& progress_;
  std::size_t file_ = 0;
  std::uint64_t batches_ = 0;
  std::vector<std::string> names_;
  std::map<std::string, std::size_t> places_;
  std::vector<GrowingColumn> columns_;
  std::vector<GrowingColumn*> targets_;  // in the order of the current file
  LoadedColumns loaded_;
};

}  // namespace

LoadedColumns arrow_columns(std::span<const InputFile> files, FileFormat format, const ImportOptions& options,
                            const Progress& progress) {
  const bool is_parquet = format == FileFormat::Parquet;
  const std::optional<std::filesystem::path> importer = find_arrow_importer();
  if (!importer) {
    refuse(
        fmt::format("{} is {} file, and the Arrow importer (clscope-arrow) is not installed. Run ./dev build "
                    "in clscope's source "
                    "folder to set it up, or save the table as CSV.",
                    files[0].name(), is_parquet ? "a Parquet" : "an Arrow"));
  }
  ArrowReader reader(files, options, progress);
  for (std::size_t index = 0; index < files.size(); ++index) reader.read(index, is_parquet, *importer);
  return reader.finish();
}

}  // namespace clscope
