/* Fuzzes expressions, whose variables sit at the edges of 64 bits. */
#include "profile/expression.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    static const char *const names[] = {"a", "b", "c", "d", "e"};
    static const int64_t values[] = {INT64_MIN, INT64_MAX, -1, 0, 63};
    char *text = input_text(data, size_bytes);
    error_text error;

    for (int allow_reals = 0; allow_reals < 2; allow_reals++) {
        expression *e = NULL;
        expression_value value;

        if (expression_compile(&e, text, "field", &(expression_scope){names, values, 5, 4},
                               allow_reals, &error) != 0 ||
            expression_evaluate(&value, e, values, &error) != 0)
            require(strstr(error.message, "field"));
        else
            require(allow_reals || !value.is_real);
        expression_free(e);
    }

    free(text);
    return 0;
}
