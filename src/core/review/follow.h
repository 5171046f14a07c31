/* Which stored verdict belongs to which finding, after rescans, edits and renames. Internal to the review. */
#pragma once

#include "core/review/anchor.h"
#include "core/review/review.h"

/* Gives each subject to its finding. One that a person added, or that is gone, gets a finding made for it. */
void follow_subjects(Review *review, const GPtrArray *subjects);

/* Works out the keys of all findings in one file, since a key holds an ordinal among twins. */
void follow_assign_keys(Review *review, const char *file_name);

void follow_bind(Review *review, Finding *finding, Subject *subject);

/* The content that a finding's line refers to; absent when it is not placed. */
Content *follow_content(Review *review, const Finding *finding);

/* The key of the bytes of the file that reported it. */
Key follow_report_key(const Finding *finding);
