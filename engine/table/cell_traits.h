// What the spelling of a cell shows. A column's type and its warnings follow from its cells' traits.
#pragma once

#include <cstdint>

namespace clscope {

using Traits = std::uint64_t;

namespace trait {

constexpr Traits kMisfit = 1U << 0;   // not a value of this kind at all
constexpr Traits kMarker = 1U << 1;   // NA, --- and the like
constexpr Traits kDepends = 1U << 2;  // on the decimal mark or the date order

constexpr Traits kFraction = 1U << 3;  // or an exponent
constexpr Traits kNegative = 1U << 4;
constexpr Traits kLeadingZero = 1U << 5;
constexpr Traits kPastDouble = 1U << 6;  // an integer above 2^53
constexpr Traits kPastInt64 = 1U << 7;   // of a time: in nanoseconds
constexpr Traits kPastUint64 = 1U << 8;
constexpr Traits kOnlyFloat = 1U << 9;  // too many digits for an exact decimal, or not finite
constexpr Traits kNotANumber = 1U << 10;
constexpr Traits kGrouped = 1U << 11;  // has thousands separators
constexpr Traits kBracketed = 1U << 12;
constexpr Traits kNoUnit = 1U << 13;
constexpr Traits kPercent = 1U << 14;
constexpr Traits kDollar = 1U << 15;
constexpr Traits kEuro = 1U << 16;
constexpr Traits kPound = 1U << 17;
constexpr Traits kYen = 1U << 18;
constexpr Traits kRupee = 1U << 19;
constexpr Traits kCurrency = kDollar | kEuro | kPound | kYen | kRupee;
constexpr Traits kMeasured = Traits{1} << 32;  // has a unit such as ms
constexpr Traits kUnits = kPercent | kCurrency | kMeasured;

constexpr Traits kTime = 1U << 20;
constexpr Traits kOffset = 1U << 21;  // other than UTC
constexpr Traits kNoZone = 1U << 22;
constexpr Traits kShortYear = 1U << 23;
constexpr Traits kNanoseconds = 1U << 24;
constexpr Traits kDotted = 1U << 25;
constexpr Traits kBareTriple = Traits{1} << 33;  // three numbers that need not be a date: 8-8-16
constexpr Traits kSureDate = Traits{1} << 34;

constexpr Traits kTrue = 1U << 26;
constexpr Traits kFalse = 1U << 27;
constexpr Traits kWord = 1U << 28;  // true or false, spelled out
constexpr Traits kTrueFalseLetter = 1U << 29;
constexpr Traits kYesNo = 1U << 30;

constexpr Traits kBareExponent = Traits{1} << 35;    // without a sign: 1e4
constexpr Traits kPaddedExponent = Traits{1} << 36;  // and with a leading zero: 1e04
constexpr Traits kSignedExponent = Traits{1} << 37;

constexpr Traits kLongDigits = 1U << 31;  // a fraction with more digits than any double needs

}  // namespace trait
}  // namespace clscope
