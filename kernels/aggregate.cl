// Aggregate: takes the candidate rows out of their planes, or out of a packed copy, and runs a row program on
// each. The program applies the conditions that select cannot, and adds the row to its group.


// Runs the program, and clears the masks' bits of the rows that it dropped or doubted.
INLINE void run_lanes(Machine* machine, Lanes* lanes, uint count, uint flags, __global uint* sure_mask,
                      __global uint* candidate_mask) {
  run_program(machine, lanes, count);
  if (!(flags & REWRITE_MASKS)) return;
  for (uint lane = 0; lane < count; ++lane) {
    const uint word = lanes->row[lane] >> 5, bit = lanes->row[lane] & 31;
    const uint live = lanes->live[lane];
    candidate_mask[word] &= ~((live ^ 1) << bit);
    if (flags & HAS_SURE) sure_mask[word] &= ~(((live & lanes->sure[lane]) ^ 1) << bit);
  }
}

#ifdef CPU_FORM
#define DENSE_ROWS 448     // of a line's 512
#define SCATTERED_ROWS 48  // below these, a packed copy is read row by row

// Adds the candidates among 64 rows of a line to the `count` lanes in use. With `packed`, their bundles are
// only prefetched, for take_packed.
INLINE uint take_rows(Machine* machine, Lanes* lanes, uint count, LineParts (*turned)[32],
                      __global const uint* packed, const LineParts* rows, const LineParts* sure,
                      uint first_row, uint pair) {
  for (ulong left = rows->pairs[pair]; left != 0; left &= left - 1, ++count) {
    const uint bit = lowest_bit(left);
    for (uint b = 0; b < BUNDLES_OF(machine); ++b) {
      if (packed) {
        PREFETCH_NEAR(packed + packed_place(machine, first_row + 64 * pair + bit, b));
      } else {
        lanes->bundles[b][count] = turned[b][bit & 31].words[2 * pair + (bit >> 5)];
      }
    }
    lanes->row[count] = first_row + 64 * pair + bit;
    lanes->sure[count] = sure->pairs[pair] >> bit & 1;
  }
  return count;
}

INLINE void take_packed(Machine* machine, Lanes* lanes, uint first, uint end, __global const uint* packed) {
  for (uint b = 0; b < BUNDLES_OF(machine); ++b) {
    for (uint lane = first; lane < end; ++lane) {
      lanes->bundles[b][lane] = packed[packed_place(machine, lanes->row[lane], b)];
    }
  }
}

// Fills all lanes with a part of a line, in the order in which it was turned.
INLINE uint take_all(Machine* machine, Lanes* lanes, LineParts (*turned)[32], line rows, line sure,
                     uint first_row, uint part) {
  const line word_rows = first_row + 32 * (line)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  for (uint i = 0; i < LANES / LINE_WORDS; ++i) {
    const uint bit = part * (LANES / LINE_WORDS) + i;
    for (uint b = 0; b < BUNDLES_OF(machine); ++b) ((line*)lanes->bundles[b])[i] = turned[b][bit].whole;
    ((line*)lanes->row)[i] = word_rows + bit;
    ((line*)lanes->sure)[i] = sure >> bit & 1;
    ((line*)lanes->live)[i] = rows >> bit & 1;
  }
  return LANES;
}

INLINE void aggregate_rows(Machine* machine, Batch batch, __global const uint* planes,
                           __global const uint* offsets, __global const uint* packed, uint flags,
                           __global uint* sure_mask, __global uint* candidate_mask) {
  const ulong cells = (ulong)machine->layout.slots * SLOT_CELLS_OF(machine);
  machine->table += (cells + machine->layout.table_padding) * get_global_id(0);
  for (ulong cell = 0; cell < cells; ++cell) machine->table[cell] = 0;

  Lanes lanes __attribute__((aligned(sizeof(line))));
  LineParts turned[BUNDLES][32];
  uint count = 0;
  uint awaited = 0;  // the last lanes, whose bundles are still on their way from the packed copy
  FOR_EACH(index, line_count(batch)) {
    LineParts rows, sure;
    rows.whole = flags & HAS_CANDIDATES ? load_line(candidate_mask + (index << LINE_SHIFT))
                                        : rows_of_line(batch, index);
    sure.whole = flags & HAS_SURE ? load_line(sure_mask + (index << LINE_SHIFT)) : rows.whole;
    const bool last = index + 1 == index_end;
    if (!any_row(rows.whole) && !last) continue;
    const uint first_row = index << (LINE_SHIFT + 5), candidates = total_of(count_rows(rows.whole));
    __global const uint* scattered = candidates < SCATTERED_ROWS ? packed : 0;
    if (!scattered) {
      take_packed(machine, &lanes, count - awaited, count, packed);
      awaited = 0;
      __global const uint* words = word_address(planes, batch, index << LINE_SHIFT);
      for (uint b = 0; b < BUNDLES_OF(machine); ++b) {
        if (packed) {
          copy_bundle(packed + packed_place(machine, first_row, b), turned[b]);
        } else {
          turn_bundle(words, offsets + 32 * b, turned[b]);
        }
      }
    }
    // Picking rows out costs as much as a short program, so a nearly full line goes through as it is.
    const bool is_full = candidates >= DENSE_ROWS;
    const bool is_dense = is_full && count == 0;
    const uint parts = is_dense ? 32 * LINE_WORDS / LANES : LINE_WORDS / 2;
    for (uint part = 0; part < parts; ++part) {
      const uint before = count;
      count = is_dense ? take_all(machine, &lanes, turned, rows.whole, sure.whole, first_row, part)
                       : take_rows(machine, &lanes, count, turned, scattered, &rows, &sure, first_row, part);
      if (scattered) awaited += count - before;
      if (count > LANES - 64 || ((last || is_full) && part + 1 == parts)) {
        take_packed(machine, &lanes, count - awaited, count, packed);
        for (uint i = 0; !is_dense && i < LANES / LINE_WORDS; ++i) ((line*)lanes.live)[i] = 1;
        run_lanes(machine, &lanes, count, flags, sure_mask, candidate_mask);
        count = awaited = 0;
      }
    }
    if (machine->table_full) return;
  }
}
#else
#if defined(FUSED_PROGRAM) && BUNDLES <= 4
#define PLANES_IN_REGISTERS
#define HAS_PLANE(p) ((p) % 32 < FUSED_PLANES((p) / 32))
#endif

