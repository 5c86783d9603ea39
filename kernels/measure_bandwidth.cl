// Reads a buffer as fast as the device can, to measure its memory's bandwidth.
//
// WORD  the vector that one load fetches
//
// Each work-group reads one tile of `steps` x 8 x its size words. Groups past the last tile start again at
// the first, so that one launch can read a small buffer many times. A step's eight loads lie `gap` words
// apart, and the next step starts `advance` words on: the tile is read as one stream or as eight.
__kernel void read_tiles(__global const WORD* words, uint tile_mask, uint steps, uint gap, uint advance,
                         __global WORD* never_written) {
  const size_t tile = get_group_id(0) & tile_mask;
  __global const WORD* at = words + tile * steps * 8 * get_local_size(0) + get_local_id(0);
  const size_t apart = gap;
  WORD bits = 0;
  for (uint step = 0; step < steps; ++step, at += advance) {
    bits |= (at[0] | at[apart]) | (at[2 * apart] | at[3 * apart]) | (at[4 * apart] | at[5 * apart]) |
            (at[6 * apart] | at[7 * apart]);
  }
  // The buffer has no such word, but the compiler cannot know, and so keeps every load.
  if (all(bits == (WORD)(0xFFFFFFFFu))) *never_written = bits;
}
