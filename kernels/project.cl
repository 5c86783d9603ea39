// Project: fetches the codes at given positions and runs a row program on each, which writes the row's
// output values. This is a positional left join between a list of rows and the table.

#define ROWS_FOR_A_TURN 8

ACCESS(emit) { return machine->table[(ulong)lanes->row[lane] * machine->layout.outputs + detail] = (ulong)a; }

KERNEL project(const Batch batch, __global const uint* restrict planes, __global uint* control,
               const ProjectTask task, __global const long* lookups, __global ulong* restrict outputs) {
  Machine machine = machine_of(control, task.layout, lookups);
  machine.table = outputs;
  __global const uint* offsets = control + machine.layout.offsets;
#ifdef CPU_FORM
  LineParts turned[BUNDLES][32];
  uint turned_line = ~0u;
  SPARE_BARRIER();
#endif
  FOR_EACH(block, (task.row_count + LANES - 1) / LANES) {
    Lanes lanes;
    const uint count = LANES == 1 ? 1 : min((uint)LANES, task.row_count - block * LANES);
    for (uint lane = 0; lane < count; ++lane) {
      const uint index = block * LANES + lane, position = control[task.positions + index];
      lanes.row[lane] = index;
      lanes.sure[lane] = lanes.live[lane] = 1;
#ifdef CPU_FORM
      // Turning a whole line costs as much as fetching a few of its rows.
      const uint own_line = position >> (LINE_SHIFT + 5), later = index + ROWS_FOR_A_TURN;
      if (own_line != turned_line && later < task.row_count &&
          control[task.positions + later] >> (LINE_SHIFT + 5) == own_line) {
        turned_line = own_line;
        for (uint b = 0; b < machine.layout.bundles; ++b) {
          turn_bundle(word_address(planes, batch, own_line << LINE_SHIFT), offsets + 32 * b, turned[b]);
        }
      }
      if (own_line == turned_line) {
        for (uint b = 0; b < machine.layout.bundles; ++b) {
          lanes.bundles[b][lane] = turned[b][position & 31].words[(position >> 5) % LINE_WORDS];
        }
        continue;
      }
#endif
      __global const uint* words = word_address(planes, batch, position >> 5);
      for (uint b = 0; b < machine.layout.bundles; ++b) {
        lanes.bundles[b][lane] = fetch_bundle(words, offsets + 32 * b, position & 31);
      }
    }
    run_program(&machine, &lanes, count);
  }
}
