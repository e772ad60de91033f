/* Parses expressions by precedence climbing into a tree, which arithmetic.c evaluates. The
 * libraries that distributions package compute in doubles, or wrap around silently. */
#include "profile/arithmetic.h"

#include "core/array.h"
#include "core/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *spelling;
    operation op;
    int precedence;
} operator_row;

/* An operator comes before those that it starts with. */
static const operator_row binary_operators[] = {
    {"||", OP_OR, 1},       {"&&", OP_AND, 2},        {"|", OP_BIT_OR, 3},
    {"^", OP_BIT_XOR, 4},   {"&", OP_BIT_AND, 5},     {"==", OP_EQUAL, 6},
    {"!=", OP_UNEQUAL, 6},  {"<<", OP_SHIFT_LEFT, 8}, {">>", OP_SHIFT_RIGHT, 8},
    {"<=", OP_AT_MOST, 7},  {">=", OP_AT_LEAST, 7},   {"<", OP_LESS, 7},
    {">", OP_GREATER, 7},   {"+", OP_ADD, 9},         {"-", OP_SUBTRACT, 9},
    {"*", OP_MULTIPLY, 10}, {"/", OP_DIVIDE, 10},     {"%", OP_REMAINDER, 10},
};

/* Each is a binary operation with a constant on the left: -x is -1 * x, even for a zero's sign. */
static const struct {
    const char *spelling;
    operation op;
    int64_t left;
} unary_operators[] = {
    {"-", OP_MULTIPLY, -1}, {"+", OP_MULTIPLY, 1}, {"!", OP_EQUAL, 0}, {"~", OP_BIT_XOR, -1}};

static const char *const function_names[] = {"ceil_div", "round_up", "min", "max"};
static const operation function_operations[] = {OP_CEIL_DIV, OP_ROUND_UP, OP_MIN, OP_MAX};

typedef struct {
    const char *at;
    const expression_scope *scope;
    bool allow_reals;
    unsigned nesting;
    expression *made;
    error_text *error;
} parser;

/* Each of the parse functions returns the position of a node, or a negative code. */
static int parse_conditional(parser *p);

static int fail(parser *p, const char *problem)
{
    if (!*p->at)
        return error_set(p->error, WGTUNE_ERROR_INPUT, "%s at the end of %s", problem,
                         p->made->field);
    return error_set(p->error, WGTUNE_ERROR_INPUT, "%s in %s, at \"%.20s\"", problem,
                     p->made->field, p->at);
}

/* C reads "--" and "++" as one token, which no expression here accepts. */
static bool comes_next(parser *p, const char *token)
{
    while (isspace((unsigned char)*p->at))
        p->at++;

    if (strncmp(p->at, "--", 2) == 0 || strncmp(p->at, "++", 2) == 0)
        return false;
    return strncmp(p->at, token, strlen(token)) == 0;
}

static bool take(parser *p, const char *token)
{
    if (!comes_next(p, token))
        return false;
    p->at += strlen(token);
    return true;
}

static int add_node(parser *p, expression_node node)
{
    expression_node *added = array_append(p->made->nodes, p->made->node_count);

    if (!added)
        return error_no_memory(p->error);
    *added = node;
    return (int)p->made->node_count - 1;
}

static int add_integer(parser *p, int64_t value)
{
    return add_node(p, (expression_node){.op = OP_LITERAL, .integer = value});
}

/* Passes on the failure of an operand. `condition` matters only to OP_CHOOSE. */
static int add_operation(parser *p, operation op, int left, int right, int condition)
{
    if (left < 0 || right < 0)
        return left < 0 ? left : right;

    number_type left_type = p->made->nodes[left].type;
    number_type right_type = p->made->nodes[right].type;
    number_type type = left_type > right_type ? left_type : right_type;

    if (type != NUMBER_INTEGER && op >= OP_FIRST_FOR_INTEGERS)
        return fail(p, "an integer operation on a floating value");

    return add_node(p, (expression_node){.op = op,
                                         .type = op >= OP_FIRST_TEST ? NUMBER_INTEGER : type,
                                         .operand_type = type,
                                         .left = left,
                                         .right = right,
                                         .condition = condition});
}

static int parse_number(parser *p)
{
    expression_node node = {.op = OP_LITERAL};
    char *end;

    errno = 0;
    node.integer = strtoll(p->at, &end, 0);
    bool too_large = errno == ERANGE;

    char after_digits = p->at[strspn(p->at, "0123456789")];
    if (after_digits && strchr(".eE", after_digits)) {
        if (!p->allow_reals)
            return fail(p, "expected a whole number");

        node.real = strtod(p->at, &end);
        node.type = NUMBER_DOUBLE;
        if (*end == 'f' || *end == 'F') {
            node.real = strtof(p->at, NULL);
            node.type = NUMBER_FLOAT;
            end++;
        }
        too_large = isinf(node.real);
    }

    /* To C, "0xe+1" is a single token too. */
    if (end == p->at || isalnum((unsigned char)*end) || *end == '_' || *end == '.' ||
        (tolower(end[-1]) == 'e' && (*end == '+' || *end == '-')))
        return fail(p, "a malformed number");
    if (too_large)
        return fail(p, "overflow");

    p->at = end;
    return add_node(p, node);
}

