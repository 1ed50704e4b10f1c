/* Sharing the engine: threads, locked interrupts, handlers, and the time-out. */
#include "support.h"

#include <zephyr/init.h>
#include <zephyr/irq_offload.h>

#define ROUNDS 12

ZTEST_SUITE(driver, NULL, NULL, NULL, NULL, NULL);

struct call {
	size_t size;
	int error;
	digest_buffer digest;
};

static void make_call(const void *argument)
{
	struct call *call = (struct call *)argument;

	call->error = hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, message, call->size, call->digest);
}

static void call_in_thread(void *call, void *unused1, void *unused2)
{
	make_call(call);
}

static void call_locked(void *call, void *unused1, void *unused2)
{
	const unsigned key = irq_lock();

	make_call(call);
	irq_unlock(key);
}

static void call_in_handler(void *call, void *unused1, void *unused2)
{
	irq_offload(make_call, call);
}

static void check_call(const struct call *call)
{
	zassert_ok(call->error);
	check_digest(&hashsoc_sha256, message, call->size, call->digest);
}

static void note_run(void *ran, void *unused1, void *unused2)
{
	*(bool *)ran = true;
}

ZTEST(driver, test_only_a_long_job_lets_another_thread_run)
{
	struct call polled = {CONFIG_HASHSOC_SLEEP_BYTES - 1}, slept = {CONFIG_HASHSOC_SLEEP_BYTES};
	bool ran = false;

	spawn(0, note_run, &ran);
	make_call(&polled);
	zassert_false(ran);
	make_call(&slept);
	zassert_true(ran);
	check_call(&polled);
	check_call(&slept);
}

ZTEST(driver, test_a_caller_that_cannot_sleep_polls)
{
	struct call locked = {LONG_BYTES}, handler = {LONG_BYTES};

	call_locked(&locked, NULL, NULL);
	call_in_handler(&handler, NULL, NULL);
	check_call(&locked);
	check_call(&handler);
}

static struct call early = {LONG_BYTES, -EAGAIN};

static int call_early(void)
{
	make_call(&early);
	k_busy_wait(k_ticks_to_us_ceil32(2)); /* a tick must wait for the kernel */
	return 0;
}

SYS_INIT(call_early, PRE_KERNEL_2, 99);

ZTEST(driver, test_a_call_before_the_kernel_starts_polls)
{
	check_call(&early);
}

ZTEST(driver, test_a_busy_engine_refuses_only_those_that_cannot_wait)
{
	struct call owner = {sizeof(message)}, locked = {SHORT_BYTES}, handler = {SHORT_BYTES}, waiter = {SHORT_BYTES};
	digest_buffer alone;

	/* These run once this thread sleeps, with the engine claimed. */
	const k_tid_t threads[] = {
		spawn(0, call_locked, &locked),
		spawn(1, call_in_handler, &handler),
		spawn(2, call_in_thread, &waiter),
	};

	make_call(&owner);
	ARRAY_FOR_EACH(threads, i)
		zassert_ok(k_thread_join(threads[i], PATIENCE));
	zassert_equal(locked.error, -EBUSY);
	zassert_equal(handler.error, -EBUSY);
	check_call(&waiter);
	zassert_ok(owner.error);
	zassert_ok(hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, message, sizeof(message), alone));
	zassert_mem_equal(owner.digest, alone, hashsoc_sha256.digest_bytes);
}

static void note_priority(void *priority, void *unused1, void *unused2)
{
	struct call call = {sizeof(message)};

	make_call(&call);
	*(int *)priority = call.error ? call.error : k_thread_priority_get(k_current_get());
}

static void hog(void *unused1, void *unused2, void *unused3)
{
	for (;;) {
	}
}

ZTEST(driver, test_a_thread_that_waits_lends_its_priority)
{
	struct call first = {SHORT_BYTES}, urgent = {SHORT_BYTES};
	int afterwards = 0;
	const k_tid_t owner = spawn(0, note_priority, &afterwards), next = spawn(1, call_in_thread, &first);

	/* One takes the engine and one waits. Then the hog leaves no time for either, unless they borrow a priority. */
	k_thread_priority_set(owner, BELOW_TESTS + 2);
	k_thread_priority_set(next, BELOW_TESTS + 3);
	k_thread_priority_set(k_current_get(), BELOW_TESTS + 4);
	k_thread_priority_set(k_current_get(), CONFIG_ZTEST_THREAD_PRIORITY);

	const k_tid_t busy = spawn(2, hog, NULL);

	make_call(&urgent);
	k_thread_abort(busy);
	zassert_ok(k_thread_join(owner, PATIENCE));
	zassert_ok(k_thread_join(next, PATIENCE));
	zassert_equal(afterwards, BELOW_TESTS + 2);
	zassert_equal(k_thread_priority_get(k_current_get()), CONFIG_ZTEST_THREAD_PRIORITY);
	check_call(&first);
	check_call(&urgent);
}

static void abort_in_handler(const void *thread)
{
	k_thread_abort((k_tid_t)thread);
}

