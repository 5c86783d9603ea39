// Tally: population counts of planes under a mask. Sums, histograms and quantiles all reduce to them,
// without a single row being taken out of its planes.
//
// Counters come in pairs: one for all candidates, and one for the maybes among them.

#define PLANES_AT_ONCE 8
#define LINES_AHEAD 8  // that are prefetched

enum { CANDIDATES, MAYBES };

// Each buffer holds the masks of several filters, one after the other. A row must pass the chosen ones.
typedef struct {
  uint filters;  // a bit for each
  bool has_sure;
  __global const line *sure, *candidates;
} Masks;

INLINE Masks masks_of(TallyTask task, __global const line* sure, __global const line* candidates) {
  const Masks masks = {task.filters, task.has_sure != 0, sure, candidates};
  return masks;
}

INLINE line in_all(__global const line* mask, uint filters, Batch batch, uint index) {
  line rows = ~0u;
  for (; filters != 0; filters >>= 1, mask += line_count(batch)) {
    if (filters & 1) rows &= mask[index];
  }
  return rows;
}

INLINE line candidates_of(Batch batch, uint index, Masks masks) {
  if (masks.filters == 0) return rows_of_line(batch, index);
  return in_all(masks.candidates, masks.filters, batch, index);
}

INLINE line maybes_of(Batch batch, uint index, Masks masks, line candidates) {
  return masks.has_sure ? candidates & ~in_all(masks.sure, masks.filters, batch, index) : (line)(0);
}

// Counts each plane of the list, which is padded to a multiple of PLANES_AT_ONCE.
KERNEL tally_planes(const Batch batch, __global const uint* restrict planes, __global uint* control,
                    const TallyTask task, __global const line* sure_mask,
                    __global const line* candidate_mask) {
  __local uint totals[2 * MAX_PLANES];
  clear_totals(totals, 2 * MAX_PLANES);
  const Masks masks = masks_of(task, sure_mask, candidate_mask);
  for (uint first = 0; first < task.length; first += PLANES_AT_ONCE) {
    uint offsets[PLANES_AT_ONCE];
    tally counts[PLANES_AT_ONCE], maybe_counts[PLANES_AT_ONCE];
#pragma unroll
    for (uint p = 0; p < PLANES_AT_ONCE; ++p) {
      offsets[p] = control[task.offsets + first + p];
      counts[p] = maybe_counts[p] = 0;
    }
    FOR_EACH(index, line_count(batch)) {
      const line rows = candidates_of(batch, index, masks);
      if (!any_row(rows)) continue;
      __global const uint* words = word_address(planes, batch, index << LINE_SHIFT);
#pragma unroll
      for (uint p = 0; p < PLANES_AT_ONCE; ++p) {
        PREFETCH(words + offsets[p] + LINES_AHEAD * LINE_WORDS);
        counts[p] += count_rows(rows & load_line(words + offsets[p]));
      }
      const line maybes = maybes_of(batch, index, masks, rows);
      if (!any_row(maybes)) continue;
#pragma unroll
      for (uint p = 0; p < PLANES_AT_ONCE; ++p) {
        maybe_counts[p] += count_rows(maybes & load_line(words + offsets[p]));
      }
    }
#pragma unroll
    for (uint p = 0; p < PLANES_AT_ONCE; ++p) {
      add_total(totals + 2 * (first + p) + CANDIDATES, total_of(counts[p]));
      add_total(totals + 2 * (first + p) + MAYBES, total_of(maybe_counts[p]));
    }
  }
  publish_totals(totals, 2 * task.length, control + task.counters);
}

// Counts the candidates of each chunk, in one counter each, so that a result can be read from any row on.
KERNEL tally_chunks(const Batch batch, __global const uint* restrict planes, __global uint* control,
                    const TallyTask task, __global const line* sure_mask,
                    __global const line* candidate_mask) {
  const Masks masks = masks_of(task, sure_mask, candidate_mask);
  const uint lines = 1u << (batch.chunk_shift - LINE_SHIFT);
  FOR_EACH(chunk, batch.chunks) {
    tally count = 0;
    for (uint i = 0; i < lines; ++i) {
      count += count_rows(candidates_of(batch, chunk * lines + i, masks));
    }
    control[task.counters + chunk] = total_of(count);
  }
}

// Lists the candidates in no order, if they are at most `task.length`. Their number is the first
// counter, and the list follows it.
KERNEL tally_rows(const Batch batch, __global const uint* restrict planes, __global uint* control,
                  const TallyTask task, __global const line* sure_mask, __global const line* candidate_mask) {
  const Masks masks = masks_of(task, sure_mask, candidate_mask);
  FOR_EACH(index, line_count(batch)) {
    const LineParts rows = {candidates_of(batch, index, masks)};
    if (!any_row(rows.whole)) continue;
    const uint count = total_of(count_rows(rows.whole));
    uint place = atomic_add(control + task.counters, count);
    if (place + count > task.length) return;
    for (uint w = 0; w < LINE_WORDS; ++w) {
      for (uint left = rows.words[w]; left != 0; left &= left - 1) {
        control[task.counters + ++place] = ((index << LINE_SHIFT) + w) * 32 + lowest_bit(left);
      }
    }
  }
}
