// Enlarges an image; see it as a heat map. The sampler decides
// what lies between its pixels: try nearest,normalized.
// clscope: --global 96,64 --arg source=random:12x8
// clscope: --arg sampler=linear,clamp_to_edge,normalized

kernel void enlarge(read_only image2d_t source, sampler_t sampler,
                    write_only image2d_t result) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  const float2 size = convert_float2(get_image_dim(result));
  const float2 place = (convert_float2(pixel) + 0.5f) / size;
  write_imagef(result, pixel, read_imagef(source, sampler, place));
}
