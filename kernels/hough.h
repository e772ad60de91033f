/* Where the generator "circles" draws its circles. */
#ifndef KERNELS_HOUGH_H
#define KERNELS_HOUGH_H

#include "core/shape.h"

typedef struct {
    size_t x;
    size_t y;
    int radius;
} hough_circle;

size_t hough_circle_count(shape size);
hough_circle hough_circle_at(shape size, size_t index, int min_radius, int max_radius);

#endif
