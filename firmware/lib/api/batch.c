/* Many hashes in one call. */
#include "../driver/jobs.h"

/* No core has algorithm 0, so the engine stops here. The job keeps the reason. */
static int refuse(struct hashsoc_job *job, int error)
{
	*job = (struct hashsoc_job){.steps = (size_t)-error};
	return error;
}

/* The engine ignores this job's operand, so the algorithm is kept there. */
static inline int fill_one_shot(struct hashsoc_job *job, const struct hashsoc_algorithm *algorithm, const void *data,
				size_t size, void *output, size_t output_bytes)
{
	if (check_ranges(data, size, output, output_bytes))
		return refuse(job, -EFAULT);
	job->control = algorithm->control | HASHSOC_JOB_BEGINS | HASHSOC_JOB_ENDS;
	job->output_bytes = output_bytes;
	job->source = data;
	job->length = size;
	job->output = output;
	job->operand = algorithm;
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

void hashsoc_job_fence(struct hashsoc_job *job)
{
	job->control |= HASHSOC_JOB_FENCE;
}

/* Why a job cannot run on this engine. Its context may have been closed or reused since the job was filled in. */
static int check_job(const struct hashsoc_job *job, enum hashsoc_engine engine)
{
	if (!job->output)
		return job->steps ? -(int)job->steps : -EINVAL;
	if ((job->control & HASHSOC_JOB_OPERATION_MASK) == HASHSOC_JOB_HASH)
		return check_engine(job->operand, engine);

	const struct hashsoc_context *context = context_at(job->state);
	const bool same_function = ((context->control ^ job->control) & FUNCTION_FIELDS) == 0;

	return context->phase == HASHSOC_ABSORBING && context->engine == engine && same_function ? 0 : -EINVAL;
}

static int run_in_software(const struct hashsoc_job *job)
{
	const struct hashsoc_algorithm *algorithm = job->operand;

	switch (job->control & HASHSOC_JOB_OPERATION_MASK) {
	case HASHSOC_JOB_CONTINUE:
		return hashsoc_software_conclude(context_at(job->state), job->source, job->length, job->output,
						 job->output_bytes);
	case HASHSOC_JOB_HMAC:
		return hashsoc_software_hmac(context_at(job->state), job->source, job->length, context_at(job->operand),
					     job->output);
	case HASHSOC_JOB_ITERATE:
		return hashsoc_software_iterate(context_at(job->state), job->source, job->length, job->operand,
						job->output, job->output_bytes, job->steps);
	default:
		if (job->output_bytes == algorithm->digest_bytes)
			return hashsoc_software_hash(algorithm, job->source, job->length, job->output);
		return hashsoc_xof(algorithm, HASHSOC_SW, job->source, job->length, job->output, job->output_bytes);
	}
}

static __attribute__((noinline)) int software_batch(const struct hashsoc_job *jobs, size_t count, size_t *completed)
{
	for (; *completed < count; ++*completed) {
		const struct hashsoc_job *job = &jobs[*completed];
		int error = check_job(job, HASHSOC_SW);

		if (error || (error = run_in_software(job)))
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
	} else if (engine == HASHSOC_SW) {
		error = software_batch(jobs, count, &done);
	} else if (count) {
		error = hashsoc_hardware_batch(jobs, count, &done);
		if (error == -EINVAL && check_job(&jobs[done], engine))
			error = check_job(&jobs[done], engine);
	}
	if (completed)
		*completed = done;
	return error;
}
