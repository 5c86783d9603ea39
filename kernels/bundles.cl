// Bundles: turns planes into a word for each row, and writes those words to a packed copy.
//
// A packed copy is made of blocks of 16 mask words. A block holds bundle after bundle, a bundle the rows
// of bit 0, then those of bit 1 and so on. So a row costs one access and full words are read in order.

#define BLOCK_WORDS 16

INLINE ulong packed_place(Machine* machine, uint row, uint bundle) {
  const uint word = row >> 5;
  return ((ulong)(word / BLOCK_WORDS) * BUNDLES_OF(machine) + bundle) * (32 * BLOCK_WORDS) +
         (row & 31) * BLOCK_WORDS + word % BLOCK_WORDS;
}

#ifdef CPU_FORM
#define PREFETCH_LINES 2

INLINE void swap_bits(line* first, line* second, uint distance, uint mask) {
  const line moved = (*first >> distance ^ *second) & mask;
  *second ^= moved;
  *first ^= moved << distance;
}

// Transposes sixteen 32-by-32 bit matrices at once: word w of turned[r] becomes row 32 w + r's bundle.
INLINE void turn_bundle(__global const uint* words, __global const uint* offsets, LineParts* turned) {
  for (uint i = 0; i < 8; ++i) {
    line part[4];
#pragma unroll
    for (uint k = 0; k < 4; ++k) {
      const uint offset = offsets[i + 8 * k];
      part[k] = 0;
      if (offset == NO_PLANE) continue;
      part[k] = load_line(words + offset);
      PREFETCH_NEAR(words + offset + PREFETCH_LINES * LINE_WORDS);
    }
    swap_bits(part, part + 2, 16, 0x0000ffff);
    swap_bits(part + 1, part + 3, 16, 0x0000ffff);
    swap_bits(part, part + 1, 8, 0x00ff00ff);
    swap_bits(part + 2, part + 3, 8, 0x00ff00ff);
#pragma unroll
    for (uint k = 0; k < 4; ++k) turned[i + 8 * k].whole = part[k];
  }
  for (uint i = 0; i < 32; i += 8) {
    line* part = &turned[i].whole;
#pragma unroll
    for (uint k = 0; k < 4; ++k) swap_bits(part + k, part + k + 4, 4, 0x0f0f0f0f);
#pragma unroll
    for (uint k = 0; k < 4; ++k) swap_bits(part + k + (k & 2), part + k + (k & 2) + 2, 2, 0x33333333);
#pragma unroll
    for (uint k = 0; k < 4; ++k) swap_bits(part + 2 * k, part + 2 * k + 1, 1, 0x55555555);
  }
}

INLINE void copy_bundle(__global const uint* block, LineParts* turned) {
#pragma unroll 4
  for (uint bit = 0; bit < 32; ++bit) turned[bit].whole = load_line(block + bit * BLOCK_WORDS);
}

INLINE void pack_bundles(Machine* machine, Batch batch, __global const uint* planes,
                         __global const uint* offsets, __global uint* packed) {
  FOR_EACH(index, line_count(batch)) {
    for (uint b = 0; b < BUNDLES_OF(machine); ++b) {
      LineParts turned[32];
      turn_bundle(word_address(planes, batch, index << LINE_SHIFT), offsets + 32 * b, turned);
      __global line* block = (__global line*)(packed + packed_place(machine, index << (LINE_SHIFT + 5), b));
      for (uint bit = 0; bit < 32; ++bit) block[bit] = turned[bit].whole;
    }
  }
}
#else
INLINE void pack_bundles(Machine* machine, Batch batch, __global const uint* planes,
                         __global const uint* offsets, __global uint* packed) {
  FOR_EACH(index, batch.chunks << batch.chunk_shift) {
    __global const uint* words = word_address(planes, batch, index);
#pragma unroll 1
    for (uint i = 0; i < 32 * BUNDLES_OF(machine); ++i) {
      const uint b = i / 32, bit = i % 32;
      packed[packed_place(machine, index << 5 | bit, b)] = fetch_bundle(words, offsets + 32 * b, bit);
    }
  }
}
#endif
