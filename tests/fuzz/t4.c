/* Fuzzes the T4 reader, and replays whatever it accepts. */
#include "replay/replay.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    const search_settings settings = {.effort = EFFORT_QUICK, .max_evaluations = 8};
    recording rec = {0};
    replay_result result;
    error_text error;

    if (recording_parse(&rec, (const char *)data, size_bytes, &error) == 0 &&
        replay_run(&result, &rec, &settings, &error) == 0 && result.pick != SEARCH_NONE)
        cJSON_Delete(configurations_json(&rec.list, result.pick));

    recording_clear(&rec);
    return 0;
}
