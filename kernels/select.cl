// Select: sorts rows into surely in, maybe and out by comparing bit planes with the ends of ranges.
//
// The condition is a list of steps, each of which narrows the candidates left by the steps before it.
// A range reads its planes from the most significant on, and stops reading a line once all its rows are
// decided. So one kernel gives bounds (the list of planes is cut short) and exact answers.

#ifdef CPU_FORM
#define TILE 128  // lines decided together: a whole chunk, so that each plane is one sequential read
#define ROUND 4  // planes read between two looks at what is still undecided
#else
#define TILE 2  // as in launcher.cpp. More of either cost registers, and so work-items in flight.
#define ROUND 2
#endif
#define MAX_DEPTH 4  // of ORs within ORs
#define TRACED_ROWS 8

enum { RANGE, PLANE, NOTHING, EITHER, OR, END_EITHER };
enum { WRITE_CANDIDATES = 1, WRITE_SURE = 2, USE_ZONES = 4, PRINT = 8, FOR_BOUNDS = 16 };

typedef struct {
  uint kind;
  uint first;  // RANGE: its tests' place in `control`. PLANE: the plane's offset.
  uint count;  // RANGE: how many tests; the list is padded to whole rounds. PLANE: a mask to flip by.
  uint zone;   // the column's place in a chunk's zones, or NO_PLANE
  uint has_low, has_high;    // all ones where that end can exclude a row
  uint open_low, open_high;  // all ones where the planes that are not read still matter
  ulong touch_low, touch_high;    // a chunk wholly outside these has no match
  ulong inside_low, inside_high;  // a chunk wholly inside these has only matches
  long base;
  ulong unread_bits;
} Step;

// One plane of a range: its offset, and the ends' bits in that plane as masks.
typedef uint4 Test;

#ifdef CPU_FORM
// The branches go the same way for every line, and halve the work that masks would take.
INLINE void compare_plane(line bits, Test test, line* on_low, line* on_high, line* candidates) {
  if (test.y) {
    *candidates &= ~(*on_low & ~bits);
    *on_low &= bits;
    KEEP_BRANCH();
  } else {
    *on_low &= ~bits;
  }
  if (test.z) {
    *on_high &= bits;
  } else {
    *candidates &= ~(*on_high & bits);
    *on_high &= ~bits;
    KEEP_BRANCH();
  }
}

typedef struct {
  line on_low[TILE], on_high[TILE];
  uchar undecided[TILE];
  uint count;  // of undecided lines
} Refinement;

// Reads ROUND planes of each undecided line. A line that stays undecided has its next planes prefetched,
// and one that does not, its first planes in the next chunk: memory is never idle, and the few deep reads
// overlap instead of each waiting its turn.
INLINE void refine_round(__global const uint* words, uint chunk_stride, __global const Step* step,
                         __global const Test* tests, uint first, bool is_first, Refinement* state,
                         line* candidates) {
  __global const Test* next = first + ROUND < step->count ? tests + first + ROUND : 0;
  const uint has_low = step->has_low, has_high = step->has_high, count = state->count;
  Test now[ROUND];
  ulong ahead[2][ROUND];
#pragma unroll
  for (uint p = 0; p < ROUND; ++p) {
    now[p] = tests[first + p];
    ahead[0][p] = (ulong)chunk_stride + tests[p].x;
    ahead[1][p] = next ? next[p].x : ahead[0][p];
  }
  uint kept = 0;
  for (uint u = 0; u < count; ++u) {
    const uint i = state->undecided[u];
    __global const uint* at = words + (i << LINE_SHIFT);
    line rows = candidates[i];
    line low = is_first ? rows & has_low : state->on_low[i];
    line high = is_first ? rows & has_high : state->on_high[i];
#pragma unroll
    for (uint p = 0; p < ROUND; ++p) compare_plane(load_line(at + now[p].x), now[p], &low, &high, &rows);
    candidates[i] = rows;
    state->on_low[i] = low;
    state->on_high[i] = high;
    const uint keep = any_row(low | high);
    state->undecided[kept] = i;
    kept += keep;
#pragma unroll
    for (uint p = 0; p < ROUND; ++p) PREFETCH(at + ahead[keep][p]);
  }
  state->count = kept;
}

