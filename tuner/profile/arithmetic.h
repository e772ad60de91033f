/* The tree that expression.c builds and arithmetic.c evaluates. */
#ifndef PROFILE_ARITHMETIC_H
#define PROFILE_ARITHMETIC_H

#include "profile/expression.h"

/* In the order of C's usual arithmetic conversions. */
typedef enum { NUMBER_INTEGER, NUMBER_FLOAT, NUMBER_DOUBLE } number_type;

typedef enum {
    OP_LITERAL,
    OP_VARIABLE,
    OP_CHOOSE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MIN,
    OP_MAX,

    OP_OR,
    OP_AND,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,

    OP_REMAINDER,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_BIT_AND,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_CEIL_DIV,
    OP_ROUND_UP,

    OP_FIRST_TEST = OP_OR,
    OP_FIRST_FOR_INTEGERS = OP_REMAINDER
} operation;

typedef struct {
    operation op;
    number_type type;
    number_type operand_type;
    int left;
    int right;
    int condition;
    int64_t integer; /* a literal, or a variable's position */
    double real;
} expression_node;

struct expression {
    expression_node *nodes;
    size_t node_count;
    int root;
    uint64_t variables;
    char field[];
};

#endif
