/* Reads the fields of a profile's JSON; private to this folder.
 *
 * A reader remembers its first failure, after which every call does nothing and yields NULL, 0 or
 * false. So does a call with a NULL item, which is how optional keys are read. What is returned
 * belongs to the profile. */
#ifndef PROFILE_READER_H
#define PROFILE_READER_H

#include "profile/recipe.h"

#include <cjson/cJSON.h>

typedef struct {
    profile *profile;
    const char *const *settings;
    size_t setting_count;
    uint64_t variables_used; /* by the expressions read since it was last cleared */
    int result;
    error_text *error;
} reader;

#define reader_fail(r, ...)                                                                        \
    ((r)->result ? (void)0                                                                         \
                 : (void)((r)->result = error_set((r)->error, WGTUNE_ERROR_INPUT, __VA_ARGS__)))

/* Hands a new block to the profile; NULL is taken for lack of memory. */
void *reader_keep(reader *r, void *block);
void *reader_allocate(reader *r, size_t count, size_t item_bytes);

/* Delete the result. */
cJSON *read_document(reader *r, const char *text, size_t size_bytes);

const cJSON *optional_key(reader *r, const cJSON *object, const char *key);
const cJSON *required_key(reader *r, const cJSON *object, const char *key);

/* Checks that `object` is one, and has only these keys, each once. */
bool check_keys(reader *r, const cJSON *object, const char *const *keys, size_t count);

/* The number of items in a list, or in an object whose keys are distinct C identifiers. */
size_t check_list(reader *r, const cJSON *list, size_t min_count, size_t max_count);
size_t check_map(reader *r, const cJSON *map, size_t max_count);

/* The position of `word` among `words`; else -1, and a failure with a suggestion. */
int find_word(reader *r, const char *what, const char *word, const char *const *words,
              size_t count);

bool is_identifier(const char *text);

char *read_string(reader *r, const cJSON *item);
char *read_name(reader *r, const cJSON *item); /* short, printable and not empty */
bool read_bool(reader *r, const cJSON *item);

/* In these, `field` is the item itself, or the list that holds it. */
shape read_shape(reader *r, const cJSON *item, const cJSON *field, bool allow_auto);
int64_t read_integer(reader *r, const cJSON *item, const cJSON *field);
expression *read_expression(reader *r, const cJSON *item, const cJSON *field, bool allow_reals);

/* A list of expressions; where one is enough, it may also stand alone. */
expression_list read_expressions(reader *r, const cJSON *list, size_t min_count, size_t max_count,
                                 bool allow_reals);

/* The parts of a profile, each in the file of its name. */
void read_scope(reader *r, const cJSON *root);
void read_program(reader *r, const cJSON *root);
void read_reference(reader *r, const cJSON *reference);
void read_args(reader *r, const cJSON *args);
void read_contents(reader *r, profile_arg *arg, const cJSON *object);

#endif
