/* Steps in building the JSON of reports. */
#include "report/json_tree.h"

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = array ? cJSON_CreateObject() : NULL;

    cJSON_AddItemToArray(array, object);
    return object;
}

void json_add_printable(cJSON *object, const char *key, const char *text)
{
    cJSON *added = cJSON_AddStringToObject(object, key, text);

    if (added)
        text_make_printable(added->valuestring, false);
}
