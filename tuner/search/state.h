/* The inside of a search, and its stages: explore, race, confirm, rank. */
#ifndef SEARCH_STATE_H
#define SEARCH_STATE_H

#include "search/guide.h"

/* A gap between two times that is too small to matter. */
#define SEARCH_MARGIN 0.01

enum { MODES_SIZED = 1U << MODE_EXACT | 1U << MODE_PADDED };

typedef enum { STAGE_EXPLORE, STAGE_RACE, STAGE_CONFIRM, STAGE_DONE } search_stage;

/* What an effort allows in a given space. */
typedef struct {
    size_t least_sizes; /* measured however long they take */
    size_t most_sizes;
    double explore_s;  /* for a quick kernel; see `budget_stretch` */
    double least_gain; /* expected of one more size */
    size_t race_launches;
    size_t most_rounds; /* of confirmation */
} budget;

typedef struct {
    search_request *requests;
    size_t count;
    size_t new_count; /* of candidates not tried before */
} batch;

struct search {
    search_space space;
    search_settings settings;
    budget allowed;
    ledger book;
    guide guide;

    search_stage stage;
    run_stop stop;
    double elapsed_s;
    double stage_start_s; /* by the ledger */
    bool awaits_answer;
    unsigned ignored_batches;
    double progress;

    size_t steps;
    size_t dull_steps; /* in a row, in which no candidate promised enough */
    bool guided_done;
    keyed_candidate *sweep; /* only for an exhaustive search */
    size_t swept;
    size_t sweep_repeated; /* trials before this one need no more repeats */
    double best_level;     /* as of the last guided step; 0 before any */

    size_t race_rounds;
    size_t race_launches;

    trial **by_speed;
    trial **finalists;
    size_t finalist_count;
    size_t round;
    size_t turn; /* within the round */

    search_trial *report;
};

budget budget_for(const search *s);

/* How many times the budget's seconds a slow kernel is given. */
double budget_stretch(const search *s);

/* From 0 to 1, how much of exploring is done. */
double budget_used(const search *s);

/* Whether the time limit leaves nothing beyond what confirming will take. */
bool budget_out_of_time(const search *s);

/* Whether so much has failed that more tries are pointless. */
bool budget_out_of_hope(const search *s);

/* Each stage adds its next requests to the batch, and adds none once it is over. */
void explore_next(batch *out, search *s);
void race_next(batch *out, search *s);
void confirm_next(batch *out, search *s);

/* Chooses the finalists, and forgets earlier fresh samples. */
void confirm_start(search *s);

/* Whether `t` is faster than `other` beyond noise, on fresh samples. */
bool rank_beats(const search *s, const trial *t, const trial *other);

/* Whether more fresh samples might show that. */
bool rank_may_beat(const search *s, const trial *t, const trial *other);

/* Whether `t` is not shown to be slower than `best`; and whether it is as good as equal. */
bool rank_is_tie(const search *s, const trial *t, const trial *best);
bool rank_is_dead_heat(const search *s, const trial *t, const trial *best);

/* The order that decides a dead heat, the same on every run. */
bool rank_is_plainer(const search *s, const trial *t, const trial *other);

/* The ok trials that `t` must beat to rank ahead of them. Either may be NULL. */
enum { RANK_RIVALS = 2 };
void rank_rivals(trial *out[RANK_RIVALS], const search *s, const trial *t);

void rank_finalists(search *s);

/* Adds a request, unless the batch is full or has one for the candidate. */
void batch_add(batch *to, const search *s, size_t candidate_at, uint64_t hopeless_ns);

#endif
