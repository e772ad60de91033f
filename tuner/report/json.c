/* The JSON spellings that every command shares. */
#include "report/json.h"

cJSON *json_shape(shape s)
{
    if (shape_is_auto(s))
        return cJSON_CreateNull();

    double sides[SHAPE_MAX_DIMS];
    for (unsigned d = 0; d < s.dims; d++)
        sides[d] = (double)s.side[d];
    return cJSON_CreateDoubleArray(sides, (int)s.dims);
}

cJSON *json_pair(double low, double high)
{
    return cJSON_CreateDoubleArray((double[]){low, high}, 2);
}

int json_print(FILE *out, cJSON *value, error_text *error)
{
    char *text = cJSON_PrintUnformatted(value);

    cJSON_Delete(value);
    if (!text)
        return error_no_memory(error);

    fprintf(out, "%s\n", text);
    cJSON_free(text);
    return 0;
}
