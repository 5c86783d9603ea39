// A separable blur: the rows first, then the columns. Give the
// first step a picture of your own, as source=@photo.png.

#ifndef RADIUS
#define RADIUS 3
#endif

constant sampler_t edges = CLK_NORMALIZED_COORDS_FALSE |
    CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Each pixel weighs less the further away it is.
float4 blurred(read_only image2d_t image, int2 at, int2 along) {
  float4 sum = 0;
  for (int i = -RADIUS; i <= RADIUS; ++i) {
    const float weight = RADIUS + 1 - abs(i);
    sum += weight * read_imagef(image, edges, at + i * along);
  }
  return sum / ((RADIUS + 1) * (RADIUS + 1));
}

kernel void blur_rows(read_only image2d_t source,
                      write_only image2d_t result) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(result, at, blurred(source, at, (int2)(1, 0)));
}

kernel void blur_columns(read_only image2d_t source,
                         write_only image2d_t result) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(result, at, blurred(source, at, (int2)(0, 1)));
}
