// One seeded table, saved in every form, must always read the same.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <zlib.h>
#include <zstd.h>

#include <random>

#include "tests/support/imported.h"
#include "tests/support/places.h"

namespace clscope::test {
namespace {

struct Record {
  std::int64_t id = 0;
  std::optional<int> cents;
  double ratio = 0;
  int year = 0, month = 0, day = 0, hour = 0;
  bool flag = false;
  std::string name;
};

std::vector<Record> sample_records(unsigned seed) {
  const std::vector<std::string> names{"plain",      "NA",   "Doe, J",   "say \"hi\"",
                                       "two\nlines", "café", "a;b|c\td", "007"};
  std::mt19937_64 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  std::vector<Record> records(120);
  for (Record& record : records) {
    record = {static_cast<std::int64_t>(random()),
              below(900'000'000) - 450'000'000,
              std::ldexp(below(1 << 30) - 5e8, -below(90)),
              1900 + below(200),
              1 + below(12),
              1 + below(28),
              below(24),
              below(2) == 0,
              names[below(8)]};
    if (below(8) == 0) record.cents.reset();
  }
  return records;
}

struct Form {
  std::string separator = ",";
  std::string line_end = "\n";
  std::string preamble;
  std::string row_end;
  std::string missing;
  std::string date = "{0}-{1:02}-{2:02}";
  std::string currency;
  std::array<std::string, 2> truths{"false", "true"};
  char mark = '.';
  char thousands = 0;
  bool quotes_all = false;
};

std::string money(int cents, const Form& form) {
  std::string whole = std::to_string(std::abs(cents) / 100);
  for (auto at = std::ssize(whole) - 3; at > 0 && form.thousands != 0; at -= 3)
    whole.insert(at, 1, form.thousands);
  return fmt::format("{}{}{}{}{:02}", cents < 0 ? "-" : "", form.currency, whole, form.mark,
                     std::abs(cents) % 100);
}

std::vector<std::string> cells_of(const Record& record, const Form& form) {
  std::string ratio = to_text(record.ratio);
  std::replace(ratio.begin(), ratio.end(), '.', form.mark);
  const std::string date = fmt::format(fmt::runtime(form.date), record.year, record.month, record.day);
  return {std::to_string(record.id),
          record.cents ? money(*record.cents, form) : form.missing,
          ratio,
          date,
          fmt::format("{}T{:02}:30:00", date, record.hour),
          form.truths[record.flag ? 1 : 0],
          record.name};
}

const std::vector<std::string> kNames{"id", "price", "ratio", "day", "time", "flag", "name"};

std::string replaced(std::string_view text, char from, std::string_view to) {
  std::string result;
  for (const char c : text) result += c == from ? to : std::string_view(&c, 1);
  return result;
}

std::string delimited(const std::vector<Record>& records, const Form& form) {
  const auto line = [&](std::vector<std::string> cells) {
    for (std::string& cell : cells) {
      if (form.quotes_all || cell.find_first_of(form.separator + "\"\n\t") != std::string::npos)
        cell = '"' + replaced(cell, '"', "\"\"") + '"';
    }
    return fmt::format("{}{}{}", fmt::join(cells, form.separator), form.row_end, form.line_end);
  };
  std::string text = form.preamble + line(kNames);
  for (const Record& record : records) text += line(cells_of(record, form));
  return text;
}

std::string json(const std::vector<Record>& records, std::string_view between) {
  std::vector<std::string> objects;
  for (const Record& record : records) {
    const std::vector<std::string> c = cells_of(record, {.missing = "null"});
    const std::string name = replaced(replaced(replaced(c[6], '"', "\\\""), '\n', "\\n"), '\t', "\\t");
    objects.push_back(
        fmt::format(R"({{"id":{},"price":{},"ratio":{},"day":"{}","time":"{}","flag":{},"name":"{}"}})", c[0],
                    c[1], c[2], c[3], c[4], c[5], name));
  }
  return fmt::to_string(fmt::join(objects, between));
}

std::string expected_table(const std::vector<Record>& records) {
  const std::vector<std::string> types{"integer", "decimal", "float", "date", "timestamp", "boolean", "text"};
  std::vector<std::string> columns;
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    std::vector<std::string> cells;
    for (const Record& record : records) cells.push_back(cells_of(record, {.missing = "NULL"})[i]);
    columns.push_back(fmt::format("{} {}: {}", kNames[i], types[i], fmt::join(cells, "|")));
  }
  return fmt::to_string(fmt::join(columns, "; "));
}

// The samples' only character beyond ASCII is é.
std::string latin1(const std::string& text) { return replaced(replaced(text, '\xc3', ""), '\xa9', "\xe9"); }

std::string utf16(const std::string& text, bool big_endian) {
  std::string wide;
  for (const char c : latin1(text)) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

std::string gzip(std::string text) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string zstd(const std::string& text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  return packed;
}

class SavedForms : public testing::TestWithParam<unsigned> {
 protected:
  void expect_same(const std::string& bytes) const {
    SCOPED_TRACE(testing::PrintToString(bytes.substr(0, 200)));
    EXPECT_EQ(outcome_of(bytes), expected_);
    EXPECT_EQ(outcome_of(bytes, {}, 50 + GetParam() * 211), expected_);
  }

  const std::vector<Record> records_ = sample_records(GetParam());
  const std::string expected_ = expected_table(records_);
};

TEST_P(SavedForms, EveryDialectGivesTheSameTable) {
  const std::vector<Form> forms{
      {},
      {.separator = "\t", .line_end = "\r\n", .missing = "NA", .date = "{1}/{2}/{0}"},
      {.separator = "|", .line_end = "\r", .missing = "***", .truths = {"no", "yes"}},
      {.separator = ";", .row_end = ";;", .date = "{2:02}.{1:02}.{0}", .mark = ',', .thousands = '.'},
      {.separator = ";", .preamble = "\xef\xbb\xbfsep=;\r\n", .currency = "€", .mark = ',', .thousands = ' '},
      {.preamble = "Prices, by day\n\n# a comment\n",
       .date = "{2:02}/{1:02}/{0}",
       .currency = "$",
       .thousands = ','},
      {.line_end = "\n\n", .truths = {"F", "T"}, .mark = ',', .quotes_all = true},
      {.separator = ", ", .missing = "null", .date = "{0}/{1:02}/{2:02}"},
      {.separator = "   ", .missing = "---"},
      {.separator = " ", .missing = "---"},
  };
  for (const Form& form : forms) expect_same(delimited(records_, form));
}

TEST_P(SavedForms, EveryEncodingAndCompressionGivesTheSameTable) {
  const std::string text = delimited(records_, {});
  const std::string front = text.substr(0, 1'001);
  const std::string back = text.substr(1'001);
  for (const std::string& bytes :
       {latin1(text), "\xff\xfe" + utf16(text, false), "\xfe\xff" + utf16(text, true), utf16(text, false),
        gzip(text), gzip(front) + gzip(back), zstd(front) + zstd(back),
        zstd("\xff\xfe" + utf16(text, false))}) {
    expect_same(bytes);
  }
}

TEST_P(SavedForms, JsonGivesTheSameTable) {
  expect_same(json(records_, "\n"));
  expect_same(gzip(json(records_, "\r\n")));
  expect_same('[' + json(records_, ",") + ']');
}

TEST_P(SavedForms, SeveralFilesGiveTheSameTable) {
  const ScratchFolder folder;
  const auto part = [&](int first, int end) {
    return std::vector(records_.begin() + first, records_.begin() + end);
  };
  const ImportedTable imported = import_table(
      {folder.write("1.csv", delimited(part(0, 3), {})),
       folder.write("2.tsv.gz", gzip(delimited(part(3, 70), {.separator = "\t", .row_end = "\t"}))),
       folder.write("3.csv", delimited({}, {})), folder.write("4.jsonl", json(part(70, 120), "\n"))});
  EXPECT_EQ(spelled(*imported.table), expected_);
}

INSTANTIATE_TEST_SUITE_P(Seeds, SavedForms, testing::Values(1U, 2U, 3U));

TEST(Compression, DamageIsRefused) {
  const std::string text = delimited(sample_records(1), {});
  std::string flipped = gzip(text);
  flipped[flipped.size() - 6] ^= 1;
  EXPECT_THAT(outcome_of(flipped), testing::HasSubstr("damaged gzip file"));
  EXPECT_THAT(outcome_of(zstd(text).substr(0, 900)), testing::HasSubstr("damaged zstd file"));
}

TEST(Compression, RowsThatWereAppendedAsPlainTextAreNotLostSilently) {
  EXPECT_THAT(outcome_of(gzip("n\n1\n2\n") + "3\n4\n"), testing::HasSubstr("other data follows"));
  EXPECT_THAT(outcome_of(zstd("n\n1\n2\n") + "3\n4\n"), testing::HasSubstr("damaged zstd file"));
  EXPECT_EQ(outcome_of(gzip("n\n1\n2\n") + std::string(300'000, '\0')), outcome_of("n\n1\n2\n"));
  EXPECT_THAT(outcome_of(gzip("n\n1\n2\n").substr(0, 20)), testing::HasSubstr("ends too early"));
}

TEST(Compression, AFileThatGrowsPastTheLimitIsRefused) {
  const std::string megabyte = zstd("1," + std::string(1 << 20, 'x') + '\n');
  std::string bomb = zstd("n,text\n");
  for (int i = 0; i < 100'000; ++i) bomb += megabyte;
  EXPECT_THAT(outcome_of(bomb), testing::HasSubstr("limit on decompressed size"));
}

}  // namespace
}  // namespace clscope::test
