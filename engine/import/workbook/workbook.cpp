#include "engine/import/workbook/workbook.h"

#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>

#include "engine/import/input/archives.h"
#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/import/workbook/sheet_numbers.h"
#include "engine/system/memory/free_memory.h"
#include "engine/text/pieces.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

using Node = pugi::xml_node;

// Some writers put a namespace's prefix before every name.
bool is_named(std::string_view name, std::string_view local) {
  return name.substr(name.find(':') + 1) == local;
}

std::vector<Node> children(Node parent, std::string_view name) {
  std::vector<Node> found;
  for (const Node node : parent) {
    if (is_named(node.name(), name)) found.push_back(node);
  }
  return found;
}

Node child(Node parent, std::string_view name) {
  return parent.find_child([&](Node node) { return is_named(node.name(), name); });
}

// A text is in one piece or in runs of different fonts. _x000D_ stands for a character that XML cannot hold.
std::string text_in(Node item) {
  std::string stored = child(item, "t").child_value();
  for (const Node run : children(item, "r")) stored += child(run, "t").child_value();
  std::string text;
  for (std::string_view rest = stored; !rest.empty();) {
    const bool is_escape = rest.starts_with("_x") && rest.size() >= 7 && rest[6] == '_';
    const std::optional<std::uint64_t> code = is_escape ? whole_number(rest.substr(2, 4), 16) : std::nullopt;
    code ? append_character(text, *code) : text.push_back(rest[0]);
    rest.remove_prefix(code ? 7 : 1);
  }
  return text;
}

// One XML file of the workbook; empty if there is none.
class Part {
 public:
  Part(const InputFile& file, const std::string& path, const ImportOptions& options,
       const Progress& progress) {
    constexpr std::size_t kStep = 1 << 20;
    constexpr std::size_t kTreeBytesPerByte = 7;
    const std::optional<ByteReader> read = open_member(file, path, options);
    if (!read) return;
    for (std::size_t count = kStep; count == kStep; progress.report("Reading")) {
      bytes_.resize(bytes_.size() + kStep);
      count = (*read)(std::span(bytes_).last(kStep));
      bytes_.resize(bytes_.size() - kStep + count);
    }
    require_memory(kTreeBytesPerByte * bytes_.size());
    const pugi::xml_parse_result result = document_.load_buffer_inplace(
        bytes_.data(), bytes_.size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
    if (!result)
      refuse(fmt::format("{} is a damaged workbook: in {}, {}.", file.name(), excerpt(path),
                         lower_case(result.description())));
  }

  Node root() const { return document_.document_element(); }

 private:
  std::string bytes_;
  pugi::xml_document document_;
};

bool is_fraction(const std::string& cell) {
  return !cell.starts_with('"') && cell.find('.') != std::string::npos && cell.find(':') == std::string::npos;
}

struct SheetText {
  std::string text;
  std::uint64_t filled_rows = 0;
  std::size_t width = 0;
  std::uint64_t unsaved_formulas = 0;
  bool has_fractions = false;
};

class Workbook {
 public:
  Workbook(const InputFile& file, const ImportOptions& options, const Progress& progress)
      : file_(file), options_(options), progress_(progress) {
    std::map<std::string, std::string> targets;
    const Part relations = part("xl/_rels/workbook.xml.rels");
    for (const Node relation : children(relations.root(), "Relationship")) {
      const std::string_view type = relation.attribute("Type").value();
      const std::string path = (std::filesystem::path("/xl") / relation.attribute("Target").value())
                                   .lexically_normal()
                                   .relative_path();
      if (type.ends_with("/worksheet")) targets[relation.attribute("Id").value()] = path;
      if (type.ends_with("/sharedStrings")) read_strings(part(path).root());
      if (type.ends_with("/styles")) read_styles(part(path).root());
    }
    const Part book = part("xl/workbook.xml");
    counts_from_1904_ = child(book.root(), "workbookPr").attribute("date1904").as_bool();
    std::vector<Node> sheets = children(child(book.root(), "sheets"), "sheet");
    std::ranges::stable_partition(sheets, [](Node sheet) {
      return std::string_view(sheet.attribute("state").as_string("visible")) == "visible";
    });
    for (const Node sheet : sheets) {
      const auto target = targets.find(
          sheet.find_attribute([](pugi::xml_attribute attribute) { return is_named(attribute.name(), "id"); })
              .value());
      if (target == targets.end()) continue;
      names.push_back(valid_utf8(sheet.attribute("name").value()));
      paths_.push_back(target->second);
    }
    if (names.empty()) refuse(file.name() + " is a workbook without sheets.");
  }

