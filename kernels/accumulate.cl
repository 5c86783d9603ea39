// The table of groups that the aggregate kernel fills.
//
// A slot holds its key (in a hashed table) and then 64-bit cells. Cells only ever take sums and maxima of
// integers, so the order of rows cannot change a result, not even a sum of doubles.
//
// In the CPU form each work-item has a table of its own. In the GPU form all share one, through 32-bit
// atomics alone, and a work-group first collects in local memory if the table fits there.

#define MAX_PROBES 64
#define CACHED_SLOTS 16384
#define TAKEN 0x80000000u  // a key word has 31 bits, and this one so that it is never 0

// A key word changes once, from 0, so a stale plain read only costs the atomic that follows it. A race
// checker cannot know that.
#ifdef SIMULATOR
#define PEEK(word) atomic_or(word, 0)
#else
#define PEEK(word) (*(word))
#endif

#ifdef __ENDIAN_LITTLE__
#define LOW_HALF 0
#else
#error "the query kernels need a little-endian device"
#endif

// Adds 64 bits as two halves; the carry follows from what the low half held.
#define ADD_HALVES(halves, amount)                                                      \
  do {                                                                                  \
    const uint low = (uint)(amount);                                                    \
    const uint carry = low != 0 && atomic_add((halves) + LOW_HALF, low) > ~low ? 1 : 0; \
    const uint high = (uint)((amount) >> 32) + carry;                                   \
    if (high != 0) atomic_add((halves) + 1, high);                                      \
  } while (0)

INLINE ulong cell_index(Machine* machine, long slot, uint cell) {
  return (ulong)slot * SLOT_CELLS_OF(machine) + cell;
}

INLINE __local uint* local_cell(Machine* machine, ulong index) {
  const uint replicas = machine->layout.replicas;
  return machine->local_table + 2 * ((uint)index * replicas + ((uint)get_local_id(0) & (replicas - 1)));
}

INLINE void add_to_cell(Machine* machine, ulong index, ulong amount) {
#ifdef CPU_FORM
  // Volatile keeps neighbouring cells from being added as one vector, which is slower to reload.
  ((volatile __global ulong*)machine->table)[index] += amount;
#else
  if (machine->pass != 0) return;
  if (machine->layout.replicas != 0) {
    ADD_HALVES(local_cell(machine, index), amount);
  } else {
    ADD_HALVES((__global uint*)(machine->table + index), amount);
  }
#endif
}

INLINE uint first_slot(Machine* machine, Lanes* lanes, uint lane) {
  ulong hash = 0;
  for (uint w = 0; w < KEY_WORDS_OF(machine); ++w) {
    hash = (hash + lanes->key[w][lane]) * 0x9e3779b97f4a7c15UL;
    hash ^= hash >> 32;
  }
  return (uint)(hash * 0xd6e8feb86659fd93UL >> 32) & (machine->layout.slots - 1);
}

ACCESS(set_key) {
  lanes->key[detail][lane] = (uint)a | TAKEN;
#if defined(CPU_FORM) && !defined(FUSED_PROGRAM)
  // All lanes get their keys before any looks for its slot, so their cache misses overlap.
  if (machine->layout.slots > CACHED_SLOTS && detail + 1 == KEY_WORDS_OF(machine))
    PREFETCH_NEAR(machine->table + cell_index(machine, first_slot(machine, lanes, lane), 0));
#endif
  return lanes->key[detail][lane];
}

// Claims a slot word by word. Rows that agree on the words so far race for the next and the losers move
// on, so a slot always ends up with one whole key and nobody ever waits.
ACCESS(find_slot) {
  uint slot = first_slot(machine, lanes, lane);
  for (uint probe = 0; probe < MAX_PROBES; ++probe, ++slot) {
    slot &= machine->layout.slots - 1;
    __global uint* key = (__global uint*)(machine->table + cell_index(machine, slot, 0));
    bool same = true;
    for (uint w = 0; w < KEY_WORDS_OF(machine) && same; ++w) {
      const uint wanted = lanes->key[w][lane];
      uint found = PEEK(key + w);
#ifdef CPU_FORM
      if (found == 0) key[w] = wanted;
#else
      if (found == 0) found = atomic_cmpxchg(key + w, 0, wanted);
#endif
      same = found == 0 || found == wanted;
    }
    if (same) return slot;
  }
  if (!machine->table_full) atomic_or(machine->status + TABLE_FULL, 1);
  machine->table_full = true;
  return 0;
}

ACCESS(add_to) {
  add_to_cell(machine, cell_index(machine, a, detail), (ulong)b);
  return 0;
}

// Adds the double `b` exactly. The cells count Infinity, -Infinity and NaN; then follow `d` limbs of 32
// bits, the first of which starts at the last bit of a double with the biased exponent `c`.
ACCESS(add_float_to) {
  if (b == 0) return 0;
  const ulong first = cell_index(machine, a, detail);
  const long magnitude = b < 0 ? -b : b;
  if (magnitude >= INFINITY_BITS) {
    add_to_cell(machine, first + (magnitude > INFINITY_BITS ? 2 : b < 0), 1);
    return 0;
  }
  const long exponent = magnitude >> 52;
  const ulong digits = (ulong)(magnitude & FRACTION_MASK) | (ulong)(exponent != 0) << 52;
  const ulong place = (ulong)(max(exponent, 1L) - c), limb = place >> 5, shift = place & 31;
  if (limb + 3 > (ulong)d) return atomic_max(machine->status + FAILURE, ~0u);
  const ulong upper = digits >> (32 - shift), sign = b < 0 ? ~0UL : 1;
  add_to_cell(machine, first + 3 + limb, (digits << shift & 0xffffffff) * sign);
  add_to_cell(machine, first + 4 + limb, (upper & 0xffffffff) * sign);
  add_to_cell(machine, first + 5 + limb, (upper >> 32) * sign);
  return 0;
}

