// Arithmetic past 128 bits, for the few places that need a true value before one final rounding.
#pragma once

#include <gmpxx.h>

#include <optional>

#include "engine/table/value.h"

namespace clscope::query {

mpz_class to_big(Int128 value);

// Nothing if its magnitude reaches 2^127.
std::optional<Int128> from_big(const mpz_class& value);

// The double nearest to numerator / denominator * 2^exponent; the denominator is positive.
double nearest_double(const mpz_class& numerator, const mpz_class& denominator, long exponent = 0);

}  // namespace clscope::query
