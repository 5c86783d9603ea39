// clscope-arrow: reads and writes Parquet and Arrow IPC files for clscope, which so needs no Arrow library
// itself.
#include <arrow/array/array_base.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <array>
#include <atomic>
#include <cstring>
#include <mutex>
#include <set>

#include "app/arrow_importer/arrow_status.h"
#include "app/arrow_importer/arrow_values.h"
#include "app/arrow_importer/nested_fields.h"
#include "app/arrow_importer/writer.h"
#include "engine/import/import_options.h"
#include "engine/job/parallel.h"
#include "engine/system/memory/heap.h"
#include "engine/system/process/messages.h"
#include "engine/system/process/parent_link.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

namespace messages = arrow_messages;

// What a number takes once it is loaded, for the limit on a file's growth.
constexpr std::uint64_t kBytesPerCell = 4;

// One file while it is read.
struct Input {
  explicit Input(const messages::Request& request)
      : request(request),
        pool(arrow::system_memory_pool(), static_cast<std::int64_t>(request.most_bytes)),
        allowance(request.most_bytes),
        file(checked(arrow::io::ReadableFile::Open(request.path, &pool))),
        size(checked(file->GetSize())) {}

  // A reader follows the footer at the end, and would take two files that `cat` joined for one of them.
  void refuse_joined_files(std::string_view seam, std::int64_t from) const {
    constexpr std::int64_t kStep = 1 << 20;
    for (; from < size; from += kStep) {
      const auto bytes = checked(file->ReadAt(from, std::min(size - from, kStep + std::ssize(seam))));
      if (memmem(bytes->data(), bytes->size(), seam.data(), seam.size()) != nullptr)
        throw Error("it is several files joined end to end. Name each of them instead.");
    }
  }

  const messages::Request& request;
  arrow::CappedMemoryPool pool;
  Allowance allowance;
  std::shared_ptr<arrow::io::ReadableFile> file;
  std::int64_t size;
};

// Sends the columns of a schema that a table can hold, then their values.
class Sender {
 public:
  Sender(ParentLink& parent, const arrow::Schema& schema, Input& input)
      : parent_(parent), allowance_(input.allowance) {
    std::vector<std::string> unread;
    // Names that repeat are told apart later, from all of them.
    std::set<std::string> names;
    const arrow::FieldVector fields = flat_fields(schema.fields());
    for (const auto& field : fields) names.insert(lower_case(trimmed(field->name())));
    const bool skips_columns = names.size() == fields.size();
    for (int i = 0; i < std::ssize(fields); ++i) {
      const arrow::Field& field = *fields[i];
      const std::string name = valid_utf8(field.name());
      std::optional<messages::Field> kept = field_for(name, *field.type());
      if (kept && skips_columns && !may_be_named(name, input.request.only_columns)) {
        unread.push_back(name);
      } else if (kept) {
        fields_.push_back(std::move(*kept));
        columns_.push_back(i);
      } else if (holds_nested_values(*field.type())) {
        parent.send(encode(messages::Nested{name}));
      } else {
        warn(name, fmt::format("has the Arrow type {}, which cannot be read, and was skipped.",
                               field.type()->name()));
      }
    }
    parent.send(encode(messages::Schema{fields_, unread}));
  }

  const std::vector<int>& columns() const { return columns_; }

