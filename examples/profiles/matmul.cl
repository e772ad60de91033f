/* C = A B for row-major matrices: A is rows x inner, B is inner x columns. */

#ifdef TILE

/* A group of TILE x TILE work-items walks along A and B, one pair of tiles at a time. Work-items
 * past the matrix load zeros and keep up with the barriers, so the range may be padded. */
kernel void matmul(global const float *a, global const float *b, global float *c, int columns,
                   int rows, int inner)
{
    local float a_tile[TILE][TILE];
    local float b_tile[TILE][TILE];

    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    float sum = 0;

    for (int start = 0; start < inner; start += TILE) {
        a_tile[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
        b_tile[y][x] = column < columns && start + y < inner ? b[(start + y) * columns + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (row < rows && column < columns)
        c[row * columns + column] = sum;
}

#endif

kernel void matmul_plain(global const float *a, global const float *b, global float *c, int columns,
                         int rows, int inner)
{
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    float sum = 0;

    if (row >= rows || column >= columns)
        return;

    for (int k = 0; k < inner; k++)
        sum += a[row * inner + k] * b[k * columns + column];
    c[row * columns + column] = sum;
}