INLINE uint narrow_to_range(__global const uint* words, uint chunk_stride, __global const Step* step,
                            __global const Test* tests, uint lines, line* sure, line* candidates) {
  Refinement state;
  uint count = 0, reads = 0;
  for (uint i = 0; i < lines; ++i) {
    state.undecided[count] = i;
    count += any_row(candidates[i]);
  }
  state.count = count;
  for (uint first = 0; first < step->count && state.count > 0; first += ROUND) {
    reads += state.count * min((uint)ROUND, step->count - first);
    if (first == 0) {
      refine_round(words, chunk_stride, step, tests, first, true, &state, candidates);
    } else {
      refine_round(words, chunk_stride, step, tests, first, false, &state, candidates);
    }
  }
  const uint open_low = step->open_low, open_high = step->open_high;
  for (uint u = 0; u < state.count && (open_low | open_high); ++u) {
    const uint i = state.undecided[u];
    sure[i] &= ~((state.on_low[i] & open_low) | (state.on_high[i] & open_high));
  }
  return reads;
}
#else
INLINE void compare_plane(line bits, Test test, line* on_low, line* on_high, line* candidates) {
  *candidates &= ~(*on_low & test.y & ~bits) & ~(*on_high & ~test.z & bits);
  *on_low &= ~(bits ^ test.y);
  *on_high &= ~(bits ^ test.z);
}

// All of a round's loads are issued before the first is used. Comparing changes nothing in a decided line.
INLINE uint narrow_to_range(__global const uint* words, uint chunk_stride, __global const Step* step,
                            __global const Test* tests, uint lines, line* sure, line* candidates) {
  line low[TILE], high[TILE];
#pragma unroll
  for (uint i = 0; i < TILE; ++i) {
    low[i] = candidates[i] & step->has_low;
    high[i] = candidates[i] & step->has_high;
  }
  const uint planes = step->count;
  uint reads = 0;
  for (uint first = 0; first < planes; first += ROUND) {
    line bits[TILE][ROUND];
    uint undecided = 0;
#pragma unroll
    for (uint i = 0; i < TILE; ++i) {
      const bool is_open = any_row(low[i] | high[i]);
      undecided += is_open;
#pragma unroll
      for (uint p = 0; p < ROUND; ++p) {
        bits[i][p] = is_open ? load_line(words + tests[first + p].x + (i << LINE_SHIFT)) : (line)(0);
      }
    }
    if (undecided == 0) break;
    reads += undecided * min((uint)ROUND, planes - first);
#pragma unroll
    for (uint i = 0; i < TILE; ++i) {
#pragma unroll
      for (uint p = 0; p < ROUND; ++p) {
        compare_plane(bits[i][p], tests[first + p], low + i, high + i, candidates + i);
      }
    }
  }
#pragma unroll
  for (uint i = 0; i < TILE; ++i) sure[i] &= ~((low[i] & step->open_low) | (high[i] & step->open_high));
  return reads;
}
#endif

#ifdef TRACE
static void trace_rows(__global const uint* words, __global const uint* control, __global const Step* steps,
                       uint step_count, uint rows, uint sure, uint candidates) {
  for (uint row = 0; row < min(rows, (uint)TRACED_ROWS); ++row) {
    printf("row %u:", row);
    for (uint s = 0; s < step_count; ++s) {
      if (steps[s].kind != RANGE) continue;
      __global const Test* tests = (__global const Test*)(control + steps[s].first);
      const uint shown = min(steps[s].count, 64u);
      ulong code = 0;
      for (uint p = 0; p < shown; ++p) code = code << 1 | (words[tests[p].x] >> row & 1);
      printf(" code %lu (its leading %u of %u bits), base %ld;", code, shown,
             steps[s].count + (uint)steps[s].unread_bits, steps[s].base);
    }
    if ((sure & candidates) >> row & 1) {
      printf(" surely in\n");
    } else if (candidates >> row & 1) {
      printf(" maybe\n");
    } else {
      printf(" surely out\n");
    }
  }
}
#endif

