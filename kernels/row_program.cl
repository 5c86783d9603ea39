// Runs a row program: the expressions of a query, as a list of instructions over 64-bit values.
//
// The fixed kernels interpret the list, one instruction over all lanes at a time. A fused kernel is the
// same file with FUSED_PROGRAM defined as that list written out, so both give the same answers.
//
// Build options: REGISTERS, BUNDLES and KEY_WORDS, the most that a program may use.

#ifdef CPU_FORM
#define LANES 128  // rows taken through the program together
#else
#define LANES 1
#endif


typedef struct {
  Layout layout;
  __global const Instruction* instructions;
  __global const long* constants;
  __global const long* lookups;
  __global uint* status;
  __global ulong* table;  // the groups' cells, or the projected rows
  __local uint* local_table;
  uint pass;
  bool table_full;
} Machine;

// A bundle is up to 32 planes, turned so that each row has its bits of them in one word.
typedef struct {
  uint bundles[BUNDLES][LANES];
  uint key[KEY_WORDS][LANES];
  uint row[LANES];
  uint live[LANES];
  uint sure[LANES];
} Lanes;

#ifdef FUSED_PROGRAM
#define BUNDLES_OF(machine) FUSED_BUNDLES
#define KEY_WORDS_OF(machine) FUSED_KEY_WORDS
#define SLOT_CELLS_OF(machine) FUSED_SLOT_CELLS
#else
#define BUNDLES_OF(machine) (machine)->layout.bundles
#define KEY_WORDS_OF(machine) (machine)->layout.key_words
#define SLOT_CELLS_OF(machine) (machine)->layout.slot_cells
#endif

// An operation that sees more than its operands.
#define ACCESS(name) \
  INLINE long op_##name(Machine* machine, Lanes* lanes, uint lane, long a, long b, long c, long d, uint detail)

// detail: the bundle, the shift and the width, a byte each.
ACCESS(field) {
  return lanes->bundles[detail >> 16][lane] >> (detail >> 8 & 0xff) & (~0u >> (32 - (detail & 0xff)));
}
ACCESS(constant) { return machine->constants[detail]; }
ACCESS(is_sure) { return lanes->sure[lane]; }
ACCESS(look_up) { return machine->lookups[a + b]; }

// How many of the `c` sorted values at `a` are at most `b`.
ACCESS(search) {
  long low = 0;
  for (long left = c; left > 0;) {
    const long step = left / 2;
    const bool after = machine->lookups[a + low + step] <= b;
    low += after ? step + 1 : 0;
    left = after ? left - step - 1 : step;
  }
  return low;
}

ACCESS(keep) { return lanes->live[lane] = a != 0; }
ACCESS(set_sure) { return lanes->sure[lane] = a != 0; }
ACCESS(fail) { return a != 0 ? atomic_max(machine->status + FAILURE, (uint)a) : 0; }

INLINE Machine machine_of(__global uint* control, uint layout, __global const long* lookups) {
  Machine machine = {*(__global const Layout*)(control + layout)};
  machine.instructions = (__global const Instruction*)(control + machine.layout.instructions);
  machine.constants = (__global const long*)(control + machine.layout.constants);
  machine.lookups = lookups;
  machine.status = control + machine.layout.status;
  return machine;
}

// Fetches one row's bit from each plane of a bundle; `words` is the row's word in the first plane.
INLINE uint fetch_bundle(__global const uint* words, __global const uint* offsets, uint bit) {
  uint value = 0;
#pragma unroll 8
  for (uint p = 0; p < 32; ++p) {
    if (offsets[p] != NO_PLANE) value |= (words[offsets[p]] >> bit & 1) << p;
  }
  return value;
}

// Each kernel that runs programs has effects of its own, and lists them in EFFECTS.
#define DECLARE(name) ACCESS(name);
EFFECTS(DECLARE)

#ifdef FUSED_PROGRAM
#ifdef CPU_FORM
// A double for each lane, to be added to the only group; see accumulate.cl.
typedef union {
  long4 four[LANES / 4];
  long one[LANES];
} Floats;
INLINE void add_floats(Machine* machine, Floats* floats, long first_exponent, long limbs, uint cell);
#endif

INLINE void run_program(Machine* machine, Lanes* lanes, uint count) {
  FUSED_BEFORE
  for (uint lane = 0; lane < count; ++lane) {
    if (!lanes->live[lane]) continue;
    long live = -1;  // a mask, for a program that drops rows without leaving the loop
    FUSED_PROGRAM
  }
  FUSED_AFTER
}
#else
#define OPERAND(index) values[instruction.operands[index]][lane]
#define RUN_ARITHMETIC(name)                                                    \
  case CODE_##name:                                                             \
    for (uint lane = 0; lane < count; ++lane) {                                 \
      result[lane] = op_##name(OPERAND(0), OPERAND(1), OPERAND(2), OPERAND(3)); \
    }                                                                           \
    break;
#define RUN_WHERE(name, condition)                                                                        \
  case CODE_##name:                                                                                       \
    for (uint lane = 0; lane < count; ++lane) {                                                           \
      result[lane] = condition ? op_##name(machine, lanes, lane, OPERAND(0), OPERAND(1), OPERAND(2),      \
                                           OPERAND(3), instruction.detail)                                \
                               : 0;                                                                       \
    }                                                                                                     \
    break;
#define RUN_READ(name) RUN_WHERE(name, true)
#define RUN_EFFECT(name) RUN_WHERE(name, lanes->live[lane])

INLINE void run_program(Machine* machine, Lanes* lanes, uint count) {
  long values[REGISTERS][LANES];
  for (uint lane = 0; lane < count; ++lane) values[0][lane] = 0;  // stands for an operand that is not used
  for (uint at = 0; at < machine->layout.instruction_count; ++at) {
    const Instruction instruction = machine->instructions[at];
    long* result = values[instruction.result];
    switch (instruction.operation) {
      ARITHMETIC_OPERATIONS(RUN_ARITHMETIC)
      READS(RUN_READ)
      EFFECTS(RUN_EFFECT)
    }
    if (LANES == 1 && !lanes->live[0]) return;
  }
}
#endif
