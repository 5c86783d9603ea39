// clscope-arrow: reads Parquet and Arrow IPC files for clscope, which so needs no Arrow library itself.
#include <arrow/array/array_base.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <array>

#include "app/arrow_importer/arrow_values.h"
#include "engine/system/messages.h"
#include "engine/system/parent_link.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

namespace messages = arrow_messages;

void check(const arrow::Status& status) {
  if (!status.ok()) throw Error(status.message());
}

template <class T>
T checked(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

// Sends the columns of a schema that a table can hold, then their values.
class Sender {
 public:
  Sender(ParentLink& parent, const arrow::Schema& schema) : parent_(parent) {
    for (int i = 0; i < schema.num_fields(); ++i) {
      const arrow::Field& field = *schema.field(i);
      const std::string name = valid_utf8(field.name());
      if (std::optional<messages::Field> kept = field_for(name, *field.type())) {
        fields_.push_back(std::move(*kept));
        columns_.push_back(i);
      } else if (holds_nested_values(*field.type())) {
        parent.send(encode(messages::Nested{name}));
      } else {
        warn(name, fmt::format("has the Arrow type {}, which cannot be read, and was skipped.",
                               field.type()->name()));
      }
    }
    losses_.resize(fields_.size());
    parent.send(encode(messages::Schema{fields_}));
  }

  const std::vector<int>& columns() const { return columns_; }

  std::int64_t batch_rows() const {
    constexpr std::int64_t kBatchCells = 1 << 18;
    return std::clamp<std::int64_t>(kBatchCells / std::max<std::int64_t>(std::ssize(fields_), 1), 512,
                                    32'768);
  }

  // `batch` has the schema's columns, or only those that are sent.
  void send(const arrow::RecordBatch& batch, double fraction) {
    const bool is_selection = batch.num_columns() == std::ssize(columns_);
    for (std::int64_t first = 0; first < batch.num_rows() && !columns_.empty(); first += batch_rows()) {
      messages::Batch message{.fraction = fraction};
      for (int i = 0; i < std::ssize(columns_); ++i) {
        const bool had_loss = !losses_[i].empty();
        const auto slice = batch.column(is_selection ? i : columns_[i])->Slice(first, batch_rows());
        message.columns.push_back(values_of(*slice, fields_[i], losses_[i]));
        if (!had_loss && !losses_[i].empty()) warn(fields_[i].name, losses_[i]);
      }
      parent_.send(encode(message));
    }
  }

 private:
  void warn(const std::string& column, const std::string& predicate) {
    parent_.send(
        encode(messages::Warning{fmt::format("Column \"{}\" {}", printable_line(column), predicate)}));
  }

  ParentLink& parent_;
  std::vector<messages::Field> fields_;
  std::vector<int> columns_;
  std::vector<std::string> losses_;
};

using File = std::shared_ptr<arrow::io::ReadableFile>;

void read_parquet(const File& file, ParentLink& parent) {
  parquet::ReaderProperties reading;
  reading.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties converting;
  converting.set_pre_buffer(false);
  converting.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  parquet::arrow::FileReaderBuilder builder;
  check(builder.Open(file, reading));
  const auto reader = checked(builder.properties(converting)->Build());
  std::shared_ptr<arrow::Schema> schema;
  check(reader->GetSchema(&schema));

  Sender sender(parent, *schema);
  std::vector<int> leaves;
  for (const int column : sender.columns())
    leaves.push_back(reader->manifest().schema_fields[column].column_index);
  if (leaves.empty()) return;
  reader->set_batch_size(sender.batch_rows());
  for (int group = 0; group < reader->num_row_groups(); ++group) {
    const auto batches = checked(reader->GetRecordBatchReader({group}, leaves));
    while (const auto batch = checked(batches->Next()))
      sender.send(*batch, (group + 0.5) / reader->num_row_groups());
  }
}

// Arrow trusts an IPC file's offsets and indexes unless it is asked to check them.
void read_ipc(const File& file, ParentLink& parent) {
  constexpr std::string_view kFileMagic = "ARROW1";
  const std::int64_t size = checked(file->GetSize());
  if (checked(file->ReadAt(0, std::min<std::int64_t>(size, kFileMagic.size())))->ToString() == kFileMagic) {
    const auto reader = checked(arrow::ipc::RecordBatchFileReader::Open(file));
    Sender sender(parent, *reader->schema());
    for (int i = 0; i < reader->num_record_batches(); ++i) {
      const auto batch = checked(reader->ReadRecordBatch(i));
      check(batch->ValidateFull());
      sender.send(*batch, (i + 0.5) / reader->num_record_batches());
    }
    return;
  }
  check(file->Seek(0));
  const auto reader = checked(arrow::ipc::RecordBatchStreamReader::Open(file));
  Sender sender(parent, *reader->schema());
  while (const auto batch = checked(reader->Next())) {
    check(batch->ValidateFull());
    sender.send(*batch, static_cast<double>(checked(file->Tell())) / static_cast<double>(size));
  }
}

void read_requested_file(ParentLink& parent) {
  const auto request = expect<messages::Request>(parent.receive());
  const File file = checked(arrow::io::ReadableFile::Open(request.path));
  (request.is_parquet ? read_parquet : read_ipc)(file, parent);
}

}  // namespace
}  // namespace clscope

int main(int argc, char** argv) {
  const std::array tasks{clscope::ChildTask{clscope::arrow_messages::kTask, clscope::read_requested_file}};
  clscope::serve_child_task(argc, argv, tasks);
  std::fputs(
      "clscope-arrow reads Parquet and Arrow files for clscope and clscope-cli, which start it themselves.\n",
      stderr);
  return 2;
}
