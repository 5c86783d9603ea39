// c = a * b for n x n matrices, a tile of each at a time.
// Try -DTILE=16 in the build options. TILE must divide n.
// clscope: --global 64,64
// clscope: --arg a=random:64x64 --arg b=random:64x64

#ifndef TILE
#define TILE 4
#endif

typedef float real;

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void multiply(global const real* a, global const real* b,
                     global real* c, int n) {
  local real a_tile[TILE][TILE];
  local real b_tile[TILE][TILE];
  const int column = get_global_id(0), row = get_global_id(1);
  const int x = get_local_id(0), y = get_local_id(1);

  real sum = 0;
  for (int first = 0; first < n; first += TILE) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k)
      sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}
