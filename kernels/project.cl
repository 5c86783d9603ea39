// Project: fetches the codes at given positions and runs a row program on each, which writes the row's
// output values. This is a positional left join between a list of rows and the table.

ACCESS(emit) { return machine->table[(ulong)lanes->row[lane] * machine->layout.outputs + detail] = (ulong)a; }

// `places` holds the layout's place in `control`, the positions' place and their number.
KERNEL project(uint4 shape, __global const uint* restrict planes, __global uint* control, uint4 places,
               __global const long* lookups, __global ulong* restrict outputs) {
  const Batch batch = batch_of(shape);
  Machine machine = machine_of(control, places.x, lookups);
  machine.table = outputs;
  __global const uint* offsets = control + machine.layout.offsets;
  FOR_EACH(block, (places.z + LANES - 1) / LANES) {
    Lanes lanes;
    const uint count = LANES == 1 ? 1 : min((uint)LANES, places.z - block * LANES);
    for (uint lane = 0; lane < count; ++lane) {
      const uint position = control[places.y + block * LANES + lane];
      __global const uint* words = word_address(planes, batch, position >> 5);
      for (uint b = 0; b < machine.layout.bundles; ++b) {
        lanes.bundles[b][lane] = fetch_bundle(words, offsets + 32 * b, position & 31);
      }
      lanes.row[lane] = block * LANES + lane;
      lanes.sure[lane] = lanes.live[lane] = 1;
    }
    run_program(&machine, &lanes, count);
  }
}
