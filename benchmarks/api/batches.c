/* numbers[0] jobs of one kind are filled in and run. Each hashes the first input, and has its share of the output. */
#include "harness.h"

#define MOST_JOBS 64

static struct hashsoc_job jobs[MOST_JOBS];

/* With numbers[1], the figure leaves the filling out. */
#define BATCH(fill)                                                                                \
	({                                                                                         \
		const size_t count = call.numbers[0], size = call.out_bytes / count;               \
		const int32_t filling = TIME(({                                                    \
			uint8_t *out = call.out;                                                   \
                                                                                                   \
			for (struct hashsoc_job *job = jobs; job != jobs + count; job++, out += size) \
				CHECK(fill);                                                       \
			0;                                                                         \
		}));                                                                               \
                                                                                                   \
		TIME(hashsoc_batch(call.engine, jobs, count, NULL)) + (call.numbers[1] ? 0 : filling); \
	})

TASK(batch_of_hashes)
{
	return BATCH(hashsoc_job_init(job, call.algorithm, IN(0), out));
}

TASK(batch_of_xofs)
{
	return BATCH(hashsoc_job_xof(job, call.algorithm, IN(0), out, size));
}

TASK(batch_of_continuations)
{
	struct hashsoc_context start;

	CHECK(hashsoc_init(&start, call.algorithm, call.engine));
	return BATCH(hashsoc_job_continue(job, &start, IN(0), out, size));
}

/* The second input is the key. */
TASK(batch_of_hmacs)
{
	struct hashsoc_hmac_key key;

	CHECK(hashsoc_hmac_prepare(&key, call.algorithm, call.engine, IN(1)));
	return BATCH(hashsoc_job_hmac(job, &key, IN(0), out));
}

/* Of numbers[2] steps. The first input is the prefix, and the second the first value. */
TASK(batch_of_chains)
{
	struct hashsoc_context start;

	CHECK(hashsoc_init(&start, call.algorithm, call.engine));
	return BATCH(hashsoc_job_iterate(job, &start, IN(0), call.in[1].data, out, size, call.numbers[2]));
}
