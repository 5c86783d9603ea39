// What the host and the query kernels must agree on. Both compile this file, so it keeps to what C++ and OpenCL C
// share.

#define NO_PLANE 0xffffffffu
#define TALLIES_SURE 0x80000000u  // beside a tally's filters

enum {
  PAIRED = 32,  // beside a batch's chunk_shift; see planes.cl
  PAIRED_WORDS = 8,
  MAX_DEPTH = 4,     // of ORs within ORs
  MAX_PLANES = 256,  // in one tally
  BIN_BITS = 6,
};

// The first words of the control block.
enum { FAILURE, TABLE_FULL, SURE_ROWS, CANDIDATE_ROWS, LINES_READ, FIRST_TALLY };

// The flags of select, then those of aggregate.
enum { WRITE_CANDIDATES = 1, WRITE_SURE = 2, USE_ZONES = 4, PRINT = 8, FOR_BOUNDS = 16 };
enum { HAS_CANDIDATES = 1, HAS_SURE = 2, REWRITE_MASKS = 4, READ_PACKED = 8, WRITE_PACKED = 16 };

// The steps of a select.
enum { RANGE, PLANE, NOTHING, EITHER, OR, END_EITHER };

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
typedef struct __attribute__((aligned(16))) {
  uint offset, low, high, zero;
} Test;

// The host's description of a program; places are in words from the start of `control`.
typedef struct {
  uint instructions, instruction_count, constants, status;
  uint offsets;  // 32 planes for each bundle
  uint bundles;
  uint key_words, slot_cells, slots;
  uint cell_kinds;  // for each cell, whether it holds a maximum rather than a sum
  uint replicas;    // of the table in local memory; 0 if it does not fit there
  uint outputs;
  uint table_padding;  // cells between one core's table and the next
} Layout;

typedef struct {
  ushort operation, result;
  ushort operands[4];
  uint detail;
} Instruction;
