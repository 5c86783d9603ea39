#include "engine/workbench/results/array_export.h"

#include <fmt/core.h>

#include "engine/launch/launch_error.h"
#include "engine/system/files/file_replacement.h"
#include "engine/text/ascii.h"
#include "engine/text/units.h"
#include "engine/workbench/arguments/array_file.h"
#include "engine/workbench/arguments/struct_text.h"
#include "engine/workbench/files/npy_array.h"
#include "engine/workbench/files/picture.h"

namespace clscope {
namespace {

constexpr std::size_t kBytesPerWrite = 1 << 20;

class Sink {
 public:
  Sink(const std::filesystem::path& file, const Progress& progress) : progress_(progress), file_(file) {}

  void write(std::string_view bytes) { file_.write(bytes); }

  template <class Append>
  void write_elements(std::string text, std::size_t count, Append append) {
    for (std::size_t element = 0; element < count; ++element) {
      append(text, element);
      if (text.size() < kBytesPerWrite) continue;
      progress_.report("Writing", static_cast<double>(element) / static_cast<double>(count));
      write(std::exchange(text, {}));
    }
    write(text);
  }

  void commit() { file_.commit(); }

 private:
  const Progress& progress_;
  FileReplacement file_;
};

// A buffer's name may come from a launch file, and must stay one cell and no formula.
std::string column_name(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return !is_letter(c) && !is_digit(c) && (c & 0x80) == 0; }, '_');
  return name;
}

void write_table(Sink& sink, const NamedArray& array, char separator) {
  const DataArray& data = array.data;
  const std::size_t lanes = data.type.lanes;
  const auto end_of = [&](std::size_t lane) { return lane + 1 < lanes ? separator : '\n'; };
  std::string header;
  for (std::size_t lane = 0; lane < lanes; ++lane)
    header += column_name(array.name) + data.type.lane_name(lane) + end_of(lane);
  sink.write_elements(header, data.elements(), [&](std::string& text, std::size_t element) {
    for (std::size_t lane = 0; lane < lanes; ++lane) text += data.text(element * lanes + lane) + end_of(lane);
  });
}

}  // namespace

void require_export_format(const std::filesystem::path& file) {
  const std::string ending = extension_of(file);
  const bool is_other_format =
      is_one_of(ending, {".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".exr", ".hdr", ".ppm",
                         ".pgm", ".pbm", ".pnm", ".pfm", ".tga", ".avif", ".heic", ".svg", ".pdf"}) ||
      is_one_of(ending, {".parquet", ".pq", ".arrow", ".arrows", ".feather", ".ipc", ".orc", ".avro",
                         ".jsonl", ".ndjson", ".xml", ".html", ".yaml", ".yml"}) ||
      is_one_of(ending, {".xlsx", ".xlsm", ".xls", ".ods", ".npz", ".mat", ".h5", ".hdf5", ".nc", ".pkl",
                         ".db", ".sqlite", ".duckdb", ".wav"}) ||
      is_one_of(ending, {".gz", ".bz2", ".xz", ".zst", ".lz4", ".zip", ".tar", ".7z"}) ||
      is_one_of(ending, {".cl", ".clh", ".c", ".h", ".cpp", ".hpp", ".spv", ".cllaunch", ".clcapture"});
  if (!is_other_format) return;
  throw LaunchError(fmt::format(
      "cannot write {}: a buffer is written as .csv, .tsv, .json, .npy, .png or .bin", file.string()));
}

std::string export_array(const NamedArray& array, const std::filesystem::path& file,
                         const Progress& progress) {
  require_export_format(file);
  const std::string extension = extension_of(file);
  const std::size_t count = array.data.elements();
  const PngFile png = extension == ".png" ? png_of(array.data) : PngFile();
  Sink sink(file, progress);
  if (extension == ".png") {
    sink.write(png.bytes);
  } else if (extension == ".bin" || extension == ".raw") {
    sink.write(array.data.bytes.view());
  } else if (extension == ".json") {
    sink.write_elements("[", count, [&](std::string& text, std::size_t element) {
      text += element_json(array.data, element) + (element + 1 < count ? ",\n " : "]\n");
    });
  } else if (extension == ".npy") {
    const DataArray data = array.data.image ? array.data : array.data.without_fields();
    const std::size_t used = data.type.lanes * scalar_bytes(data.scalar(0));
    sink.write_elements(npy_header(data), count, [&](std::string& text, std::size_t element) {
      text += data.bytes.view().substr(element * data.type.bytes(), used);
    });
  } else {
    write_table(sink, array, extension == ".tsv" ? '\t' : ',');
  }
  sink.commit();
  if (png.clipped == 0) return {};
  return fmt::format("in {} of {} a value lies outside what a PNG holds, and is clipped; .npy keeps it",
                     format_count(png.clipped, "pixel"), array.name);
}

}  // namespace clscope