  SheetText sheet(std::size_t index) const {
    constexpr std::uint64_t kMostRows = 1 << 20;
    const Part sheet = part(paths_[index]);
    if (sheet.root().empty())
      refuse(fmt::format("{} is a damaged workbook: it lacks {}.", file_.name(), excerpt(paths_[index])));
    struct Line {
      std::uint64_t number = 0;
      std::size_t cells = 0;
      std::string text;
    };
    std::vector<Line> lines;
    SheetText result;
    std::uint64_t number = 0;
    std::uint64_t bytes = 0;
    for (const Node row : children(child(sheet.root(), "sheetData"), "row")) {
      progress_.throw_if_cancelled();
      number = std::max(number + 1, std::min<std::uint64_t>(row.attribute("r").as_ullong(), kMostRows));
      const std::vector<std::string> cells = cells_of(row, result.unsaved_formulas);
      if (cells.empty()) continue;
      result.has_fractions = result.has_fractions || std::ranges::any_of(cells, is_fraction);
      result.width = std::max(result.width, cells.size());
      lines.push_back({number, cells.size(), fmt::to_string(fmt::join(cells, "\t"))});
      bytes += lines.back().text.size();
      // Many cells may share one long text, and every line gets the width of the widest.
      if (bytes + lines.size() * result.width > expansion_limit(file_.size(), options_))
        refuse_expansion(file_.name(), options_.max_expansion.value_or(kMaxExpansion));
    }
    number = 0;
    for (const Line& line : lines) {
      result.text.append(line.number - number - 1, '\n').append(line.text);
      number = line.number;
      result.text.append(result.width - line.cells, '\t') += '\n';
    }
    result.filled_rows = lines.size();
    return result;
  }

  std::vector<std::string> names;  // of the sheets, with hidden ones last

 private:
  Part part(const std::string& path) const { return {file_, path, options_, progress_}; }

  void read_strings(Node root) {
    for (const Node item : children(root, "si")) strings_.push_back(text_in(item));
  }

  void read_styles(Node root) {
    std::map<int, std::string_view> codes;
    for (const Node format : children(child(root, "numFmts"), "numFmt"))
      codes[format.attribute("numFmtId").as_int()] = format.attribute("formatCode").value();
    for (const Node style : children(child(root, "cellXfs"), "xf")) {
      const int id = style.attribute("numFmtId").as_int();
      styles_.push_back(style_of_format(id, codes[id]));
    }
  }

  std::string quoted(std::string_view text) const {
    if (!options_.text_as_written.value_or(false)) text = trimmed(text, " ");
    if (text.empty()) return {};
    std::string cell = "\"";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
  }

  std::string cell_text(Node cell) const {
    const std::string_view type = cell.attribute("t").value();
    const std::string_view value = child(cell, "v").child_value();
    if (type == "inlineStr") return quoted(text_in(child(cell, "is")));
    if (value.empty()) return {};
    if (type == "b") return value == "0" ? "false" : "true";
    if (type == "s") {
      const std::uint64_t index = whole_number(value).value_or(strings_.size());
      if (index >= strings_.size())
        refuse(file_.name() + " is a damaged workbook: a cell's text is missing.");
      return quoted(strings_[index]);
    }
    if (!type.empty() && type != "n") return quoted(value);
    const std::size_t style = cell.attribute("s").as_uint();
    const std::string number = number_as_text(
        value, style < styles_.size() ? styles_[style] : NumberStyle::Number, counts_from_1904_);
    return number.find_first_of("\t\"\r\n") == std::string::npos ? number : quoted(number);
  }

