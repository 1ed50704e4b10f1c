/* Many one-shot hashes in one call. */
#include "engines.h"

#include <hashsoc/job.h>

int hashsoc_job_init(struct hashsoc_job *job, const struct hashsoc_algorithm *algorithm, const void *data, size_t size,
		     void *digest)
{
	int error = algorithm ? check_ranges(data, size, digest, algorithm->digest_bytes) : -EINVAL;

	if (error) {
		/* No core has algorithm 0, so the engine stops here. */
		*job = (struct hashsoc_job){.algorithm = algorithm};
		return error;
	}
	job->control = algorithm->control | HASHSOC_JOB_BEGINS | HASHSOC_JOB_ENDS;
	job->output_bytes = algorithm->digest_bytes;
	job->source = data;
	job->length = size;
	job->output = digest;
	job->state = NULL;
	job->algorithm = algorithm;
	return 0;
}

void hashsoc_job_fence(struct hashsoc_job *job)
{
	job->control |= HASHSOC_JOB_FENCE;
}

/* Why a batch stopped at this job, if the job is to blame. */
static int check_job(const struct hashsoc_job *job, enum hashsoc_engine engine)
{
	int error = check_engine(job->algorithm, engine);

	return error || job->output ? error : -EFAULT;
}

static int software_batch(const struct hashsoc_job *jobs, size_t count, size_t *completed)
{
	for (; *completed < count; ++*completed) {
		const struct hashsoc_job *job = &jobs[*completed];

		if (check_job(job, HASHSOC_SW))
			return -EINVAL;
		hashsoc_software_hash(job->algorithm, job->source, job->length, job->output);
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
		error = (engine == HASHSOC_HW ? hashsoc_hardware_batch(jobs, count, &done)
					      : software_batch(jobs, count, &done));
		if (error == -EINVAL && check_job(&jobs[done], engine))
			error = check_job(&jobs[done], engine);
	}
	if (completed)
		*completed = done;
	return error;
}
