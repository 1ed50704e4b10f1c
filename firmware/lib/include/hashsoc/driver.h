/*
 * The engine's registers. Internal. It is all inline, because a short hash is mostly this code.
 *
 * A port supplies <hashsoc_port.h> with:
 *   int  hashsoc_port_claim(void);       the engine is the caller's; or -EBUSY
 *   void hashsoc_port_release(void);
 *   int  hashsoc_port_wait(size_t work); sleeps until the engine is idle if `work` bytes are worth it and sleeping is
 *                                        allowed, else returns at once; -ETIMEDOUT if the engine overran
 */
#ifndef HASHSOC_DRIVER_H
#define HASHSOC_DRIVER_H

#include <errno.h>
#include <hashsoc/compiler.h>
#include <hashsoc/hashsoc.h>
#include <hashsoc/job.h>
#include <hashsoc/ranges.h>
#include <hashsoc/soc.h>
#include <hashsoc_port.h>

/* Stores reach memory in order, so only the compiler must be kept from moving them past a register access. */
HASHSOC_INLINE void hashsoc_barrier(void)
{
	__asm__ volatile("" : : : "memory");
}

HASHSOC_INLINE bool hashsoc_engine_matches(void)
{
	return HASHSOC_CSR_HASH_IDENTITY == HASHSOC_IDENTITY;
}

/* `operation` is the job's. As a constant, it spares the writing of the registers that it ignores. */
HASHSOC_INLINE void hashsoc_engine_start(const struct hashsoc_job *job, uint32_t operation)
{
	hashsoc_barrier();
	HASHSOC_CSR_HASH_SOURCE = (uintptr_t)job->source;
	HASHSOC_CSR_HASH_LENGTH = job->length;
	if (operation != HASHSOC_JOB_ABSORB) {
		HASHSOC_CSR_HASH_OUTPUT = (uintptr_t)job->output;
		HASHSOC_CSR_HASH_OUTPUT_BYTES = job->output_bytes;
	}
	if (operation != HASHSOC_JOB_HASH)
		HASHSOC_CSR_HASH_STATE = (uintptr_t)job->state;
	if (operation == HASHSOC_JOB_ITERATE || operation == HASHSOC_JOB_HMAC) {
		HASHSOC_CSR_HASH_OPERAND = (uintptr_t)job->operand;
		HASHSOC_CSR_HASH_STEPS = job->steps;
	}
	HASHSOC_CSR_HASH_CONTROL = job->control;
}

HASHSOC_INLINE uint32_t hashsoc_engine_idle_status(void)
{
	uint32_t status;

	while ((status = HASHSOC_CSR_HASH_STATUS) & HASHSOC_STATUS_BUSY) {
	}
	hashsoc_barrier();
	return status;
}

/* Polls until the engine is idle, and returns how it fared. */
HASHSOC_INLINE int hashsoc_engine_poll(void)
{
	const uint32_t status = hashsoc_engine_idle_status();

	if (hashsoc_likely(status == HASHSOC_ERROR_NONE))
		return 0;
	switch (status / HASHSOC_STATUS_ERROR) {
	case HASHSOC_ERROR_ALGORITHM:
	case HASHSOC_ERROR_JOB:
	case HASHSOC_ERROR_LENGTH:
	case HASHSOC_ERROR_CONTEXT:
		return -EINVAL;
	default:
		return -EIO;
	}
}

HASHSOC_INLINE void hashsoc_engine_abort(void)
{
	HASHSOC_CSR_HASH_ABORT = 1;
	hashsoc_engine_poll();
}

/* Waits in the port's way for a job or a batch of about `work` bytes. */
HASHSOC_INLINE int hashsoc_engine_wait(size_t work)
{
	int error = hashsoc_port_wait(work);

	if (!error)
		return hashsoc_engine_poll();
	hashsoc_engine_abort();
	return error;
}

#endif
