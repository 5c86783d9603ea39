// What the host and the query kernels must agree on. Both compile this file, so it keeps to what C++ and OpenCL C
// share.

#define NO_PLANE 0xffffffffu

enum {
  PAIRED_WORDS = 8,  // see planes.cl
  MAX_DEPTH = 4,     // of ORs within ORs
  MAX_PLANES = 256,  // in one tally
  BIN_BITS = 6,
};

// The first words of the control block.
enum { FAILURE, TABLE_FULL, SURE_ROWS, CANDIDATE_ROWS, LINES_READ, FIRST_TALLY };

// A run of chunks in one buffer; see planes.cl.
typedef struct {
  uint rows;
  uint chunks;
  uint chunk_shift;
  uint chunk_stride;  // words from one chunk to the next
  uint pairing;       // the bits of a word's index that count twice
} Batch;

// What each kernel is to do with its batch. A place counts words from the start of the control block.
enum { WRITE_CANDIDATES = 1, WRITE_SURE = 2, USE_ZONES = 4, PRINT = 8, FOR_BOUNDS = 16 };
typedef struct {
  uint steps, step_count;  // their place and number
  uint flags;
  uint first_zone, zones_per_chunk;
  uint first_mask_line;  // in both masks' buffers
} SelectTask;

enum { HAS_CANDIDATES = 1, HAS_SURE = 2, REWRITE_MASKS = 4, READ_PACKED = 8, WRITE_PACKED = 16 };
typedef struct {
  uint layout;  // its place
  uint pass;    // see raise_to in accumulate.cl
  uint flags;
  uint first_cell;  // in the table's buffer
} AggregateTask;

typedef struct {
  uint layout;                // its place
  uint positions, row_count;  // the place and the length of the list of rows
} ProjectTask;

typedef struct {
  uint offsets;   // the place of a list of planes' offsets
  uint length;    // of that list, or the most rows to list
  uint counters;  // their place
  uint filters;   // a bit for each mask that a row must pass
  uint has_sure;  // those masks have one of sure rows beside them
} TallyTask;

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
