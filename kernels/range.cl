// Range: compares a tile of lines with the two ends of a range, for select.cl.
//
// Planes are read from the most significant on, a round at a time, and a line is read no further once all
// its rows are decided. So the same code gives bounds (the list of planes is cut short) and exact answers.

#ifdef CPU_FORM
#define TILE 128  // lines that are decided together
#else
#define TILE 1
#endif
#define ROUND 2  // planes read between two looks at what is still undecided


// A row is surely in when it is in both; `sure` alone means that nothing about it is open.
typedef struct {
  line sure[TILE], candidates[TILE];
} Verdicts;

typedef struct {
  tally sure, maybe;
} Counts;

typedef struct {
  __global const uint* words;  // in its chunk's first plane
  uint lines;
  uint chunk_stride;
  // If the range is the whole condition and no mask is wanted, a CPU counts rows as soon as they are decided.
  // Its verdicts are then neither read nor given, which saves two loops during which memory would be idle.
  bool only_counts;
} Tile;

#ifdef CPU_FORM
// A tile is a whole chunk. The planes that most lines need are read side by side as streams, and the few
// lines that go deeper have their next round prefetched while the others are compared.
#define LINES_AHEAD 4
#define FIRST_STREAMS 8
#define MOST_STREAMS 14  // with more, the hardware's prefetcher loses track
#define PARTS (TILE / 64)

// A line while it is compared. What `above_low` and `on_high` say of a row that is out means nothing.
typedef struct {
  line candidates, above_low, on_high;
} Comparison;

typedef struct {
  line above_low[TILE], on_high[TILE];
  // A bit for each line. A list would be written at places that depend on the planes, and on some
  // processors such a store holds up every load after it.
  ulong undecided[PARTS];
} Refinement;

// The branches go the same way for every line, and halve the work that masks would take.
INLINE void compare_round(__global const uint* at, __global const Test* tests, Comparison* rows) {
#pragma unroll
  for (uint p = 0; p < ROUND; ++p) {
    const line bits = load_line(at + tests[p].offset);
    if (tests[p].low) {
      rows->candidates &= rows->above_low | bits;
      KEEP_BRANCH();
    } else {
      rows->above_low |= bits;
    }
    if (tests[p].high) {
      rows->on_high &= bits;
    } else {
      rows->candidates &= ~(rows->on_high & bits);
      KEEP_BRANCH();
    }
  }
}

INLINE void prefetch_round(__global const uint* at, __global const Test* tests) {
#pragma unroll
  for (uint p = 0; p < ROUND; ++p) PREFETCH_NEAR(at + tests[p].offset);
}

INLINE line undecided_rows(Comparison rows) { return rows.candidates & (~rows.above_low | rows.on_high); }

INLINE uint undecided_lines(const Refinement* state) {
  uint count = 0;
  for (uint part = 0; part < PARTS; ++part) count += popcount(state->undecided[part]);
  return count;
}

// After the round `done` of line `i`: true, and the next round is on its way, if the line needs that one.
// The last round settles the line's verdicts instead.
INLINE bool end_round(Tile tile, __global const Step* step, __global const Test* done, bool is_last, uint i,
                      Comparison rows, Refinement* state, Verdicts* verdicts, Counts* counts) {
  if (is_last) {
    const line open = (~rows.above_low & step->open_low) | (rows.on_high & step->open_high);
    if (tile.only_counts) {
      counts->sure += count_rows(rows.candidates & ~open);
      counts->maybe += count_rows(rows.candidates & open);
    } else {
      verdicts->candidates[i] = rows.candidates;
      if (step->open_low | step->open_high) verdicts->sure[i] &= ~open;
    }
    return false;
  }
  const line undecided = undecided_rows(rows);
  if (tile.only_counts) counts->sure += count_rows(rows.candidates ^ undecided);
  verdicts->candidates[i] = tile.only_counts ? undecided : rows.candidates;
  state->above_low[i] = rows.above_low;
  state->on_high[i] = rows.on_high;
  const bool goes_on = any_row(undecided);
  prefetch_round(tile.words + (i << LINE_SHIFT), goes_on ? done + ROUND : done);
  return goes_on;
}

// Reads the leading `depth` planes of the undecided lines. Gives an estimate of how many needed them all.
INLINE uint stream_planes(Tile tile, __global const Step* step, __global const Test* tests, uint depth,
                          bool is_last, Refinement* state, Verdicts* verdicts, Counts* counts) {
  const uint no_low = ~step->has_low, has_high = step->has_high;
  __global const Test* last = tests + depth - ROUND;
  uint needed = 0;
  for (uint part = 0; part < PARTS; ++part) {
    ulong undecided = 0;
    for (ulong left = state->undecided[part]; left != 0; left &= left - 1) {
      const uint i = 64 * part + lowest_bit(left);
      __global const uint* at = tile.words + (i << LINE_SHIFT);
      const long to_next_chunk = i + LINES_AHEAD < TILE ? 0 : (long)tile.chunk_stride - TILE * LINE_WORDS;
      __global const uint* ahead = at + LINES_AHEAD * LINE_WORDS + to_next_chunk;
      Comparison rows = {tile.only_counts ? (line)(~0u) : verdicts->candidates[i], no_low, has_high};
      for (__global const Test* round = tests; round != last; round += ROUND) {
        prefetch_round(ahead, round);
        compare_round(at, round, &rows);
      }
      if (i % 8 == 0) needed += 8 * any_row(undecided_rows(rows));
      prefetch_round(ahead, last);
      compare_round(at, last, &rows);
      undecided |= (ulong)end_round(tile, step, last, is_last, i, rows, state, verdicts, counts) << i % 64;
    }
    state->undecided[part] = undecided;
  }
  return needed;
}

