// Each work-item prints who it is and writes its square.
// The order of the lines is up to the device.
// clscope: --global 8 --local 4

kernel void hello(global int* out) {
  const int item = get_global_id(0);
  const int group = get_group_id(0);
  printf("Hello from work-item %d in group %d\n", item, group);
  out[item] = item * item;
}
