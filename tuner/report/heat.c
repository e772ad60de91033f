/* The heat map for a terminal. A cell stands for the sizes nearest to two powers of two, and shows
 * the fastest of them as a number, so that it reads without colour too. */
#include "report/heat.h"

#include "report/terminal.h"

#include <math.h>

const double heat_step_costs[HEAT_STEPS - 1] = {1.02, 1.05, 1.1, 1.25, 1.5, 2, 3, 5, 10};

/* Of the 256 colours, from yellow to purple: they darken steadily, whatever hues the reader sees.
 */
static const int step_colours[HEAT_STEPS] = {227, 191, 149, 113, 72, 36, 30, 24, 60, 53};

enum { FIRST_DARK_STEP = 6, BLACK = 16, WHITE = 231 };
enum { OCTAVES = 14, MARGIN_COLUMNS = 8, WIDE_CELL = 6, NARROW_CELL = 5 };

typedef struct {
    const run_trial *shown;
    bool tied;
} heat_cell;

typedef struct {
    const result *found;
    bool colour;
    heat_cell cells[OCTAVES][OCTAVES];
    int first[2]; /* the octaves in use, of x and of y */
    int last[2];
    int cell_columns;
} heat_map;

static int octave_of(size_t side)
{
    return (int)fmin(OCTAVES - 1, fmax(0, round(log2((double)side))));
}

static void place(heat_map *map, const run_trial *trial)
{
    int at[2];

    for (unsigned dim = 0; dim < 2; dim++) {
        at[dim] = octave_of(shape_side(trial->what.local, dim));
        if (at[dim] < map->first[dim])
            map->first[dim] = at[dim];
        if (at[dim] > map->last[dim])
            map->last[dim] = at[dim];
    }

    heat_cell *cell = &map->cells[at[1]][at[0]];
    cell->tied |= trial->tied;
    if (result_outranks(map->found, trial, cell->shown))
        cell->shown = trial;
}

static short_text cost_text(double cost, int columns)
{
    short_text text = {">1k"};
    int decimals = columns == WIDE_CELL ? (cost < 99.95) + (cost < 9.995) : cost < 9.95;

    if (cost < 999.5)
        snprintf(text.chars, sizeof text.chars, "%.*f", decimals, cost);
    return text;
}

static void print_cell(FILE *out, const heat_map *map, const heat_cell *cell)
{
    int digits = map->cell_columns - 1;

    if (!result_is_timed(cell->shown)) {
        fprintf(out, "%*s ", digits, cell->shown ? "x" : ".");
        return;
    }

    double cost = result_cost(cell->shown, map->found->best);
    int step = 0;
    while (step < HEAT_STEPS - 1 && cost > heat_step_costs[step])
        step++;

    const char *tie_mark = cell->tied ? "=" : " ";
    if (map->colour)
        fprintf(out, "\033[48;5;%d;38;5;%dm", step_colours[step],
                step < FIRST_DARK_STEP ? BLACK : WHITE);
    fprintf(out, "%*s%s", digits, cost_text(cost, map->cell_columns).chars,
            cell->shown == map->found->best ? "*" : tie_mark);
    if (map->colour)
        fputs("\033[0m", out);
}

static void print_row(FILE *out, const heat_map *map, int y)
{
    size_t max_items = map->found->record->device.max_items;
    int end = map->last[0];

    while (end > map->first[0] && !map->cells[y][end].shown && (size_t)1 << (end + y) > max_items)
        end--;

    fprintf(out, " %s%5d ", y == map->last[1] ? "y" : " ", 1 << y);
    for (int x = map->first[0]; x <= end; x++)
        print_cell(out, map, &map->cells[y][x]);
    fputc('\n', out);
}

static void print_legend(FILE *out, const heat_map *map)
{
    const run *record = map->found->record;
    bool has_z = map->found->best->range.dims > 2;

    fprintf(out, "\n  Time against the best, of the fastest size near each cell%s%s\n",
            has_z ? ", any z" : "", record->build_count > 1 ? ", any params" : "");
    fputs("  * best   = tie   x rejected   . not measured\n", out);
}

void heat_print(FILE *out, const result *found, bool colour)
{
    heat_map map = {.found = found, .colour = colour, .first = {OCTAVES, OCTAVES}};

    if (!found->best || found->measured_count == 0)
        return;

    for (size_t at = 0; at < found->record->trial_count; at++) {
        if (result_is_sized(&found->record->trials[at]))
            place(&map, &found->record->trials[at]);
    }

    int across = map.last[0] - map.first[0] + 1;
    bool has_room = MARGIN_COLUMNS + across * WIDE_CELL <= TERMINAL_COLUMNS;
    map.cell_columns = has_room ? WIDE_CELL : NARROW_CELL;

    print_legend(out, &map);
    for (int y = map.last[1]; y >= map.first[1]; y--)
        print_row(out, &map, y);

    fprintf(out, "%*s", MARGIN_COLUMNS - 1, "x");
    for (int x = map.first[0]; x <= map.last[0]; x++)
        fprintf(out, "%*d", map.cell_columns, 1 << x);
    fputc('\n', out);
}
