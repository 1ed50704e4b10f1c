/* hashsoc_submit(). */
#include "support.h"

#include <hashsoc/async.h>
#include <zephyr/irq_offload.h>

ZTEST_SUITE(async, NULL, NULL, NULL, NULL, NULL);

struct outcome {
	struct hashsoc_request *request;
	int error;
};

K_MSGQ_DEFINE(outcomes, sizeof(struct outcome), 4, 4);

static void report(struct hashsoc_request *request, int error)
{
	k_msgq_put(&outcomes, &(struct outcome){request, error}, K_NO_WAIT);
}

static struct hashsoc_request sha256_of(const void *data, size_t size, void *digest)
{
	return (struct hashsoc_request){
		.algorithm = &hashsoc_sha256, .data = data, .size = size, .digest = digest, .done = report};
}

static void expect(const struct hashsoc_request *request, int error)
{
	struct outcome outcome;

	zassert_ok(k_msgq_get(&outcomes, &outcome, PATIENCE));
	zassert_equal_ptr(outcome.request, request);
	zassert_equal(outcome.error, error);
	if (!error)
		check_digest(request->algorithm, request->data, request->size, request->digest);
}

ZTEST(async, test_requests_run_in_order_while_the_caller_goes_on)
{
	digest_buffer digests[3];
	struct hashsoc_request slow = sha256_of(message, 2 * LONG_BYTES, digests[0]);
	struct hashsoc_request bad = sha256_of(NULL, 1, digests[1]);
	struct hashsoc_request quick = sha256_of(message + 1, SHORT_BYTES, digests[2]);

	zassert_ok(hashsoc_submit(&slow));
	zassert_ok(hashsoc_submit(&bad));
	zassert_ok(hashsoc_submit(&quick));
	zassert_equal(hashsoc_submit(&slow), -EBUSY);
	zassert_equal(hashsoc_submit(&quick), -EBUSY);
	zassert_equal(k_msgq_num_used_get(&outcomes), 0);
	expect(&slow, 0);
	expect(&bad, -EFAULT);
	expect(&quick, 0);
}

ZTEST(async, test_a_request_may_be_a_batch_of_any_jobs)
{
	static struct hashsoc_hmac_key key;
	static struct hashsoc_context start;
	static uint8_t outputs[2][4][200]; /* by engine */
	struct hashsoc_job jobs[5];
	struct hashsoc_request request = {.jobs = jobs, .count = ARRAY_SIZE(jobs), .done = report};

	for (enum hashsoc_engine engine = HASHSOC_HW; engine <= HASHSOC_SW; engine++) {
		uint8_t (*const output)[200] = outputs[engine];

		zassert_ok(hashsoc_hmac_prepare(&key, &hashsoc_sha256, engine, message, 20));
		zassert_ok(hashsoc_init(&start, &hashsoc_sha256, engine));
		zassert_ok(hashsoc_update(&start, message, 70));
		zassert_ok(hashsoc_job_xof(&jobs[0], &hashsoc_shake128, message, 34, output[0], 200));
		zassert_ok(hashsoc_job_hmac(&jobs[1], &key, output[0], 200, output[1]));
		zassert_ok(hashsoc_job_iterate(&jobs[2], &start, message, 23, output[1], output[2], 32, 80));
		zassert_ok(hashsoc_job_continue(&jobs[3], &start, output[2], 32, output[3], 20));
		zassert_equal(hashsoc_job_init(&jobs[4], &hashsoc_sha256, message, 1, NULL), -EFAULT);
		if (engine == HASHSOC_HW) {
			zassert_ok(hashsoc_submit(&request));
			expect(&request, -EINVAL);
			zassert_equal(request.completed, 4);
		} else {
			zassert_ok(hashsoc_batch(engine, jobs, 4, NULL));
		}
	}
	zassert_mem_equal(outputs[HASHSOC_HW], outputs[HASHSOC_SW], sizeof(outputs[0]));
}

static void submit(const void *request)
{
	zassert_ok(hashsoc_submit((struct hashsoc_request *)request));
}

ZTEST(async, test_a_handler_may_submit)
{
	digest_buffer digest;
	struct hashsoc_request request = sha256_of(message, LONG_BYTES, digest);

	irq_offload(submit, &request);
	expect(&request, 0);
}

static void submit_again(struct hashsoc_request *request, int error)
{
	request->size++;
	request->done = report;
	submit(request);
}

ZTEST(async, test_a_callback_may_submit_its_request_again)
{
	digest_buffer digest;
	struct hashsoc_request request = sha256_of(message, SHORT_BYTES, digest);

	request.done = submit_again;
	submit(&request);
	expect(&request, 0);
	zassert_equal(request.size, SHORT_BYTES + 1);
}

ZTEST(async, test_a_request_needs_a_callback)
{
	zassert_equal(hashsoc_submit(NULL), -EINVAL);
	zassert_equal(hashsoc_submit(&(struct hashsoc_request){.algorithm = &hashsoc_sha256}), -EINVAL);
}