// `places` holds the steps' place in `control`, their number, the counters' place and the flags. The
// counters are sure rows, candidate rows and lines read. `zone_places` holds the batch's first zone and
// the zones in a chunk.
KERNEL select_rows(uint4 shape, __global const uint* restrict planes, __global uint* control, uint4 places,
                   __global const ulong2* restrict zones, uint4 zone_places,
                   __global line* restrict sure_mask, __global line* restrict candidate_mask) {
  __local uint totals[3];
  clear_totals(totals, 3);
  const Batch batch = batch_of(shape);
  __global const Step* steps = (__global const Step*)(control + places.x);
#ifdef CPU_FORM
  const uint lines = 1u << (batch.chunk_shift - LINE_SHIFT);
#else
  const uint lines = TILE;
#endif
  tally sure_rows = 0, maybe_rows = 0;
  uint reads = 0;

  FOR_EACH(tile, line_count(batch) / lines) {
    const uint first_line = tile * lines;
    __global const uint* words = word_address(planes, batch, first_line << LINE_SHIFT);
    // A row is surely in when it is in both; `sure` alone means that nothing about it is open.
    line sure[TILE], candidates[TILE];
    line outer_sure[MAX_DEPTH][TILE], outer_candidates[MAX_DEPTH][TILE];
    line any_sure[MAX_DEPTH][TILE], any_candidates[MAX_DEPTH][TILE];
    int depth = -1;
    for (uint i = 0; i < lines; ++i) sure[i] = candidates[i] = rows_of_line(batch, first_line + i);

    for (uint s = 0; s < places.y; ++s) {
      __global const Step* step = steps + s;
      uint kind = step->kind;
      if (kind == RANGE && step->zone != NO_PLANE && (places.w & USE_ZONES)) {
        const uint chunk = first_line >> (batch.chunk_shift - LINE_SHIFT);
        const ulong2 zone = zones[zone_places.x + chunk * zone_places.y + step->zone];
        if (zone.y < step->touch_low || zone.x > step->touch_high) {
          kind = NOTHING;
        } else if (zone.x >= step->inside_low && zone.y <= step->inside_high) {
          continue;
        }
      }
      if (kind == RANGE) {
        reads += narrow_to_range(words, batch.chunk_stride, step,
                                 (__global const Test*)(control + step->first), lines, sure, candidates);
      } else if (kind == PLANE) {
        for (uint i = 0; i < lines; ++i) {
          candidates[i] &= load_line(words + step->first + (i << LINE_SHIFT)) ^ step->count;
        }
        reads += lines;
      } else if (kind == NOTHING) {
        for (uint i = 0; i < lines; ++i) candidates[i] = 0;
      } else if (kind == EITHER) {
        ++depth;
        for (uint i = 0; i < lines; ++i) {
          outer_sure[depth][i] = sure[i];
          outer_candidates[depth][i] = candidates[i];
          any_sure[depth][i] = any_candidates[depth][i] = 0;
          sure[i] = ~0u;
        }
      } else {
        for (uint i = 0; i < lines; ++i) {
          const line in = any_sure[depth][i] |= sure[i] & candidates[i];
          const line possibly_in = any_candidates[depth][i] |= candidates[i];
          sure[i] = kind == OR ? (line)(~0u) : outer_sure[depth][i] & in;
          candidates[i] = kind == OR ? outer_candidates[depth][i] & ~in : possibly_in;
        }
        if (kind == END_EITHER) --depth;
      }
    }

    for (uint i = 0; i < lines; ++i) {
      const line in = sure[i] & candidates[i];
      sure_rows += count_rows(in);
      if (places.w & FOR_BOUNDS) maybe_rows += count_rows(candidates[i] ^ in);
      if (places.w & WRITE_SURE) sure_mask[first_line + i] = in;
      if (places.w & WRITE_CANDIDATES) candidate_mask[first_line + i] = candidates[i];
    }
#ifdef TRACE
    if (tile == 0 && (places.w & PRINT)) {
      trace_rows(words, control, steps, places.y, batch.rows, sure[0].s0, candidates[0].s0);
    }
#endif
  }
  add_total(totals, total_of(sure_rows));
  add_total(totals + 1, total_of(sure_rows + maybe_rows));
  add_total(totals + 2, reads);
  publish_totals(totals, 3, control + places.z);
}
