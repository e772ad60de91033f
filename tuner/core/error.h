/* Errors: a code says what kind, and a message, set where the fault is found, says which. */
#ifndef CORE_ERROR_H
#define CORE_ERROR_H

#include "wgtune.h"

/* Roomy enough for the start of a compiler's log. */
enum { ERROR_MESSAGE_BYTES = 4096 };

typedef struct {
    char message[ERROR_MESSAGE_BYTES];
} error_text;

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Both accept a NULL `error`. */
void error_write(error_text *error, const char *format, ...) PRINTF_LIKE(2);
void error_prepend(error_text *error, const char *format, ...) PRINTF_LIKE(2);

/* Sets the message and yields `code`: `return error_set(error, WGTUNE_ERROR_INPUT, "...");`. */
#define error_set(error, code, ...) (error_write(error, __VA_ARGS__), (code))

/* Puts context before a callee's message and yields `code`: `error_wrap(error, code, "%s: ",
 * path)`. */
#define error_wrap(error, code, ...) (error_prepend(error, __VA_ARGS__), (code))

#define error_no_memory(error) error_set(error, WGTUNE_ERROR_MEMORY, "out of memory")

#endif
