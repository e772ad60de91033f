/* The naive Hough transform for circles: each pixel of value 255 votes for every point that could
 * be the centre of a circle through it. All radii share one accumulator, of the image's size.
 *
 * `directions` holds the cosine and sine of each angle in fixed point. Devices differ in the last
 * bits of sin and cos, but not in integer arithmetic, so every device casts the same votes. */

#define EDGE 255
#define FRACTION_BITS 14

#if defined(__IMAGE_SUPPORT__) && !defined(WGTUNE_NO_IMAGES)
#define PIXELS read_only image2d_t
#define PIXEL(x, y) read_imageui(image, nearest, (int2)(x, y)).x
constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#else
#define PIXELS global const uchar *
#define PIXEL(x, y) image[(size_t)(y)*width + (x)]
#endif

kernel void hough(PIXELS image, global int *votes, global const int2 *directions, int width,
                  int height, int min_radius, int max_radius, int angles)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height || PIXEL(x, y) != EDGE)
        return;

    for (int radius = min_radius; radius <= max_radius; radius++) {
        for (int angle = 0; angle < angles; angle++) {
            const int2 reach = radius * directions[angle] + (1 << (FRACTION_BITS - 1));
            const int2 centre = (int2)(x, y) - (reach >> FRACTION_BITS);

            if (centre.x >= 0 && centre.x < width && centre.y >= 0 && centre.y < height)
                atomic_inc(&votes[(size_t)centre.y * width + centre.x]);
        }
    }
}