/* Of three threads, the first has the engine and the others wait. */
static void abort_one_of_three(size_t victim, bool from_handler)
{
	struct call calls[] = {{sizeof(message)}, {SHORT_BYTES, -EAGAIN}, {SHORT_BYTES, -EAGAIN}}, next = {LONG_BYTES};
	const digest_buffer untouched = {0};
	k_tid_t threads[ARRAY_SIZE(calls)];

	ARRAY_FOR_EACH(calls, i)
		threads[i] = spawn(i, call_in_thread, &calls[i]);
	k_thread_priority_set(k_current_get(), BELOW_TESTS + 1);
	k_thread_priority_set(k_current_get(), CONFIG_ZTEST_THREAD_PRIORITY);
	if (from_handler)
		irq_offload(abort_in_handler, threads[victim]);
	else
		k_thread_abort(threads[victim]);
	ARRAY_FOR_EACH(calls, i) {
		zassert_ok(k_thread_join(threads[i], PATIENCE));
		if (i != victim && i != 0)
			check_call(&calls[i]);
	}
	make_call(&next);
	check_call(&next);
	zassert_mem_equal(calls[victim].digest, untouched, sizeof(untouched));
}

ZTEST(driver, test_a_thread_may_be_aborted_inside_a_call)
{
	for (size_t victim = 0; victim < 3; victim++) {
		abort_one_of_three(victim, false);
		abort_one_of_three(victim, true);
	}
}

struct worker {
	const struct hashsoc_algorithm *algorithm;
	const uint8_t *data;
	size_t size;
	int error;
	digest_buffer whole[ROUNDS], in_parts[ROUNDS];
};

static const struct worker *last_worker;
static unsigned changes_of_worker;

static int hash_in_parts(const struct worker *worker, size_t part, void *digest)
{
	struct hashsoc_context context;
	int error = hashsoc_init(&context, worker->algorithm, HASHSOC_HW);

	for (size_t done = 0; !error && done < worker->size; done += part) {
		error = hashsoc_update(&context, worker->data + done, MIN(part, worker->size - done));
		changes_of_worker += last_worker != worker;
		last_worker = worker;
	}
	return error ? error : hashsoc_final(&context, digest);
}

static void work(void *argument, void *unused1, void *unused2)
{
	struct worker *worker = argument;

	for (size_t i = 0; i < ROUNDS && !worker->error; i++) {
		worker->error = hashsoc_hash(worker->algorithm, HASHSOC_HW, worker->data, worker->size, worker->whole[i]);
		if (!worker->error)
			worker->error = hash_in_parts(worker, 301 + 457 * i, worker->in_parts[i]);
	}
}

ZTEST(driver, test_four_threads_get_right_digests)
{
	static struct worker workers[] = {
		{&hashsoc_sha256, message, 9000},
		{&hashsoc_sha3_256, message + 10001, 7000},
		{&hashsoc_sha224, message + 20002, 5000},
		{&hashsoc_shake128, message + 30003, 3000},
	};
	k_tid_t threads[ARRAY_SIZE(workers)];

	ARRAY_FOR_EACH(workers, i)
		threads[i] = spawn(i, work, &workers[i]);
	ARRAY_FOR_EACH(threads, i)
		zassert_ok(k_thread_join(threads[i], PATIENCE));
	zassert_true(changes_of_worker > ARRAY_SIZE(workers) * ROUNDS, "the threads hardly overlapped");
	ARRAY_FOR_EACH_PTR(workers, worker) {
		zassert_ok(worker->error);
		check_digest(worker->algorithm, worker->data, worker->size, worker->whole[0]);
		for (size_t i = 0; i < ROUNDS; i++) {
			zassert_mem_equal(worker->whole[i], worker->whole[0], worker->algorithm->digest_bytes);
			zassert_mem_equal(worker->in_parts[i], worker->whole[0], worker->algorithm->digest_bytes);
		}
	}
}

ZTEST(driver, test_a_job_that_overruns_is_stopped)
{
	struct hashsoc_segment segments[32];
	struct call polled = {SHORT_BYTES}, slept = {LONG_BYTES};
	digest_buffer digest = {0}, untouched = {0};

	ARRAY_FOR_EACH_PTR(segments, segment)
		*segment = (struct hashsoc_segment){message, sizeof(message)};
	zassert_equal(hashsoc_hash_segments(&hashsoc_sha256, HASHSOC_HW, segments, ARRAY_SIZE(segments), digest),
		      -ETIMEDOUT);
	zassert_mem_equal(digest, untouched, sizeof(digest));
	make_call(&slept);
	make_call(&polled);
	check_call(&slept);
	check_call(&polled);
}

ZTEST(driver, test_a_call_that_overruns_leaves_its_context)
{
	static uint8_t plenty[700 * 1024] __noinit;
	struct hashsoc_context context;
	digest_buffer digest, value = {1}, before = {1};

	zassert_ok(hashsoc_init(&context, &hashsoc_sha256, HASHSOC_HW));
	zassert_ok(hashsoc_update(&context, message, 100));
	zassert_equal(hashsoc_update(&context, plenty, sizeof(plenty)), -ETIMEDOUT);
	zassert_equal(hashsoc_iterate(&context, NULL, 0, value, 32, 100000), -ETIMEDOUT);
	zassert_mem_equal(value, before, sizeof(value));
	zassert_ok(hashsoc_update(&context, message + 100, LONG_BYTES));
	zassert_ok(hashsoc_final(&context, digest));
	check_digest(&hashsoc_sha256, message, 100 + LONG_BYTES, digest);
}
