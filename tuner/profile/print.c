/* Lays out a profile for people to edit. cJSON's own layout spreads an argument over many lines. */
#include "profile/print.h"

#include <stdbool.h>
#include <stdlib.h>

static void print_value(FILE *out, const cJSON *value, int indent)
{
    bool is_object = cJSON_IsObject(value);

    if (!is_object && !cJSON_IsArray(value)) {
        char *text = cJSON_PrintUnformatted(value);

        fputs(text ? text : "null", out);
        free(text);
        return;
    }

    bool spread = indent == 0 || (indent == 2 && !is_object && cJSON_IsObject(value->child));
    fputc(is_object ? '{' : '[', out);

    for (const cJSON *item = value->child; item; item = item->next) {
        if (spread)
            fprintf(out, "\n%*s", indent + 2, "");
        if (is_object) {
            print_value(out, &(cJSON){.type = cJSON_String, .valuestring = item->string}, indent);
            fputs(": ", out);
        }

        print_value(out, item, indent + 2);
        if (item->next)
            fputs(spread ? "," : ", ", out);
    }

    if (spread)
        fprintf(out, "\n%*s", indent, "");
    fputc(is_object ? '}' : ']', out);
}

void profile_print(FILE *out, const cJSON *root)
{
    print_value(out, root, 0);
    fputc('\n', out);
}