INLINE void refine_round(Tile tile, __global const Step* step, __global const Test* round, bool is_last,
                         Refinement* state, Verdicts* verdicts, Counts* counts) {
  for (uint part = 0; part < PARTS; ++part) {
    ulong undecided = 0;
    for (ulong left = state->undecided[part]; left != 0; left &= left - 1) {
      const uint i = 64 * part + lowest_bit(left);
      __global const uint* at = tile.words + (i << LINE_SHIFT);
      Comparison rows = {verdicts->candidates[i], state->above_low[i], state->on_high[i]};
      compare_round(at, round, &rows);
      undecided |= (ulong)end_round(tile, step, round, is_last, i, rows, state, verdicts, counts) << i % 64;
    }
    state->undecided[part] = undecided;
  }
}

// Gives the lines read. `streams` is how many planes most lines needed in the tiles before this one.
INLINE uint narrow_to_range(Tile tile, __global const Step* step, __global const Test* tests, bool is_first,
                            uchar* streams, Verdicts* verdicts, Counts* counts) {
  Refinement state;
  for (uint part = 0; part < PARTS; ++part) {
    ulong undecided = is_first && tile.lines == TILE ? ~0UL : 0;
    const uint end = undecided != 0 ? 0 : min(tile.lines, 64 * part + 64);
    for (uint i = 64 * part; i < end; ++i) undecided |= (ulong)any_row(verdicts->candidates[i]) << (i & 63);
    state.undecided[part] = undecided;
  }
  const uint lines = undecided_lines(&state), planes = step->count;
  if (lines == 0 || planes == 0) return 0;

  const uint depth = min((uint)*streams, (planes + ROUND - 1) / ROUND * ROUND);
  const uint needed = stream_planes(tile, step, tests, depth, depth >= planes, &state, verdicts, counts);
  uint left = undecided_lines(&state);
  if (2 * left > lines && depth < MOST_STREAMS) {
    *streams = depth + ROUND;
  } else if (4 * needed < lines && depth > ROUND) {
    *streams = depth - ROUND;
  }
  uint reads = lines * min(depth, planes);
  for (uint first = depth; left > 0; first += ROUND, left = undecided_lines(&state)) {
    reads += left * min((uint)ROUND, planes - first);
    refine_round(tile, step, tests + first, first + ROUND >= planes, &state, verdicts, counts);
  }
  return reads;
}
#else
// A tile is one line, which keeps registers few and so many work-items in flight. Nearly every line needs
// the leading planes, so those are read in wider rounds.
#define WIDE_ROUND 4
#define LEADING_PLANES 8
#define FIRST_STREAMS 0

// The rows that have had that end's bits so far.
typedef struct {
  line on_low, on_high;
} Comparison;

INLINE bool is_undecided(Comparison rows) { return any_row(rows.on_low | rows.on_high); }

INLINE void compare_round(Tile tile, __global const Test* tests, uint planes, Comparison* rows,
                          line* candidates) {
  line bits[WIDE_ROUND];
  uint zero = tests->zero;
#pragma unroll
  for (uint p = 0; p < WIDE_ROUND; ++p) {
    if (p >= planes) continue;
    bits[p] = load_line(tile.words + tests[p].offset);
    zero &= bits[p].x;
  }
  // Never taken. Without it, NVIDIA's assembler saves registers by waiting for one load after the other.
  if (zero != 0) return;
#pragma unroll
  for (uint p = 0; p < WIDE_ROUND; ++p) {
    if (p >= planes) continue;
    const uint4 test = *(__global const uint4*)(tests + p);
    *candidates &= ~(rows->on_low & test.y & ~bits[p]) & ~(rows->on_high & ~test.z & bits[p]);
    rows->on_low &= ~(bits[p] ^ test.y);
    rows->on_high &= ~(bits[p] ^ test.z);
  }
}

INLINE uint narrow_to_range(Tile tile, __global const Step* step, __global const Test* tests, bool is_first,
                            uchar* streams, Verdicts* verdicts, Counts* counts) {
  line* candidates = verdicts->candidates;
  Comparison rows = {*candidates & step->has_low, *candidates & step->has_high};
  const uint planes = step->count;
  uint first = 0;
#pragma unroll 1
  for (; first + WIDE_ROUND <= min(planes, (uint)LEADING_PLANES) && is_undecided(rows); first += WIDE_ROUND) {
    compare_round(tile, tests + first, WIDE_ROUND, &rows, candidates);
  }
#pragma unroll 1
  for (; first < planes && is_undecided(rows); first += ROUND) {
    compare_round(tile, tests + first, ROUND, &rows, candidates);
  }
  *verdicts->sure &= ~((rows.on_low & step->open_low) | (rows.on_high & step->open_high));
  return min(first, planes);
}
#endif
