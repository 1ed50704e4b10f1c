/* Many hashes in one call. */
#include "engines.h"

/* No core has algorithm 0, so the engine stops here. */
static int refuse(struct hashsoc_job *job, int error)
{
	*job = (struct hashsoc_job){0};
	return error;
}

static inline int fill_one_shot(struct hashsoc_job *job, const struct hashsoc_algorithm *algorithm, const void *data,
				size_t size, void *output, size_t output_bytes)
{
	if (check_ranges(data, size, output, output_bytes))
		return refuse(job, -EFAULT);
	job->control = algorithm->control | HASHSOC_JOB_HASH;
	job->output_bytes = output_bytes;
	job->source = data;
	job->length = size;
	job->output = output;
	return 0;
}

int hashsoc_job_init(struct hashsoc_job *job, const struct hashsoc_algorithm *algorithm, const void *data, size_t size,
		     void *digest)
{
	return algorithm ? fill_one_shot(job, algorithm, data, size, digest, algorithm->digest_bytes)
			 : refuse(job, -EINVAL);
}

int hashsoc_job_xof(struct hashsoc_job *job, const struct hashsoc_algorithm *algorithm, const void *data, size_t size,
		    void *output, size_t output_bytes)
{
	if (!algorithm || output_bytes == 0)
		return refuse(job, -EINVAL);
	return algorithm->extendable ? fill_one_shot(job, algorithm, data, size, output, output_bytes)
				     : refuse(job, -ENOTSUP);
}

int hashsoc_job_continue(struct hashsoc_job *job, const struct hashsoc_context *start, const void *data, size_t size,
			 void *output, size_t output_bytes)
{
	if (!is_plain_hash(start) || output_bytes == 0 ||
	    (output_bytes > start->digest_bytes && !start->algorithm->extendable))
		return refuse(job, -EINVAL);
	if (check_ranges(data, size, output, output_bytes))
		return refuse(job, -EFAULT);
	*job = continuation_job(start, data, size, output, output_bytes);
	return 0;
}

int hashsoc_job_hmac(struct hashsoc_job *job, const struct hashsoc_hmac_key *key, const void *data, size_t size,
		     void *tag)
{
	int error = is_prepared(key) ? check_ranges(data, size, tag, key->inner.digest_bytes) : -EINVAL;

	if (error)
		return refuse(job, error);
	*job = hmac_job(&key->inner, data, size, &key->outer, tag);
	return 0;
}

int hashsoc_job_iterate(struct hashsoc_job *job, const struct hashsoc_context *start, const void *prefix,
			size_t prefix_bytes, const void *input, void *output, size_t value_bytes, size_t steps)
{
	int error = check_iteration(start, prefix, prefix_bytes, input, output, value_bytes);

	if (error)
		return refuse(job, error);
	*job = iteration_job(start, prefix, prefix_bytes, input, output, value_bytes, steps);
	return 0;
}

/* NULL for a job that was refused. */
static const struct hashsoc_algorithm *algorithm_of(const struct hashsoc_job *job)
{
	const struct hashsoc_algorithm *const *entry = hashsoc_algorithms;

	while (*entry && ((*entry)->control ^ job->control) & HASHSOC_JOB_ALGORITHM_MASK)
		entry++;
	return *entry;
}

/* As the hardware checks a header. The context may have been closed or reused since the job was filled in. */
static bool suits(const struct hashsoc_job *job, const void *count, enum hashsoc_purpose purpose)
{
	const struct hashsoc_context *const context = context_at(count);

	return is_open_for(context, purpose) && context->engine == HASHSOC_SW &&
	       ((context->control ^ job->control) & FUNCTION_FIELDS) == 0;
}

static int run_in_software(const struct hashsoc_job *job)
{
	const uint32_t operation = job->control & HASHSOC_JOB_OPERATION_MASK;

	if (operation == HASHSOC_JOB_HASH) {
		const struct hashsoc_algorithm *const algorithm = algorithm_of(job);
		const int error = check_engine(algorithm, HASHSOC_SW);

		if (error)
			return error;
		if (job->output_bytes == algorithm->digest_bytes)
			return hashsoc_software_hash(algorithm, job->source, job->length, job->output);
		return hashsoc_xof(algorithm, HASHSOC_SW, job->source, job->length, job->output, job->output_bytes);
	}

	const struct hashsoc_context *const start = context_at(job->state);

	if (!suits(job, job->state, operation == HASHSOC_JOB_HMAC ? HASHSOC_FOR_HMAC : HASHSOC_FOR_HASH))
		return -EINVAL;
	if (operation == HASHSOC_JOB_CONTINUE)
		return hashsoc_software_conclude(start, job->source, job->length, job->output, job->output_bytes);
	if (operation == HASHSOC_JOB_ITERATE)
		return hashsoc_software_iterate(start, job->source, job->length, job->operand, job->output,
						job->output_bytes, job->steps);
	if (!suits(job, job->operand, HASHSOC_FOR_HMAC))
		return -EINVAL;
	return hashsoc_software_hmac(start, job->source, job->length, context_at(job->operand), job->output);
}

int hashsoc_software_batch(const struct hashsoc_job *jobs, size_t count, size_t *completed)
{
	for (*completed = 0; *completed < count; ++*completed) {
		const struct hashsoc_job *const job = &jobs[*completed];
		const bool spares_the_batch = !overlapping(job->output, job->output_bytes, jobs, count * sizeof(*jobs));
		const int error = spares_the_batch ? run_in_software(job) : -EINVAL;

		if (error)
			return error;
	}
	return 0;
}

int hashsoc_batch(enum hashsoc_engine engine, const struct hashsoc_job *jobs, size_t count, size_t *completed)
{
	size_t done = 0;
	int error = 0;

	if (engine != HASHSOC_HW && engine != HASHSOC_SW) {
		error = -EINVAL;
	} else if (count > SIZE_MAX / sizeof(*jobs) || !hashsoc_readable(jobs, count * sizeof(*jobs))) {
		error = -EFAULT;
	} else if (count) {
		error = ON_ENGINE(engine, batch, jobs, count, &done);
	}
	if (error == -EINVAL && engine == HASHSOC_HW && check_engine(algorithm_of(&jobs[done]), engine) == -ENOTSUP)
		error = -ENOTSUP;
	if (completed)
		*completed = done;
	return error;
}
