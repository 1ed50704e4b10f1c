/* Takes the place of the driver in a native build. No algorithm has a core there, so nothing may come here. */
#include <stdlib.h>

#include "engines.h"

const struct hashsoc_engine_calls hashsoc_hardware_calls;

int hashsoc_hardware_hash(const struct hashsoc_algorithm *algorithm, const void *data, size_t size, void *digest)
{
	(void)algorithm, (void)data, (void)size, (void)digest;
	abort();
}

int hashsoc_hardware_batch(const struct hashsoc_job *jobs, size_t count, size_t *completed)
{
	(void)jobs, (void)count, (void)completed;
	abort();
}
