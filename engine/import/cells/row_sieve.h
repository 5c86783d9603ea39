// Notes the labelled rows while a table is read, and leaves the summaries out when it is read again.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "engine/import/cells/column_builder.h"
#include "engine/import/cells/summary_rows.h"
#include "engine/import/loaded_columns.h"

namespace clscope {

class RowSieve {
 public:
  // Safe from several threads.
  void note_labels(std::size_t source, const CellBlock& block);

  // After the first reading, whose rows in each block are `blocks`. True if there are rows to leave out.
  bool judge(const LoadedColumns& loaded, const std::map<BlockKey, std::size_t>& blocks,
             std::span<const CellSource> sources);

  bool has_labelled_rows(const std::map<BlockKey, std::size_t>& blocks) const {
    return !by_file(blocks).empty();
  }

  // The sink for the second reading of a source.
  CellSink without_summaries(std::size_t source, const CellSink& sink) const;

  const std::vector<ImportWarning>& warnings() const { return warnings_; }

 private:
  struct FileRows {
    std::size_t source = 0;
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    std::vector<LabelledRow> labelled;
    std::map<std::uint64_t, BlockKey> blocks;  // by their first row
  };

  // Of the files that have labelled rows.
  std::vector<FileRows> by_file(const std::map<BlockKey, std::size_t>& blocks) const;
  void warn(const CellSource& source, const FileRows& file, std::span<const LabelledRow> found);

  std::mutex mutex_;
  std::atomic<std::size_t> count_ = 0;                       // of the labels that mention a total
  std::map<BlockKey, std::vector<LabelledRow>> labelled_;    // with rows that count from the block's first
  std::map<BlockKey, std::vector<std::uint64_t>> left_out_;  // likewise
  std::vector<ImportWarning> warnings_;
};

}  // namespace clscope
