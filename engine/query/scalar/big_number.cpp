#include "engine/query/scalar/big_number.h"

#include <cmath>

namespace clscope::query {
namespace {

long bits_of(const mpz_class& value) { return static_cast<long>(mpz_sizeinbase(value.get_mpz_t(), 2)); }

}  // namespace

mpz_class to_big(Int128 value) {
  mpz_class big = static_cast<long>(value >> 64);
  big <<= 64;
  big += static_cast<unsigned long>(value);
  return big;
}

std::optional<Int128> from_big(const mpz_class& value) {
  if (bits_of(value) > 127) return std::nullopt;
  UInt128 magnitude = 0;
  mpz_export(&magnitude, nullptr, -1, sizeof magnitude, 0, 0, value.get_mpz_t());
  return sgn(value) * static_cast<Int128>(magnitude);
}

double nearest_double(const mpz_class& numerator, const mpz_class& denominator, long exponent) {
  if (numerator == 0) return 0;
  // A quotient of about 100 bits, whose last one records a remainder, rounds as the true value does.
  const long shift = 100 - bits_of(numerator) + bits_of(denominator);
  const mpz_class dividend = abs(numerator) << std::max(shift, 0L);
  const mpz_class divisor = denominator << std::max(-shift, 0L);
  mpz_class quotient;
  mpz_class remainder;
  mpz_tdiv_qr(quotient.get_mpz_t(), remainder.get_mpz_t(), dividend.get_mpz_t(), divisor.get_mpz_t());
  const Int128 digits = from_big(quotient).value_or(0) | (remainder != 0 ? 1 : 0);
  return sgn(numerator) * std::ldexp(static_cast<double>(digits), static_cast<int>(exponent - shift));
}

}  // namespace clscope::query
