// What every query kernel knows about bit planes. The host puts this file in front of each of them.
//
// A batch is a run of chunks in one buffer, with at most 2^31 rows, so that row numbers and counts fit
// 32 bits. A chunk holds planes of 2^chunk_shift 32-bit words each. A mask is one plane of the whole
// batch, without gaps. Programs and counters lie in one small `control` buffer.
//
// In a GPU's own copy, planes come in pairs that take turns every PAIRED_WORDS. Memory gives at
// least 64 bytes, and this makes them two further bits of 256 rows instead of one bit of 512.
//
// Build options: GROUP_SIZE, and CPU_FORM with VECTOR_LONGS (2, 4 or 8), the processor's vector width.
// SIMULATOR is for Oclgrind.

// Clang notes that vectors wider than the CPU's are passed in memory; every function here is inlined.
#if defined(CPU_FORM) && defined(__has_warning)
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

#ifdef CPU_FORM
// A cache line at a time; each work-item takes one contiguous range.
typedef uint16 line;
#if VECTOR_LONGS == 8
typedef ulong8 tally;
#elif VECTOR_LONGS == 4
typedef ulong4 tally;
#else
typedef ulong2 tally;
#endif
#define LINE_SHIFT 4
#define FIRST_OF(count) ((uint)((ulong)(count) * get_global_id(0) / get_global_size(0)))
#define END_OF(count) ((uint)((ulong)(count) * (get_global_id(0) + 1) / get_global_size(0)))
#define FOR_EACH(i, count) for (uint i = FIRST_OF(count), i##_end = END_OF(count); i < i##_end; ++i)
#else
// 16 bytes at a time; neighbouring work-items take neighbouring lines.
typedef uint4 line;
typedef uint tally;
#define LINE_SHIFT 2
#define FOR_EACH(i, count) for (uint i = get_global_id(0); i < (count); i += get_global_size(0))
#endif

#define LINE_WORDS (1 << LINE_SHIFT)
// Oclgrind cannot run the intrinsics that inlining leaves behind.
#ifdef SIMULATOR
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif
// PoCL 3.1 aborts if a program's binary is fetched while a kernel of it with a required size runs, as
// happens when the cache stores one during a query. PoCL compiles for the launch's size anyway.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define KERNEL __kernel void
#elif defined(CPU_FORM)
// Without the hint, Intel's runtime spends a minute on vectorising across a group's single work-item.
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1), vec_type_hint(uint16))) void
#else
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#endif

#if defined(CPU_FORM) && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define PREFETCH(address) __builtin_prefetch((const void*)(size_t)(address), 0, 2)
#define PREFETCH_NEAR(address) __builtin_prefetch((const void*)(size_t)(address), 0, 3)  // to the first level
// A side effect without code. Inline assembly would do too, but PoCL 6 aborts on it.
#define KEEP_BRANCH() (void)__builtin_annotation(0, "")
#else
#define PREFETCH(address) (void)(address)
#define PREFETCH_NEAR(address) (void)(address)
#define KEEP_BRANCH()
#endif

// PoCL 7's compiler crashes on some nested loops in a kernel that has no barrier. With one work-item to a
// group, this one does nothing else.
#define SPARE_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)

typedef union {
  line whole;
  uint words[LINE_WORDS];
  ulong pairs[LINE_WORDS / 2];
} LineParts;

INLINE uint line_count(Batch batch) { return batch.chunks << (batch.chunk_shift - LINE_SHIFT); }

// Where word `index` of a mask lies in a chunk's first plane.
INLINE __global const uint* word_address(__global const uint* planes, Batch batch, uint index) {
  const uint word = index & ((1u << batch.chunk_shift) - 1);
  return planes + (ulong)(index >> batch.chunk_shift) * batch.chunk_stride + (word + (word & batch.pairing));
}

INLINE line load_line(__global const uint* address) { return *(__global const line*)address; }

// The bits of word `index` that are rows, rather than padding.
INLINE uint rows_of_word(Batch batch, uint index) {
  const uint first = index << 5;
  if (first >= batch.rows) return 0;
  return batch.rows - first >= 32 ? ~0u : (1u << (batch.rows - first)) - 1;
}

INLINE line rows_of_line(Batch batch, uint index) {
  if ((index + 1) << LINE_SHIFT <= batch.rows >> 5) return (line)(~0u);
  LineParts rows;
#pragma unroll
  for (uint w = 0; w < LINE_WORDS; ++w) rows.words[w] = rows_of_word(batch, (index << LINE_SHIFT) + w);
  return rows.whole;
}

// The index of the lowest bit that is set.
INLINE uint lowest_bit(ulong bits) { return (uint)popcount(~bits & (bits - 1)); }

#ifdef CPU_FORM
INLINE bool any_row(line rows) {
  const ulong4 four = as_ulong4(rows.lo | rows.hi);
  const ulong2 two = four.lo | four.hi;
  return (two.x | two.y) != 0;
}
typedef union {
  tally whole;
  ulong parts[VECTOR_LONGS];
} TallyParts;

// Element by element, since PoCL's popcount of a whole vector uses only half of a register.
INLINE tally count_rows(line rows) {
  const LineParts bits = {rows};
  tally sum = 0;
#pragma unroll
  for (uint first = 0; first < LINE_WORDS / 2; first += VECTOR_LONGS) {
    TallyParts counts;
#pragma unroll
    for (uint i = 0; i < VECTOR_LONGS; ++i) counts.parts[i] = popcount(bits.pairs[first + i]);
    sum += counts.whole;
  }
  return sum;
}

INLINE uint total_of(tally count) {
  const TallyParts counts = {count};
  ulong total = 0;
#pragma unroll
  for (uint i = 0; i < VECTOR_LONGS; ++i) total += counts.parts[i];
  return (uint)total;
}
#else
INLINE bool any_row(line rows) { return (rows.x | rows.y | rows.z | rows.w) != 0; }
INLINE tally count_rows(line rows) {
  return popcount(rows.x) + popcount(rows.y) + popcount(rows.z) + popcount(rows.w);
}
INLINE uint total_of(tally count) { return count; }
#endif

// A work-group counts in local memory and adds to the global counters once.
INLINE void clear_totals(__local uint* totals, uint count) {
  for (uint i = get_local_id(0); i < count; i += GROUP_SIZE) totals[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void add_total(__local uint* total, uint amount) {
  if (amount != 0) atomic_add(total, amount);
}

INLINE void publish_totals(__local uint* totals, uint count, __global uint* counters) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < count; i += GROUP_SIZE) {
    if (totals[i] != 0) atomic_add(counters + i, totals[i]);
  }
}
