// Multiply, and the other arithmetic of a row program: functions of up to four 64-bit values.
//
// Values are ordinals, so a double is held as an integer that sorts as it does, and comparing or choosing
// doubles needs no fp64. A 128-bit value is two of them, low half first. The host knows each value's
// range and emits these so that nothing wraps unnoticed; on intervals it emits them once for each end.

#ifdef HAS_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#endif

#define ARITHMETIC(name) INLINE long op_##name(long a, long b, long c, long d)
#define INFINITY_BITS 0x7ff0000000000000L
#define NAN_BITS 0x7ff8000000000000L
#define FRACTION_MASK 0x000fffffffffffffL

ARITHMETIC(add) { return (long)((ulong)a + (ulong)b); }
ARITHMETIC(subtract) { return (long)((ulong)a - (ulong)b); }
ARITHMETIC(multiply) { return (long)((ulong)a * (ulong)b); }
ARITHMETIC(multiply_high) { return (long)mul_hi((ulong)a, (ulong)b); }
ARITHMETIC(floor_divide) { return a / b - (a % b < 0); }  // b is positive
ARITHMETIC(bit_and) { return a & b; }
ARITHMETIC(bit_or) { return a | b; }
ARITHMETIC(bit_xor) { return a ^ b; }
ARITHMETIC(shift_left) { return (long)((ulong)a << b); }
ARITHMETIC(shift_right) { return (long)((ulong)a >> b); }
ARITHMETIC(shift_signed) { return a >> b; }
ARITHMETIC(least) { return a < b ? a : b; }
ARITHMETIC(greatest) { return a < b ? b : a; }
ARITHMETIC(less) { return a < b; }
ARITHMETIC(less_unsigned) { return (ulong)a < (ulong)b; }
ARITHMETIC(equal) { return a == b; }
ARITHMETIC(choose) { return a ? b : c; }

INLINE ulong2 wide_negate(ulong2 value) { return (ulong2)(-value.x, ~value.y + (value.x == 0)); }

INLINE ulong2 wide_magnitude(long low, long high) {
  const ulong2 value = (ulong2)((ulong)low, (ulong)high);
  return high < 0 ? wide_negate(value) : value;
}

// Whether the product's magnitude reaches 2^127.
ARITHMETIC(wide_product_overflows) {
  const ulong2 x = wide_magnitude(a, b), y = wide_magnitude(c, d);
  if (x.y != 0 && y.y != 0) return 1;
  const ulong upper = x.y | y.y, other = x.y != 0 ? y.x : x.x;
  const ulong cross = upper * other, high = cross + mul_hi(x.x, y.x);
  return mul_hi(upper, other) != 0 || high < cross || (long)high < 0;
}

// Rounds toward minus infinity; the divisor is positive.
static ulong2 wide_floor_divide(long low, long high, ulong divisor_low, ulong divisor_high) {
  const ulong flip = (ulong)(high >> 63);
  ulong2 quotient = (ulong2)((ulong)low ^ flip, (ulong)high ^ flip), rest = 0;
#pragma unroll 1
  for (int bit = 0; bit < 128; ++bit) {
    rest = (ulong2)(rest.x << 1 | quotient.y >> 63, rest.y << 1 | rest.x >> 63);
    quotient = (ulong2)(quotient.x << 1, quotient.y << 1 | quotient.x >> 63);
    if (rest.y > divisor_high || (rest.y == divisor_high && rest.x >= divisor_low)) {
      rest = (ulong2)(rest.x - divisor_low, rest.y - divisor_high - (rest.x < divisor_low));
      quotient.x |= 1;
    }
  }
  return quotient ^ flip;
}

ARITHMETIC(wide_divide_low) { return (long)wide_floor_divide(a, b, c, d).x; }
ARITHMETIC(wide_divide_high) { return (long)wide_floor_divide(a, b, c, d).y; }

// The double nearest to digits * 2^exponent, ties to even. The top bit of `digits` is set, its lowest
// stands for anything lost below it, and the result is a normal number.
INLINE long nearest_float(ulong digits, int exponent) {
  const ulong kept = digits >> 11, rest = digits & 0x7ff;
  return ((long)(exponent + 1085) << 52) + (long)(kept + (rest > 0x400 || (rest == 0x400 && (kept & 1))));
}

