/* What single launches add up to: whether the kernel can be trusted at all, and with padding. */
#ifndef TUNE_EVIDENCE_H
#define TUNE_EVIDENCE_H

#include "tune/workload.h"

typedef struct {
    bool seen;
    candidate what;
    launch_outcome outcome;
} sighting;

typedef struct {
    sighting witness;   /* the first correct launch */
    sighting failure;   /* the first rejected one */
    sighting dissenter; /* the first unpadded launch of the witness's build with other output */
    sighting overrun;   /* the first padded launch that left its buffers */
    sighting padded_dissenter;
    sighting other_build;     /* the first launch of another build with other output */
    bool builds_differ_again; /* a second such build */
    bool builds_agree;        /* another build gave the same output */
    bool padding_ran;         /* some padded launch was correct */
    bool any_wrong;           /* some launch gave wrong output or left its buffers */
} evidence;

/* Launches, and notes what came of it. The first correct launch of a profile without a reference is
 * repeated on a CPU device, if there is another; WGTUNE_ERROR_RESULT if the two grossly disagree.
 */
int evidence_launch(launch_outcome *out, evidence *e, workload *load, candidate c,
                    launch_purpose purpose, uint64_t hopeless_ns, void (*note)(const char *text),
                    error_text *error);

/* Whether a reference, or a baseline that the kernel's author chose, says which output is right. */
bool evidence_is_settled(const evidence *e, const workload *load);

/* WGTUNE_ERROR_RESULT if outputs differ between sizes and nothing says which is right. */
int evidence_check_agreement(const evidence *e, const workload *load, error_text *error);

/* Without a reference the first build is trusted, and `note` is told of one that differs. But if
 * several differ and none agrees, this gives WGTUNE_ERROR_RESULT. */
int evidence_check_builds(const evidence *e, const workload *load, void (*note)(const char *text),
                          error_text *error);

/* The launch that shows that the kernel cannot be padded, or NULL. */
const sighting *evidence_against_padding(const evidence *e, const workload *load);

/* Says why no size was correct, and returns WGTUNE_ERROR_RESULT. */
int evidence_explain_failure(const evidence *e, error_text *error);

#endif
