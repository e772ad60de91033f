/* Evaluates expressions as C does, except that what C leaves undefined is an error. */
#include "profile/arithmetic.h"

#include <math.h>

/* After a fault the evaluation goes on with zeros, and the first fault is reported. */
typedef struct {
    const expression_node *nodes;
    const int64_t *variables;
    const char *fault;
} evaluation;

static int64_t integer_of(evaluation *e, int position);

static int64_t fault(evaluation *e, const char *what)
{
    if (!e->fault)
        e->fault = what;
    return 0;
}

static int64_t multiply(evaluation *e, int64_t a, int64_t b)
{
    int64_t product;

    return __builtin_mul_overflow(a, b, &product) ? fault(e, "overflow") : product;
}

static int64_t divide(evaluation *e, operation op, int64_t a, int64_t b)
{
    if (b == 0)
        return fault(e, "division by zero");
    if (a == INT64_MIN && b == -1)
        return fault(e, "overflow");

    if (op == OP_DIVIDE)
        return a / b;
    if (op == OP_REMAINDER)
        return a % b;

    int64_t ceiling = a / b + (a % b != 0 && (a < 0) == (b < 0));
    return op == OP_CEIL_DIV ? ceiling : multiply(e, ceiling, b);
}

static int64_t shift(evaluation *e, operation op, int64_t a, int64_t b)
{
    if (b < 0 || b > 63)
        return fault(e, "a shift count outside 0 to 63");
    if (op == OP_SHIFT_RIGHT)
        return a >> b;
    if (a < 0)
        return fault(e, "a left shift of a negative number");
    return a > INT64_MAX >> b ? fault(e, "overflow") : a << b;
}

/* `order` is negative, 0 or positive. */
static bool holds(operation test, int order)
{
    if (order < 0)
        return test == OP_LESS || test == OP_AT_MOST || test == OP_UNEQUAL;
    if (order > 0)
        return test == OP_GREATER || test == OP_AT_LEAST || test == OP_UNEQUAL;
    return test == OP_EQUAL || test == OP_AT_MOST || test == OP_AT_LEAST;
}

static int64_t integer_operation(evaluation *e, operation op, int64_t a, int64_t b)
{
    int64_t result;

    switch (op) {
    case OP_ADD:
        return __builtin_add_overflow(a, b, &result) ? fault(e, "overflow") : result;
    case OP_SUBTRACT:
        return __builtin_sub_overflow(a, b, &result) ? fault(e, "overflow") : result;
    case OP_MULTIPLY:
        return multiply(e, a, b);
    case OP_DIVIDE:
    case OP_REMAINDER:
    case OP_CEIL_DIV:
    case OP_ROUND_UP:
        return divide(e, op, a, b);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return shift(e, op, a, b);
    case OP_MIN:
        return a < b ? a : b;
    case OP_MAX:
        return a > b ? a : b;
    case OP_BIT_OR:
        return a | b;
    case OP_BIT_XOR:
        return a ^ b;
    case OP_BIT_AND:
        return a & b;
    default:
        return holds(op, (a > b) - (a < b));
    }
}

static double real_operation(evaluation *e, operation op, double a, double b)
{
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return b == 0 ? (double)fault(e, "division by zero") : a / b;
    case OP_MIN:
        return fmin(a, b);
    default:
        return fmax(a, b);
    }
}

static bool is_true(evaluation *e, int position);

/* The value of any node, converted to the floating type `as`. */
static double real_of(evaluation *e, int position, number_type as)
{
    const expression_node *node = &e->nodes[position];
    double value = node->real;

    if (node->type == NUMBER_INTEGER) {
        int64_t integer = integer_of(e, position);

        return as == NUMBER_FLOAT ? (float)integer : (double)integer;
    }

    if (node->op == OP_CHOOSE) {
        value = real_of(e, is_true(e, node->condition) ? node->left : node->right, node->type);
    } else if (node->op != OP_LITERAL) {
        double left = real_of(e, node->left, node->type);

        value = real_operation(e, node->op, left, real_of(e, node->right, node->type));
    }

    if (node->type == NUMBER_FLOAT)
        value = (float)value;
    return isfinite(value) ? value : (double)fault(e, "overflow");
}

static bool is_true(evaluation *e, int position)
{
    return real_of(e, position, NUMBER_DOUBLE) != 0;
}

static int64_t integer_of(evaluation *e, int position)
{
    const expression_node *node = &e->nodes[position];

    if (node->op == OP_LITERAL)
        return node->integer;
    if (node->op == OP_VARIABLE)
        return e->variables[node->integer];
    if (node->op == OP_CHOOSE)
        return integer_of(e, is_true(e, node->condition) ? node->left : node->right);
    if (node->op == OP_OR)
        return is_true(e, node->left) || is_true(e, node->right);
    if (node->op == OP_AND)
        return is_true(e, node->left) && is_true(e, node->right);

    if (node->operand_type != NUMBER_INTEGER) {
        double left = real_of(e, node->left, node->operand_type);
        double right = real_of(e, node->right, node->operand_type);

        return holds(node->op, (left > right) - (left < right));
    }

    int64_t left = integer_of(e, node->left);
    return integer_operation(e, node->op, left, integer_of(e, node->right));
}

int expression_evaluate(expression_value *out, const expression *e, const int64_t *variables,
                        error_text *error)
{
    evaluation state = {.nodes = e->nodes, .variables = variables};

    *out = (expression_value){.is_real = e->nodes[e->root].type != NUMBER_INTEGER};
    if (out->is_real) {
        out->real = real_of(&state, e->root, NUMBER_DOUBLE);
    } else {
        out->integer = integer_of(&state, e->root);
        out->real = (double)out->integer;
    }

    if (state.fault)
        return error_set(error, WGTUNE_ERROR_INPUT, "%s in %s", state.fault, e->field);
    return 0;
}