static int find_name(parser *p, const char *kind, const char *name, const char *const *names,
                     size_t count)
{
    int position = text_find(name, names, count);
    if (position >= 0)
        return position;

    const char *nearest = text_nearest(name, names, count);
    if (nearest)
        return error_set(p->error, WGTUNE_ERROR_INPUT,
                         "unknown %s \"%s\" in %s; did you mean \"%s\"?", kind, name,
                         p->made->field, nearest);
    return error_set(p->error, WGTUNE_ERROR_INPUT, "unknown %s \"%s\" in %s", kind, name,
                     p->made->field);
}

static int parse_call(parser *p, const char *name)
{
    int function = find_name(p, "function", name, function_names, COUNT_OF(function_names));
    if (function < 0)
        return function;

    int left = parse_conditional(p);
    if (left < 0)
        return left;
    if (!take(p, ","))
        return fail(p, "expected a second argument");

    int right = parse_conditional(p);
    if (right >= 0 && !take(p, ")"))
        return fail(p, "expected \")\" after two arguments");
    return add_operation(p, function_operations[function], left, right, 0);
}

static int parse_name(parser *p)
{
    char name[128] = "";

    for (size_t length = 0; isalnum((unsigned char)*p->at) || *p->at == '_'; p->at++) {
        if (length + 1 < sizeof name)
            name[length++] = *p->at;
    }

    if (take(p, "("))
        return parse_call(p, name);

    int position = find_name(p, "name", name, p->scope->names, p->scope->name_count);
    if (position < 0)
        return position;
    if ((size_t)position >= p->scope->variable_count)
        return add_integer(p, p->scope->values[position]);

    p->made->variables |= UINT64_C(1) << position;
    return add_node(p, (expression_node){.op = OP_VARIABLE, .integer = position});
}

static int nested(parser *p, int (*parse)(parser *))
{
    if (p->nesting > EXPRESSION_MAX_NESTING)
        return error_set(p->error, WGTUNE_ERROR_INPUT, "%s is nested more than %d deep",
                         p->made->field, EXPRESSION_MAX_NESTING);

    p->nesting++;
    int node = parse(p);
    p->nesting--;
    return node;
}

static int parse_operand(parser *p)
{
    for (size_t i = 0; i < COUNT_OF(unary_operators); i++) {
        if (take(p, unary_operators[i].spelling)) {
            int left = add_integer(p, unary_operators[i].left);

            return add_operation(p, unary_operators[i].op, left, nested(p, parse_operand), 0);
        }
    }

    if (take(p, "(")) {
        int inner = parse_conditional(p);

        return inner < 0 || take(p, ")") ? inner : fail(p, "expected \")\"");
    }

    if (isdigit((unsigned char)*p->at) || *p->at == '.')
        return parse_number(p);
    if (isalpha((unsigned char)*p->at) || *p->at == '_')
        return parse_name(p);
    return fail(p, "expected a number or a name");
}

static int parse_binary(parser *p, int min_precedence)
{
    int left = parse_operand(p);

    while (left >= 0) {
        const operator_row *row = binary_operators;
        const operator_row *end = row + COUNT_OF(binary_operators);

        while (row < end && !comes_next(p, row->spelling))
            row++;
        if (row == end || row->precedence < min_precedence)
            break;

        take(p, row->spelling);
        left = add_operation(p, row->op, left, parse_binary(p, row->precedence + 1), 0);
    }
    return left;
}

static int parse_choice(parser *p)
{
    int condition = parse_binary(p, 1);
    if (condition < 0 || !take(p, "?"))
        return condition;

    int chosen = parse_conditional(p);
    if (chosen < 0)
        return chosen;
    if (!take(p, ":"))
        return fail(p, "expected \":\"");
    return add_operation(p, OP_CHOOSE, chosen, parse_conditional(p), condition);
}

static int parse_conditional(parser *p)
{
    return nested(p, parse_choice);
}

int expression_compile(expression **out, const char *text, const char *field,
                       const expression_scope *scope, bool allow_reals, error_text *error)
{
    if (strlen(text) > EXPRESSION_MAX_BYTES)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s is longer than %d bytes", field,
                         EXPRESSION_MAX_BYTES);

    expression *made = calloc(1, sizeof *made + strlen(field) + 1);
    if (!made)
        return error_no_memory(error);
    memcpy(made->field, field, strlen(field) + 1);

    parser p = {
        .at = text, .scope = scope, .allow_reals = allow_reals, .made = made, .error = error};
    int root = parse_conditional(&p);
    if (root >= 0 && *p.at)
        root = fail(&p, "expected an operator");

    if (root < 0) {
        expression_free(made);
        return root;
    }

    made->root = root;
    *out = made;
    return 0;
}

void expression_free(expression *e)
{
    if (e)
        free(e->nodes);
    free(e);
}

uint64_t expression_variables(const expression *e)
{
    return e ? e->variables : 0;
}

const char *expression_field(const expression *e)
{
    return e->field;
}