  std::int64_t batch_rows() const {
    constexpr std::int64_t kBatchCells = 1 << 18;
    return std::clamp<std::int64_t>(kBatchCells / std::max<std::int64_t>(std::ssize(fields_), 1), 512,
                                    32'768);
  }

  // `batch` has the schema's columns, or only those that are sent. Several threads may send a part each.
  void send(const arrow::RecordBatch& batch, double fraction, std::int64_t part = 0) {
    take(UInt128{kBytesPerCell} * batch.num_rows() * columns_.size());
    if (columns_.empty())
      parent_.send(encode(messages::Batch{.rows = batch.num_rows(), .fraction = fraction}));
    const arrow::ArrayVector arrays = flat_arrays(batch.columns());
    const bool is_selection = arrays.size() == columns_.size();
    for (std::int64_t first = 0; first < batch.num_rows() && !columns_.empty(); first += batch_rows()) {
      messages::Batch message{std::min(batch_rows(), batch.num_rows() - first), {}, fraction, part};
      for (int i = 0; i < std::ssize(columns_); ++i) {
        const auto slice = arrays[is_selection ? i : columns_[i]]->Slice(first, batch_rows());
        message.columns.push_back(column_of(*slice, i));
      }
      parent_.send(encode(message));
    }
  }

 private:
  // Returns what is left.
  Allowance take(UInt128 bytes) {
    const std::scoped_lock lock(mutex_);
    allowance_.take(bytes);
    return allowance_;
  }

  std::variant<Piece, messages::Values> column_of(const arrow::Array& array, int index) {
    const messages::Field& field = fields_[index];
    Allowance own = take(0);
    std::string loss;
    messages::Values values = compact_values_of(array, field, loss, own);
    if (field.meaning.type != Type::Text) return Piece(field.meaning, values.ordinals, values.present);
    std::uint64_t bytes = values.entries.empty() ? values.text.size() : 0;
    for (const std::uint32_t entry : values.entries)
      bytes += values.ordinals[entry] - (entry > 0 ? values.ordinals[entry - 1] : 0);
    take(bytes);
    const std::scoped_lock lock(mutex_);
    if (!loss.empty() && with_losses_.insert(index).second) warn(field.name, loss);
    return values;
  }

  void warn(const std::string& column, const std::string& predicate) {
    parent_.send(
        encode(messages::Warning{fmt::format("Column \"{}\" {}", printable_line(column), predicate)}));
  }

  ParentLink& parent_;
  Allowance& allowance_;
  std::vector<messages::Field> fields_;
  std::vector<int> columns_;
  std::mutex mutex_;
  std::set<int> with_losses_;
};

// Anything but the footer is in the columns' chunks, their filters and indexes, so a second file shows in the
// size.
bool has_room_for_another_file(const parquet::FileMetaData& metadata, std::int64_t size) {
  for (int group = 0; group < metadata.num_row_groups(); ++group) {
    const auto rows = metadata.RowGroup(group);
    for (int column = 0; column < metadata.num_columns(); ++column) {
      const auto chunk = rows->ColumnChunk(column);
      const parquet::IndexLocation none{0, 0};
      for (const std::int64_t bytes :
           {chunk->total_compressed_size(), chunk->bloom_filter_length().value_or(0),
            std::int64_t{chunk->GetColumnIndexLocation().value_or(none).length},
            std::int64_t{chunk->GetOffsetIndexLocation().value_or(none).length}})
        size -= std::clamp<std::int64_t>(bytes, 0, size);
    }
  }
  return size > 2 * std::int64_t{metadata.size()};
}

// A text that is written out takes four bytes for its length alone, so smaller chunks are mostly indexes.
std::vector<int> columns_of_few_texts(const parquet::FileMetaData& metadata) {
  std::vector<int> columns;
  for (int column = 0; column < metadata.num_columns(); ++column) {
    const parquet::ColumnDescriptor& about = *metadata.schema()->Column(column);
    if (about.logical_type()->is_string() && about.path()->ToDotVector().size() == 1)
      columns.push_back(column);
  }
  for (int group = 0; group < metadata.num_row_groups(); ++group) {
    const auto rows = metadata.RowGroup(group);
    std::erase_if(columns, [&](int column) {
      const auto chunk = rows->ColumnChunk(column);
      return !chunk->has_dictionary_page() ||
             chunk->total_uncompressed_size() / 2 > chunk->num_values() + 4096;
    });
  }
  return columns;
}

// Each thread holds a row group's bytes.
std::size_t threads_for(const parquet::FileMetaData& metadata, const messages::Request& request) {
  constexpr std::uint64_t kMostHeldBytes = 1 << 30;
  std::int64_t largest = 1;
  for (int group = 0; group < metadata.num_row_groups(); ++group)
    largest = std::max(largest, metadata.RowGroup(group)->total_byte_size());
  const std::uint64_t fitting = std::min(kMostHeldBytes, request.most_bytes / 8) / largest;
  return request.in_order ? 1 : std::clamp<std::size_t>(fitting, 1, parallel_threads());
}

void read_parquet(Input& input, ParentLink& parent) {
  parquet::ReaderProperties reading(&input.pool);
  reading.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties converting;
  converting.set_pre_buffer(false);
  converting.set_smallest_decimal_enabled(true);
  converting.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  parquet::arrow::FileReaderBuilder builder;
  check(builder.Open(input.file, reading));
  const auto metadata = builder.raw_reader()->metadata();
  for (const int column : columns_of_few_texts(*metadata)) converting.set_read_dictionary(column, true);
  const auto reader = checked(builder.memory_pool(&input.pool)->properties(converting)->Build());
  std::shared_ptr<arrow::Schema> schema;
  check(reader->GetSchema(&schema));

  if (has_room_for_another_file(*metadata, input.size)) input.refuse_joined_files("PAR1PAR1\x15", 0);

  Sender sender(parent, *schema, input);
  Allowance(input.allowance).take(UInt128{kBytesPerCell} * metadata->num_rows() * sender.columns().size());
  std::vector<int> leaves;
  const std::vector<int> places = flat_places(reader->manifest().schema_fields);
  for (const int column : sender.columns()) leaves.push_back(places.at(column));
  if (leaves.empty()) return parent.send(encode(messages::Batch{.rows = metadata->num_rows()}));
  reader->set_batch_size(sender.batch_rows());
  const int groups = reader->num_row_groups();
  std::atomic<int> next = 0;
  for_each_in_parallel(threads_for(*metadata, input.request), {}, {}, [&](std::uint64_t) {
    try {
      for (int group = next++; group < groups; group = next++) {
        const auto batches = checked(reader->GetRecordBatchReader({group}, leaves));
        while (const auto batch = checked(batches->Next()))
          sender.send(*batch, (group + 0.5) / groups, group);
      }
    } catch (...) {
      next = groups;  // the other threads stop too
      throw;
    }
  });
}

// Arrow trusts an IPC file's offsets and indexes unless it is asked to check them.
void read_ipc(Input& input, ParentLink& parent) {
  constexpr std::string_view kFileMagic = "ARROW1";
  arrow::ipc::IpcReadOptions options;
  options.memory_pool = &input.pool;
  const auto& file = input.file;
  if (checked(file->ReadAt(0, std::min<std::int64_t>(input.size, kFileMagic.size())))->ToString() ==
      kFileMagic) {
    input.refuse_joined_files(std::string_view("ARROW1ARROW1\0\0", 14), 0);
    const auto reader = checked(arrow::ipc::RecordBatchFileReader::Open(file, options));
    Sender sender(parent, *reader->schema(), input);
    for (int i = 0; i < reader->num_record_batches(); ++i) {
      const auto batch = checked(reader->ReadRecordBatch(i));
      check(batch->ValidateFull());
      sender.send(*batch, (i + 0.5) / reader->num_record_batches());
    }
    return;
  }
  // One stream may follow another.
  for (check(file->Seek(0)); checked(file->Tell()) < input.size;) {
    const auto reader = checked(arrow::ipc::RecordBatchStreamReader::Open(file, options));
    Sender sender(parent, *reader->schema(), input);
    while (const auto batch = checked(reader->Next())) {
      check(batch->ValidateFull());
      sender.send(*batch, static_cast<double>(checked(file->Tell())) / static_cast<double>(input.size));
    }
  }
}

void read_requested_file(ParentLink& parent) {
  const auto request = expect<messages::Request>(parent.receive());
  Input input(request);
  (request.is_parquet ? read_parquet : read_ipc)(input, parent);
}

}  // namespace
}  // namespace clscope

int main(int argc, char** argv) {
  clscope::keep_freed_memory();
  const std::array tasks{clscope::ChildTask{clscope::arrow_messages::kTask, clscope::read_requested_file},
                         clscope::writer_task()};
  clscope::serve_child_task(argc, argv, tasks);
  std::fputs("clscope-arrow works for clscope and clscope-cli, which start it themselves.\n", stderr);
  return 2;
}