ARITHMETIC(to_float) {
#ifdef HAS_FP64
  if (b == 0 && (ulong)a >> 53 == 0) return as_long((double)a);  // most are, and need no rounding
#endif
  const ulong2 value = wide_magnitude(a, b);
  if ((value.x | value.y) == 0) return 0;
  const ulong top = value.y != 0 ? value.y : value.x, below = value.y != 0 ? value.x : 0;
  const int zeros = (int)clz(top);
  const ulong digits = top << zeros | below >> 1 >> (63 - zeros) | (below << zeros != 0);
  const long magnitude = nearest_float(digits, (value.y != 0 ? 64 : 0) - zeros);
  return b < 0 ? -magnitude : magnitude;
}

// Half `b` (0 low, 1 high) of a whole double as a 128-bit integer.
ARITHMETIC(from_float) {
  const long magnitude = a < 0 ? -a : a;
  const int shift = (int)(magnitude >> 52) - 1075;
  const ulong digits = (ulong)(magnitude & FRACTION_MASK) | 1UL << 52;
  ulong2 value = 0;
  if (shift > -53 && shift <= 0) value.x = digits >> -shift;
  if (shift > 0 && shift < 64) value = (ulong2)(digits << shift, digits >> (64 - shift));
  if (shift >= 64 && shift < 128) value.y = digits << (shift - 64);
  if (a < 0) value = wide_negate(value);
  return (long)(b ? value.y : value.x);
}

#ifdef HAS_FP64
INLINE double float_of(long ordinal) { return as_double(ordinal < 0 ? LONG_MIN - ordinal : ordinal); }

INLINE long ordinal_of(double value) {
  const long bits = as_long(value), magnitude = bits & LONG_MAX;
  return magnitude > INFINITY_BITS ? NAN_BITS : bits < 0 ? -magnitude : magnitude;
}

#define FLOAT_ARITHMETIC(name, result)             \
  ARITHMETIC(float_##name) {                       \
    const double x = float_of(a), y = float_of(b); \
    return ordinal_of(result);                     \
  }
FLOAT_ARITHMETIC(divide, x / y)
#else
// The host refuses a query that needs these on such a device.
#define FLOAT_ARITHMETIC(name, result) \
  ARITHMETIC(float_##name) { return NAN_BITS; }

// The quotient of two exact numbers is a double too, so it is found with integers. The operands are
// zero or normal, and so is the quotient.
ARITHMETIC(float_divide) {
  if (b == 0) return a == 0 ? NAN_BITS : a < 0 ? -INFINITY_BITS : INFINITY_BITS;
  if (a == 0) return 0;
  const long x = a < 0 ? -a : a, y = b < 0 ? -b : b;
  const ulong divisor = (ulong)(y & FRACTION_MASK) | 1UL << 52;
  ulong rest = (ulong)(x & FRACTION_MASK) | 1UL << 52, digits = 0;
  int exponent = (int)(x >> 52) - (int)(y >> 52) + 1;
  for (; (long)digits >= 0; rest <<= 1, --exponent) {
    digits = digits << 1 | (rest >= divisor);
    if (rest >= divisor) rest -= divisor;
  }
  const long magnitude = nearest_float(digits | (rest != 0), exponent);
  return (a < 0) != (b < 0) ? -magnitude : magnitude;
}
#endif

FLOAT_ARITHMETIC(add, x + y)
FLOAT_ARITHMETIC(multiply, x * y)
FLOAT_ARITHMETIC(product_error, fma(x, y, -(x * y)))
FLOAT_ARITHMETIC(floor, floor(x))
FLOAT_ARITHMETIC(round, round(x))
FLOAT_ARITHMETIC(round_even, rint(x))
// A device may flush a denormal float to zero. Those are the multiples of 2^-149 below 2^-126.
FLOAT_ARITHMETIC(round_single, fabs(x) < 0x1p-126 ? rint(x * 0x1p149) * 0x1p-149 : (double)(float)x)
FLOAT_ARITHMETIC(root, sqrt(x))

// These take long to build, so only a query that uses one gets them. A driver's results may be a few last
// bits off, which must not show in a power of whole numbers.
#ifndef TRANSCENDENTALS
#undef FLOAT_ARITHMETIC
#define FLOAT_ARITHMETIC(name, result) \
  ARITHMETIC(float_##name) { return NAN_BITS; }
#endif
FLOAT_ARITHMETIC(ln, log(x))
FLOAT_ARITHMETIC(log10, log10(x))
FLOAT_ARITHMETIC(exp, exp(x))
FLOAT_ARITHMETIC(power, x == rint(x) && y == fabs(rint(y)) ? rint(pow(x, y)) : pow(x, y))
