/* Answers the search's requests from a recording. */
#include "replay/replay.h"

#include "core/random.h"

static int launch(replay_result *out, search *s, const recording *rec, size_t at,
                  random_stream *random, error_text *error)
{
    const recorded_outcome *outcome = &rec->outcomes[at];
    uint64_t time_ns = 0;

    if (outcome->status == TRIAL_OK)
        time_ns = recording_sample_ns(rec, at, random_below(random, outcome->sample_count));

    out->launches++;
    out->launched_s += (double)time_ns * 1e-9;
    return search_tell(s, at, outcome->status, time_ns, error);
}

static size_t pick(const search_result *result, const recording *rec, unsigned modes)
{
    const search_trial *winner = search_winner(result, &rec->space, modes);

    return winner ? winner->candidate : SEARCH_NONE;
}

int replay_run(replay_result *out, const recording *rec, const search_settings *settings,
               error_text *error)
{
    search_request requests[SEARCH_MAX_BATCH];
    random_stream random = {.seed = random_at(settings->seed, 0)};
    search_settings adjusted = *settings;
    search *s;

    adjusted.counts_only = settings->max_evaluations > 0;
    int code = search_open(&s, &rec->space, &adjusted, error);

    *out = (replay_result){0};
    for (size_t count; code == 0 && (count = search_next(s, requests, out->launched_s)) > 0;) {
        for (size_t i = 0; i < count && code == 0; i++)
            code = launch(out, s, rec, requests[i].candidate, &random, error);
    }

    if (code == 0) {
        search_result result;

        search_report(&result, s);
        out->pick = pick(&result, rec, MODES_ALL);
        out->unpadded_pick = pick(&result, rec, MODES_UNPADDED);
        out->evaluated = result.trial_count;
        out->stop = result.stop;
    }

    search_close(s);
    return code;
}
