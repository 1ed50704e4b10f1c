/* Two lists of jobs take turns: the engine runs one while the CPU fills the other. */
#include "queue.h"

/* An idle engine should not wait for a full list. So the first is short, and each gives the time to fill a longer. */
#define FIRST_LIST_JOBS 5
#define LIST_GROWTH 3

_Static_assert(offsetof(struct queue, values) == offsetof(struct queue, label) + sizeof(struct label),
	       "a label and its values are one message");

void hashsoc_open_queue(struct queue *queue, enum hashsoc_engine engine, const struct hash_kind *chain, unsigned lg_w)
{
	const size_t value_bytes = chain->job.output_bytes;

	queue->engine = engine;
	queue->error = 0;
	queue->work_of_a_job = value_bytes << (lg_w - 1);
	queue->running_jobs = 0;
	queue->filling = queue->lists;
	queue->count = 0;
	queue->limit = FIRST_LIST_JOBS;
	queue->copy = iteration_job(context_at(chain->job.state), NULL, 0, NULL, NULL, value_bytes, 0);
}

static inline void finish_running_list(struct queue *queue)
{
	queue->running_jobs = 0;
}

HOT void hashsoc_submit_jobs(struct queue *queue)
{
	const size_t count = queue->count, longer = LIST_GROWTH * queue->limit;
	struct job_list *const list = queue->filling;

	if (count == 0)
		return;
	queue->filling = list == queue->lists ? list + 1 : list - 1;
	queue->count = 0;
	queue->limit = longer < LIST_JOBS ? longer : LIST_JOBS;
	finish_running_list(queue);
	if (!queue->error && !(queue->error = hashsoc_batch(queue->engine, list->jobs, count, NULL)))
		queue->running_jobs = count;
}

HOT int hashsoc_await(struct queue *queue, const void *result, size_t size)
{
	hashsoc_submit_jobs(queue);
	queue->limit = FIRST_LIST_JOBS;
	finish_running_list(queue);
	(void)result, (void)size;
	return queue->error;
}

/* The label is copied in its turn, since a hash that is still queued may need the one before. */
HOT void hashsoc_begin_values(struct queue *queue, const struct hash_kind *kind, const struct label *label)
{
	const size_t index = take_job(queue);
	struct job_list *const list = queue->filling;

	queue->start = context_at(kind->job.state);
	queue->first = queue->values - kind->job.length;
	queue->end = queue->values;
	list->labels[index] = *label;
	list->jobs[index] = iteration_job(queue->start, NULL, 0, &list->labels[index], &queue->label, sizeof(*label), 0);
}

void hashsoc_absorb_values(struct queue *queue)
{
	const size_t size = (size_t)(queue->end - queue->first);

	if (hashsoc_await(queue, queue->first, size) == 0) {
		if (queue->start != &queue->earlier_values)
			hashsoc_copy(&queue->earlier_values, queue->start);
		queue->start = &queue->earlier_values;
		queue->error = hashsoc_update(&queue->earlier_values, queue->first, size);
	}
	queue->first = queue->end = queue->values;
}

HOT void hashsoc_hash_values(struct queue *queue, void *output)
{
	const size_t index = take_job(queue);

	queue->filling->jobs[index] = continuation_job(queue->start, queue->first, (size_t)(queue->end - queue->first),
						       output, queue->copy.output_bytes);
}