INLINE void aggregate_rows(Machine* machine, Batch batch, __global const uint* planes,
                           __global const uint* offsets, __global const uint* packed, uint flags,
                           __global uint* sure_mask, __global uint* candidate_mask) {
  FOR_EACH(index, batch.chunks << batch.chunk_shift) {
    uint left = flags & HAS_CANDIDATES ? candidate_mask[index] : rows_of_word(batch, index);
    if (left == 0) continue;
    const uint sure = flags & HAS_SURE ? sure_mask[index] : left;
    __global const uint* words = word_address(planes, batch, index);
#ifdef PLANES_IN_REGISTERS
    uint held[32 * BUNDLES];
#pragma unroll
    for (uint p = 0; p < 32 * FUSED_BUNDLES; p += 4) {
      if (packed) continue;
      const uint4 at = *(__global const uint4*)(offsets + p);
      held[p] = HAS_PLANE(p) ? words[at.x] : 0;
      held[p + 1] = HAS_PLANE(p + 1) ? words[at.y] : 0;
      held[p + 2] = HAS_PLANE(p + 2) ? words[at.z] : 0;
      held[p + 3] = HAS_PLANE(p + 3) ? words[at.w] : 0;
    }
#endif
    for (; left != 0; left &= left - 1) {
      const uint bit = 31 - clz(left & -left);
      Lanes lanes;
      lanes.row[0] = index << 5 | bit;
      if (packed) {
        for (uint b = 0; b < BUNDLES_OF(machine); ++b) {
          lanes.bundles[b][0] = packed[packed_place(machine, lanes.row[0], b)];
        }
      } else {
#ifdef PLANES_IN_REGISTERS
        const uint to_top = 0x80000000u >> bit;
#pragma unroll
        for (uint b = 0; b < FUSED_BUNDLES; ++b) {
          uint value = 0;
#pragma unroll
          for (int p = 31; p >= 0; --p) value = value << 1 | held[32 * b + p] * to_top >> 31;
          lanes.bundles[b][0] = value;
        }
#else
        for (uint b = 0; b < BUNDLES_OF(machine); ++b) {
          lanes.bundles[b][0] = fetch_bundle(words, offsets + 32 * b, bit);
        }
#endif
      }
      lanes.sure[0] = sure >> bit & 1;
      lanes.live[0] = 1;
      run_lanes(machine, &lanes, 1, flags, sure_mask, candidate_mask);
    }
    if (machine->table_full) return;
  }
}
#endif

// A small table lies in the control buffer, which saves two transfers. With WRITE_PACKED it only writes the
// packed copy, so that making one never waits for a build.
KERNEL aggregate(const Batch batch, __global const uint* restrict planes, __global uint* control,
                 const AggregateTask task, __global uint* sure_mask, __global uint* candidate_mask,
                 __global const long* lookups, __global ulong* restrict table, __local uint* local_table,
                 __global uint* restrict packed) {
  Machine machine = machine_of(control, task.layout, lookups);
  machine.table = table + task.first_cell;
  machine.local_table = local_table;
  machine.pass = task.pass;
#ifdef CPU_FORM
  SPARE_BARRIER();
#else
  clear_totals(local_table, 2 * machine.layout.slots * SLOT_CELLS_OF(&machine) * machine.layout.replicas);
#endif
  __global const uint* offsets = control + machine.layout.offsets;
  if (task.flags & WRITE_PACKED) {
    pack_bundles(&machine, batch, planes, offsets, packed);
  } else {
    aggregate_rows(&machine, batch, planes, offsets, task.flags & READ_PACKED ? packed : 0, task.flags,
                   sure_mask, candidate_mask);
  }
#ifndef CPU_FORM
  barrier(CLK_LOCAL_MEM_FENCE);
  publish_local_table(&machine, control + machine.layout.cell_kinds);
#endif
}
