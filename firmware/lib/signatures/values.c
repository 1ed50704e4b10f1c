#include "values.h"

HOT void hashsoc_begin_values(struct queue *queue, struct values *values, const struct hash_kind *kind,
			      const struct label *label)
{
	values->start = kind->start;
	values->first = values->room - kind->label_bytes;
	values->end = values->room;
	hashsoc_queue_write(queue, label, kind->label_bytes, values->first);
}

void hashsoc_absorb_values(struct queue *queue, struct values *values)
{
	const size_t size = (size_t)(values->end - values->first);

	hashsoc_await(queue, values->start, sizeof(*values->start)); /* the engine may have written its waiting bytes */
	if (hashsoc_await(queue, values->first, size) == 0) {
		if (values->start != &values->earlier)
			hashsoc_copy(&values->earlier, values->start);
		values->start = &values->earlier;
		queue->error = hashsoc_update(&values->earlier, values->first, size);
	}
	values->first = values->end = values->room;
}

HOT void hashsoc_hash_values(struct queue *queue, const struct values *values, void *output)
{
	const size_t size = (size_t)(values->end - values->first);

	*take_row(queue, &queue->copy, 1).job =
		continuation_job(values->start, values->first, size, output, queue->copy.value_bytes);
}
