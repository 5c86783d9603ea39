#include "app/arrow_importer/writer.h"

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/io/stdio.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <parquet/arrow/writer.h>

#include <iostream>

#include "app/arrow_importer/arrow_status.h"
#include "engine/export/arrow_output.h"
#include "engine/system/process/messages.h"

namespace clscope {
namespace {

using arrow_output::Container;

constexpr std::size_t kRowGroupBytes = 128 << 20;

std::shared_ptr<arrow::DataType> type_of(const arrow_output::Field& field) {
  switch (field.type) {
    case Type::Integer:
      if (field.is_wide) return arrow::decimal128(kMaxScale, 0);
      return field.is_unsigned ? arrow::uint64() : arrow::int64();
    case Type::Decimal:
      return arrow::decimal128(field.is_wide ? kMaxScale : 18, field.scale);
    case Type::Float:
      return arrow::float64();
    case Type::Boolean:
      return arrow::boolean();
    case Type::Date:
      return arrow::date32();
    case Type::Timestamp:
      return arrow::timestamp(field.scale > 0 ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO);
    default:
      return arrow::large_utf8();
  }
}

// Calls `write` with each batch and its size in bytes.
void for_each_batch(ParentLink& parent, const std::shared_ptr<arrow::Schema>& schema,
                    const std::function<void(const arrow::RecordBatch&, std::size_t)>& write) {
  for (;;) {
    const Message message = parent.receive();
    auto batch = expect<arrow_output::Batch>(message);
    if (batch.rows == 0) return;
    arrow::ArrayDataVector columns;
    std::size_t bytes = 0;
    for (auto& [present, values, text] : batch.columns) {
      bytes += values.size() + text.size();
      const auto& type = schema->field(static_cast<int>(columns.size()))->type();
      arrow::BufferVector buffers{arrow::Buffer::FromString(std::move(present)),
                                  arrow::Buffer::FromString(std::move(values))};
      if (type->id() == arrow::Type::LARGE_STRING)
        buffers.push_back(arrow::Buffer::FromString(std::move(text)));
      columns.push_back(arrow::ArrayData::Make(type, batch.rows, std::move(buffers)));
    }
    write(*arrow::RecordBatch::Make(schema, batch.rows, std::move(columns)), bytes);
    parent.send(encode(arrow_output::Taken{}));
  }
}

void write_file(ParentLink& parent) {
  const auto start = expect<arrow_output::Start>(parent.receive());
  arrow::FieldVector fields;
  for (const arrow_output::Field& field : start.fields)
    fields.push_back(arrow::field(field.name, type_of(field)));
  const auto schema = arrow::schema(fields);
  const auto output = std::make_shared<arrow::io::StdoutStream>();
  if (start.container == Container::Parquet) {
    const auto properties = parquet::WriterProperties::Builder()
                                .compression(arrow::Compression::SNAPPY)
                                ->enable_store_decimal_as_integer()
                                ->build();
    const auto writer =
        checked(parquet::arrow::FileWriter::Open(*schema, arrow::system_memory_pool(), output, properties));
    std::size_t group_bytes = 0;
    for_each_batch(parent, schema, [&](const arrow::RecordBatch& batch, std::size_t bytes) {
      if (group_bytes > kRowGroupBytes) check(writer->NewBufferedRowGroup());
      group_bytes = (group_bytes > kRowGroupBytes ? 0 : group_bytes) + bytes;
      check(writer->WriteRecordBatch(batch));
    });
    check(writer->Close());
  } else {
    const auto writer =
        checked(start.container == Container::File ? arrow::ipc::MakeFileWriter(output, schema)
                                                   : arrow::ipc::MakeStreamWriter(output, schema));
    for_each_batch(parent, schema, [&](const arrow::RecordBatch& batch, std::size_t) {
      check(writer->WriteRecordBatch(batch));
    });
    check(writer->Close());
  }
  if (!std::cout.flush()) throw Error("its bytes could not be passed on");
}

}  // namespace

ChildTask writer_task() { return {arrow_output::kTask, write_file}; }

}  // namespace clscope
