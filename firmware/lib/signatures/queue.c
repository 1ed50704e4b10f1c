/* Two lists of jobs take turns: the engine runs one while the CPU fills the other. */
#include "queue.h"

#include <string.h>

/* An idle engine should not wait for a full list. So the first is short, and each gives the time to fill a longer. */
#define FIRST_LIST_JOBS 2
#define SECOND_LIST_JOBS 12

/* Where GCC sees both values, it gives a caller's array the stack for both. */
__attribute__((noipa)) size_t hashsoc_lists_for(enum hashsoc_engine engine)
{
	return engine == HASHSOC_HW ? 2 : 1;
}

static inline void fill_from_the_start(struct queue *queue, struct job_list *list, size_t most_jobs)
{
	queue->filling = list;
	queue->plan_before = list->plan;
	list->plan = 0;
	queue->next_job = list->jobs;
	queue->next_label = list->labels;
	queue->limit = list->jobs + most_jobs;
}

void hashsoc_open_queue(struct queue *queue, enum hashsoc_engine engine, struct job_list *lists,
			const struct hash_kind *chain, unsigned lg_w)
{
	queue->engine = engine;
	queue->error = 0;
	queue->work_of_a_job = chain->value_bytes << (lg_w - 1);
	queue->running_jobs = queue->lists_until_marked = 0;
	queue->running = lists + hashsoc_lists_for(engine) - 1;
	lists->plan = queue->running->plan = 0;
	queue->copy = (struct hash_kind){chain->start, 0, chain->value_bytes};
	fill_from_the_start(queue, lists, FIRST_LIST_JOBS);
}

HOT void hashsoc_submit_jobs(struct queue *queue)
{
	struct job_list *const list = queue->filling;
	const size_t count = (size_t)(queue->next_job - list->jobs), running_jobs = queue->running_jobs;
	int error = queue->error;

	if (count == 0)
		return;
	if (running_jobs)
		error = hashsoc_hardware_finish_batch(running_jobs * queue->work_of_a_job);
	if (hashsoc_likely(!error)) {
		error = hashsoc_likely(queue->engine == HASHSOC_HW)
				? hashsoc_hardware_start_batch(list->jobs, count)
				: hashsoc_batch(queue->engine, list->jobs, count, NULL);
	}
	queue->error = error;
	queue->running_jobs = !error && queue->engine == HASHSOC_HW ? count : 0;
	fill_from_the_start(queue, queue->running, running_jobs ? LIST_JOBS : SECOND_LIST_JOBS);
	queue->running = list;
	queue->lists_until_marked -= queue->lists_until_marked != 0;
}

HOT int hashsoc_await_mark(struct queue *queue, const void *result, size_t size)
{
	if (queue->lists_until_marked) {
		hashsoc_submit_jobs(queue);

		const size_t running_jobs = queue->running_jobs;

		queue->running_jobs = queue->lists_until_marked = 0;
		queue->limit = queue->next_job + FIRST_LIST_JOBS;
		if (running_jobs)
			queue->error = hashsoc_hardware_finish_batch(running_jobs * queue->work_of_a_job);
	}
	if (hashsoc_likely(queue->engine == HASHSOC_HW))
		hashsoc_hardware_reveal(result, size);
	return queue->error;
}

int hashsoc_await(struct queue *queue, const void *result, size_t size)
{
	mark_queue(queue);
	return hashsoc_await_mark(queue, result, size);
}

/* memcmp() goes byte by byte, which would take longer than several hashes. */
int hashsoc_check_value(struct queue *queue, const void *value, const void *expected)
{
	const size_t size = queue->copy.value_bytes;
	uint32_t words[MOST_VALUE_BYTES / 4], difference = 0;

	memcpy(words, expected, size);

	const int error = hashsoc_await(queue, value, size);

	for (size_t i = 0; i < size / 4; i++)
		difference |= words[i] ^ ((const any_word *)value)[i];
	return error ? error : difference ? -EBADMSG : 0;
}

void hashsoc_queue_copy(struct queue *queue, const void *value, void *output)
{
	struct row row = take_row(queue, &queue->copy, 1);

	add_copy(&row, value, queue->copy.value_bytes, output);
}

HOT void hashsoc_queue_write(struct queue *queue, const struct label *label, size_t size, void *to)
{
	struct row row = take_row(queue, &queue->copy, 1);

	*row.label = *label;
	add_copy(&row, (const uint8_t *)(row.label + 1) - size, size, to);
}
