// c = a * b for n x n matrices. A work-group of LX x LY work-items makes one tile of c, each work-item
// WX x WY of its cells, from slices of a and b that are DEPTH deep and lie in local memory.
#define WIDTH (LX * WX)
#define HEIGHT (LY * WY)

__attribute__((reqd_work_group_size(LX, LY, 1)))
kernel void product(global const float* a, global const float* b, global float* c, int n) {
  local float a_slice[HEIGHT][DEPTH];
  local float b_slice[DEPTH][WIDTH];
  const int x = get_local_id(0), y = get_local_id(1);
  const int left = get_group_id(0) * WIDTH, top = get_group_id(1) * HEIGHT;

  float sums[WY][WX];
  for (int row = 0; row < WY; ++row)
    for (int column = 0; column < WX; ++column) sums[row][column] = 0;

  for (int first = 0; first < n; first += DEPTH) {
    for (int i = y * LX + x; i < HEIGHT * DEPTH; i += LX * LY)
      a_slice[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * n + first + i % DEPTH];
    for (int i = y * LX + x; i < DEPTH * WIDTH; i += LX * LY)
      b_slice[i / WIDTH][i % WIDTH] = b[(first + i / WIDTH) * n + left + i % WIDTH];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < DEPTH; ++k)
      for (int row = 0; row < WY; ++row)
        for (int column = 0; column < WX; ++column)
          sums[row][column] += a_slice[y + row * LY][k] * b_slice[k][x + column * LX];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int row = 0; row < WY; ++row)
    for (int column = 0; column < WX; ++column)
      c[(top + y + row * LY) * n + left + x + column * LX] = sums[row][column];
}
