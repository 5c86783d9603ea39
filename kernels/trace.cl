// Trace: prints select's verdict on a table's first rows. It is a file of its own because the host must
// collect output after any kernel whose source could print.

#define TRACED_ROWS 8

static void trace_rows(__global const uint* words, __global const uint* control, __global const Step* steps,
                       uint step_count, uint rows, uint sure, uint candidates) {
  for (uint row = 0; row < min(rows, (uint)TRACED_ROWS); ++row) {
    printf("row %u:", row);
    for (uint s = 0; s < step_count; ++s) {
      if (steps[s].kind != RANGE) continue;
      __global const Test* tests = (__global const Test*)(control + steps[s].first);
      const uint shown = min(steps[s].count, 64u);
      ulong code = 0;
      for (uint p = 0; p < shown; ++p) code = code << 1 | (words[tests[p].offset] >> row & 1);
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
