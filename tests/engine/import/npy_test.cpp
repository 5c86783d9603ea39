#include <fmt/format.h>
#include <gmock/gmock.h>

#include <limits>

#include "tests/support/imported.h"
#include "tests/support/places.h"

namespace clscope::test {
namespace {

using testing::HasSubstr;

template <class T>
std::string npy(const std::string& descriptor, const std::vector<T>& values, std::string shape = {},
                bool fortran = false) {
  if (shape.empty()) shape = fmt::format("({},)", values.size());
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n",
                                         descriptor[0] == '[' ? descriptor : '\'' + descriptor + '\'',
                                         fortran ? "True" : "False", shape);
  std::string file = std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header;
  for (const T& value : values) {
    std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
    if (descriptor[0] == '>') std::reverse(bytes.begin(), bytes.end());
    file += bytes;
  }
  return file;
}

template <class T>
void expect_extremes(const std::string& code) {
  const std::vector<T> values{std::numeric_limits<T>::max(), 1, std::numeric_limits<T>::min()};
  for (const char order : {'<', '>'}) {
    EXPECT_EQ(outcome_of(npy(order + code, values)),
              fmt::format("value integer: {}|1|{}", +values[0], +values[2]));
  }
}

TEST(Npy, EveryIntegerTypeReadsInEitherByteOrder) {
  expect_extremes<std::int8_t>("i1");
  expect_extremes<std::uint8_t>("u1");
  expect_extremes<std::int16_t>("i2");
  expect_extremes<std::uint16_t>("u2");
  expect_extremes<std::int32_t>("i4");
  expect_extremes<std::uint32_t>("u4");
  expect_extremes<std::int64_t>("i8");
  expect_extremes<std::uint64_t>("u8");
}

TEST(Npy, EveryFloatTypeReadsInEitherByteOrder) {
  for (const std::string order : {"<", ">"}) {
    EXPECT_EQ(outcome_of(npy<std::uint16_t>(order + "f2", {0x3e00, 0xfbff, 0x0001, 0x7c00, 0x7e00})),
              "value float: 1.5|-65504.0|5.960464477539063e-08|Infinity|NaN");
    EXPECT_EQ(outcome_of(npy<float>(order + "f4", {1.5, -0.25, NAN})), "value float: 1.5|-0.25|NaN");
    EXPECT_EQ(outcome_of(npy<double>(order + "f8", {0.1, -1e300})), "value float: 0.1|-1e+300");
    EXPECT_EQ(outcome_of(npy<long double>(order + "f16", {2.5L})), "value float: 2.5");
  }
}

TEST(Npy, BooleansAndTimesRead) {
  EXPECT_EQ(outcome_of(npy<char>("|b1", {1, 0})), "value boolean: true|false");
  EXPECT_EQ(outcome_of(npy<std::int64_t>("<M8[D]", {-1, INT64_MIN})), "value date: 1969-12-31|NULL");
  EXPECT_EQ(outcome_of(npy<std::int64_t>("<M8[ms]", {1'500})), "value timestamp: 1970-01-01T00:00:01.5");
  EXPECT_THAT(outcome_of(npy<std::int64_t>("<M8[s]", {INT64_MAX})), HasSubstr("outside the years"));
}

TEST(Npy, TwoDimensionsReadInEitherOrder) {
  const std::vector<int> values{1, 2, 3, 4, 5, 6};
  EXPECT_EQ(outcome_of(npy("<i4", values, "(3, 2)")), "column1 integer: 1|3|5; column2 integer: 2|4|6");
  EXPECT_EQ(outcome_of(npy("<i4", values, "(3, 2)", true)), "column1 integer: 1|2|3; column2 integer: 4|5|6");
  EXPECT_EQ(outcome_of(npy<int>("<i4", {})), "value integer: ");
}

TEST(Npy, EveryUnitOfTimeReads) {
  const std::pair<std::string, std::string> cases[] = {
      {"M8[Y]", "date: 1967-01-01"},
      {"M8[M]", "date: 1969-10-01"},
      {"M8[W]", "date: 1969-12-11"},
      {"M8[h]", "timestamp: 1969-12-31T21:00:00"},
      {"M8[15m]", "timestamp: 1969-12-31T23:15:00"},
      {"M8[ns]", "timestamp: 1969-12-31T23:59:59.999999997"},
      {"M8[1000ps]", "timestamp: 1969-12-31T23:59:59.999999997"},
      {"M8[as]", "timestamp: 1969-12-31T23:59:59.999999999"},
      {"m8[10us]", "integer: -30"}};
  for (const auto& [code, value] : cases)
    EXPECT_EQ(outcome_of(npy<std::int64_t>('<' + code, {-3})), "value " + value);
  EXPECT_EQ(import_bytes(npy<std::int64_t>("<m8[us]", {1})).table->columns[0].unit, "us");
}

TEST(Npy, TheLastOfManyAxesIsTheColumns) {
  const std::vector<char> values{1, 2, 3, 4, 5, 6, 7, 8};
  EXPECT_EQ(outcome_of(npy("|i1", values, "(2, 2, 2)")),
            "column1 integer: 1|3|5|7; column2 integer: 2|4|6|8");
  EXPECT_EQ(outcome_of(npy("|i1", values, "(2, 2, 2)", true)),
            "column1 integer: 1|3|2|4; column2 integer: 5|7|6|8");
}

TEST(Npy, AComplexNumberIsTwoColumns) {
  EXPECT_EQ(outcome_of(npy<float>(">c8", {1, 2, 3, -1}, "(2,)")),
            "real float: 1.0|3.0; imag float: 2.0|-1.0");
  EXPECT_EQ(outcome_of(npy<double>("<c16", {1, 2}, "(1, 1)")),
            "column1.real float: 1.0; column1.imag float: 2.0");
}

TEST(Npy, EachFieldOfAStructuredArrayIsAColumn) {
  const std::string type =
      "[('id', '|u1'), ('', '|V1'), ('xy', '|i1', (2,)), ('in', [('s', '|S2')]), (('T', 'u'), '<U1')]";
  EXPECT_EQ(outcome_of(npy<char>(type, {1, 0, 2, 3, 'a', 0, '\xe9', 0, 0, 0}, "(1,)")),
            "id integer: 1; xy_1 integer: 2; xy_2 integer: 3; in.s text: a; u text: é");
}

TEST(Npy, SeveralFilesAreOneTable) {
  const ScratchFolder folder;
  const auto first = folder.write("a.npy", npy<int>("<i4", {1, 2}));
  EXPECT_EQ(spelled(*import_table({first, folder.write("b.npy", npy<int>("<i4", {})),
                                   folder.write("c.npy", npy<short>(">i2", {3}))})
                         .table),
            "value integer: 1|2|3");
  EXPECT_THROW(import_table({first, folder.write("d.npy", npy<float>("<f4", {1}))}), ImportError);
}

TEST(Npy, WhatIsNoTableIsRefusedWithItsCause) {
  const std::vector<int> values{1, 2};
  EXPECT_THAT(outcome_of(npy("|O", values, "(1,)")), HasSubstr("Python objects cannot"));
  EXPECT_THAT(outcome_of(npy("<i4", values, "(3,)")), HasSubstr("8 of 12 bytes"));
  EXPECT_THAT(outcome_of(npy("<i4", values, "(4611686018427387906,)")), HasSubstr("cut short"));
  EXPECT_THAT(outcome_of(npy("<i4", values, "(1,)")), HasSubstr("4 bytes after its array"));
  EXPECT_THAT(outcome_of(npy("<i4", values).substr(0, 20)), HasSubstr("ends in its header"));
}

}  // namespace
}  // namespace clscope::test
