// y = a * x + y, one element to a work-item.
// Sweep shows what the work-group size costs.
// clscope: --global 65536 --arg a=2 --arg y=random:65536

kernel void saxpy(float a, global const float* x,
                  global float* y, uint n) {
  const size_t i = get_global_id(0);
  if (i < n) y[i] = a * x[i] + y[i];
}
