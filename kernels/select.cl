// Select: sorts rows into surely in, maybe and out.
//
// The condition is a list of steps, each of which narrows the candidates left by the steps before it.

#define LEARNED_STEPS 16  // steps beyond these share what they learn about their planes

// Adds to the counters of sure rows, candidate rows and lines read.
KERNEL select_rows(const Batch batch, __global const uint* restrict planes, __global uint* control,
                   const SelectTask task, __global const ulong2* restrict zones,
                   __global line* restrict sure_mask, __global line* restrict candidate_mask) {
  __local uint totals[3];
  clear_totals(totals, 3);
  __global const Step* steps = (__global const Step*)(control + task.steps);
#ifdef CPU_FORM
  const uint lines = 1u << (batch.chunk_shift - LINE_SHIFT);
  const bool is_one_count = task.step_count == 1 && !(task.flags & (WRITE_CANDIDATES | PRINT)) && lines == TILE &&
                            steps->kind == RANGE && steps->zone == NO_PLANE && steps->count > 0;
#else
  const uint lines = TILE;
  const bool is_one_count = false;
#endif
  Counts counts = {0, 0};
  uint reads = 0;
  uchar streams[LEARNED_STEPS];
  for (uint s = 0; s < LEARNED_STEPS; ++s) streams[s] = FIRST_STREAMS;

  FOR_EACH(index, line_count(batch) / lines) {
    const uint first_line = index * lines;
    __global const uint* words = word_address(planes, batch, first_line << LINE_SHIFT);
    const bool is_full = (first_line + lines) << LINE_SHIFT <= batch.rows >> 5;
    const Tile tile = {words, lines, batch.chunk_stride, is_one_count && is_full};
    const uint judged_lines = tile.only_counts ? 0 : lines;
    Verdicts verdicts;
    line* const sure = verdicts.sure;
    line* const candidates = verdicts.candidates;
    line outer_sure[MAX_DEPTH][TILE], outer_candidates[MAX_DEPTH][TILE];
    line any_sure[MAX_DEPTH][TILE], any_candidates[MAX_DEPTH][TILE];
    int depth = -1;
    for (uint i = 0; i < judged_lines; ++i) sure[i] = candidates[i] = rows_of_line(batch, first_line + i);

    for (uint s = 0; s < task.step_count; ++s) {
      __global const Step* step = steps + s;
      uint kind = step->kind;
      if (kind == RANGE && step->zone != NO_PLANE && (task.flags & USE_ZONES)) {
        const uint chunk = first_line >> (batch.chunk_shift - LINE_SHIFT);
        const ulong2 zone = zones[task.first_zone + chunk * task.zones_per_chunk + step->zone];
        if (zone.y < step->touch_low || zone.x > step->touch_high) {
          kind = NOTHING;
        } else if (zone.x >= step->inside_low && zone.y <= step->inside_high) {
          continue;
        }
      }
      if (kind == RANGE) {
        reads += narrow_to_range(tile, step, (__global const Test*)(control + step->first), s == 0,
                                 streams + s % LEARNED_STEPS, &verdicts, &counts);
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

    for (uint i = 0; i < judged_lines; ++i) {
      const line in = sure[i] & candidates[i];
      counts.sure += count_rows(in);
      if (task.flags & FOR_BOUNDS) counts.maybe += count_rows(candidates[i] ^ in);
      if (task.flags & WRITE_SURE) sure_mask[task.first_mask_line + first_line + i] = in;
      if (task.flags & WRITE_CANDIDATES) candidate_mask[task.first_mask_line + first_line + i] = candidates[i];
    }
#ifdef TRACE
    if (first_line == 0 && (task.flags & PRINT)) {
      trace_rows(words, control, steps, task.step_count, batch.rows, sure[0].s0, candidates[0].s0);
    }
#endif
  }
  add_total(totals, total_of(counts.sure));
  add_total(totals + 1, total_of(counts.sure + counts.maybe));
  add_total(totals + 2, reads);
  publish_totals(totals, 3, control + SURE_ROWS);
}