#if defined(CPU_FORM) && defined(FUSED_PROGRAM)
INLINE long4 exponent_field(long4 magnitude) {
  const long4 field = as_long4(as_ulong4(magnitude) >> 52);
  return field - (field == 0);
}

// As add_float_to for every lane. Finite doubles within 2^31 of each other, as neighbours mostly are, are
// summed four at a time as multiples of the last bit of the least.
INLINE void add_floats(Machine* machine, Floats* floats, long first_exponent, long limbs, uint cell) {
  int8 least = INT_MAX, greatest = 0;
  for (uint i = 0; i < LANES / 4; ++i) {
    const long4 value = floats->four[i];
    const int8 field = as_int8(exponent_field(value < 0 ? -value : value));
    const int8 unless_zero = (as_int8(value == 0) & INT_MAX) | field;
    least = unless_zero < least ? unless_zero : least;
    greatest = field > greatest ? field : greatest;
  }
  const long low = min(min(least.s0, least.s2), min(least.s4, least.s6));
  const long high = max(max(greatest.s0, greatest.s2), max(greatest.s4, greatest.s6));
  if (low == INT_MAX) return;
  const long limb = (low - first_exponent) >> 5, last_limb = ((high - first_exponent) >> 5) + 2;
  if (high - low > 31 || high >= INFINITY_BITS >> 52 || limb < 0 || last_limb >= limbs) {
    for (uint lane = 0; lane < LANES; ++lane) {
      op_add_float_to(machine, 0, lane, 0, floats->one[lane], first_exponent, limbs, cell);
    }
    return;
  }

  long4 lower = 0, upper = 0;
  for (uint i = 0; i < LANES / 4; ++i) {
    const long4 sign = floats->four[i] < 0, magnitude = (floats->four[i] ^ sign) - sign;
    const long4 field = exponent_field(magnitude);
    const ulong4 digits = as_ulong4(magnitude - ((field - 1) << 52)), shift = as_ulong4(field - low);
    lower += (as_long4(digits << shift & 0xffffffffUL) ^ sign) - sign;
    upper += (as_long4(digits >> (32 - shift)) ^ sign) - sign;
  }
  const long lower_sum = lower.x + lower.y + lower.z + lower.w;
  const long upper_sum = upper.x + upper.y + upper.z + upper.w + (lower_sum >> 32);
  const long parts[4] = {lower_sum & 0xffffffffL, upper_sum & 0xffffffffL, upper_sum >> 32, 0};
  long carry = 0;
  for (long at = limb; at <= last_limb; ++at) {
    carry += parts[at - limb] * (1L << ((low - first_exponent) & 31));
    add_to_cell(machine, cell + 3 + at, at == last_limb ? carry : carry & 0xffffffffL);
    carry >>= 32;
  }
}
#endif

INLINE uint word_of(long low, long high, uint index) {
  return (uint)((ulong)(index & 2 ? high : low) >> (index & 1) * 32);
}

// Raises an unsigned maximum of one to four 32-bit words, a cell each, most significant first. Atomics
// take one word, so a GPU settles word p in pass p, among the rows that match the words before it.
// detail: the cell, and the number of words in the low three bits.
ACCESS(raise_to) {
  const uint words = detail & 7;
  const ulong first = cell_index(machine, a, detail >> 3);
  __global ulong* cells = machine->table + first;
#ifdef CPU_FORM
  uint w = 0;
  while (w + 1 < words && cells[w] == word_of(b, c, words - 1 - w)) ++w;
  if (cells[w] >= word_of(b, c, words - 1 - w)) return 0;
  for (; w < words; ++w) cells[w] = word_of(b, c, words - 1 - w);
#else
  const uint pass = machine->pass;
  if (pass >= words) return 0;
  for (uint w = 0; w < pass; ++w) {
    if (cells[w] != word_of(b, c, words - 1 - w)) return 0;
  }
  if (machine->layout.replicas != 0) {
    atomic_max(local_cell(machine, first + pass), word_of(b, c, words - 1 - pass));
  } else {
    atomic_max((__global uint*)(cells + pass), word_of(b, c, words - 1 - pass));
  }
#endif
  return 0;
}

#ifndef CPU_FORM
INLINE void publish_local_table(Machine* machine, __global const uint* cell_kinds) {
  const uint replicas = machine->layout.replicas;
  const uint cells = replicas == 0 ? 0 : machine->layout.slots * SLOT_CELLS_OF(machine);
  for (uint index = get_local_id(0); index < cells; index += GROUP_SIZE) {
    const bool is_maximum = cell_kinds[index % SLOT_CELLS_OF(machine)];
    ulong total = 0;
    for (uint r = 0; r < replicas; ++r) {
      __local const uint* halves = machine->local_table + 2 * (index * replicas + r);
      const ulong part = upsample(halves[1], halves[0]);
      total = is_maximum ? max(total, part) : total + part;
    }
    if (!is_maximum) {
      ADD_HALVES((__global uint*)(machine->table + index), total);
    } else if (total != 0) {
      atomic_max((__global uint*)(machine->table + index), (uint)total);
    }
  }
}
#endif