  // Up to the last one with a value.
  std::vector<std::string> cells_of(Node row, std::uint64_t& unsaved_formulas) const {
    std::vector<std::string> cells;
    std::size_t column = 0;  // from 1
    std::size_t bytes = 0;
    for (const Node cell : children(row, "c")) {
      std::size_t named = 0;
      for (const char* letter = cell.attribute("r").value(); is_letter(*letter) && named <= kMaxColumns;
           ++letter)
        named = named * 26 + (lower_case(*letter) - 'a' + 1);
      column = named != 0 ? named : column + 1;
      require_few_columns(column, file_.name());
      std::string text = cell_text(cell);
      const bool is_text = std::string_view(cell.attribute("t").value()) == "str";
      if (text.empty() && !is_text && !child(cell, "f").empty()) ++unsaved_formulas;
      if (text.empty()) continue;
      bytes += text.size();
      if (bytes > kMaxRowBytes)
        refuse(
            fmt::format("{} has a row longer than the limit of {} MiB.", file_.name(), kMaxRowBytes >> 20));
      cells.resize(std::max(cells.size(), column));
      cells[column - 1] = std::move(text);
    }
    return cells;
  }

  const InputFile& file_;
  const ImportOptions& options_;
  const Progress& progress_;
  std::vector<std::string> paths_;
  std::vector<std::string> strings_;
  std::vector<NumberStyle> styles_;
  bool counts_from_1904_ = false;
};

}  // namespace

void open_workbook(InputFile& file, ImportOptions& options, ImportReport& found, const Progress& progress) {
  const Workbook book(file, options, progress);
  std::size_t index = options.table ? place_of_table(*options.table, book.names, file.name()) : 0;
  SheetText sheet = book.sheet(index);
  // A first sheet may be empty, or have nothing but a few lines of notes.
  const auto is_table = [](const SheetText& text) {
    return text.filled_rows > 1 && (text.width > 1 || text.filled_rows > 10);
  };
  for (std::size_t next = 1; !options.table && !is_table(sheet) && next < book.names.size(); ++next) {
    SheetText later = book.sheet(next);
    if (!is_table(later) && sheet.filled_rows > 0) continue;
    sheet = std::move(later);
    index = next;
  }
  const std::string& name = book.names[index];
  found.detected.table = name;
  if (sheet.filled_rows == 0)
    refuse(fmt::format("The sheet {} of {} is empty.", excerpt(name), file.name()),
           other_table_fixes(book.names, name));
  if (!options.table && book.names.size() > 1) {
    found.warnings.push_back(
        {fmt::format("{} has {} sheets; {} was read.", file.name(), book.names.size(), excerpt(name)),
         other_table_fixes(book.names, name)});
  }
  if (sheet.unsaved_formulas > 0) {
    found.warnings.push_back(
        {fmt::format("{} has formulas whose values were not saved ({} in all); they are NULL. Open it in a "
                     "spreadsheet and save it.",
                     file.name(), sheet.unsaved_formulas)});
  }
  std::string_view rest = sheet.text;
  file.replace_contents(
      [&](std::span<char> buffer) {
        const std::size_t count = rest.copy(buffer.data(), buffer.size());
        rest.remove_prefix(count);
        return count;
      },
      progress);
  options.table.reset();
  options.encoding = "utf-8";
  options.separator = '\t';
  options.quote = '"';
  options.backslash_escapes = false;
  // Numbers that were typed as text may have another mark, but a stored 1.234 is no thousand.
  if (sheet.has_fractions) options.decimal_mark = '.';
}

}  // namespace clscope
