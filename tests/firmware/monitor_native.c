/* The monitor on the host. Each buffer is an allocation of its exact size, so that the sanitizers see any overrun. */
#include <hashsoc/shell.h>
#include <stdio.h>
#include <stdlib.h>

#include "monitor.h"

static void *allocations[1 << 16];
static size_t count;

void *monitor_allocate(size_t size)
{
	return count < sizeof(allocations) / sizeof(*allocations) ? allocations[count++] = malloc(size) : NULL;
}

void monitor_free_all(void)
{
	while (count)
		free(allocations[--count]);
}

void hashsoc_console_write(const void *data, size_t size)
{
	fwrite(data, 1, size, stdout);
	fflush(stdout);
}

int hashsoc_console_read(uint32_t timeout_ms)
{
	int byte = getchar();

	(void)timeout_ms;
	if (byte == EOF)
		exit(0);
	return byte;
}

const struct monitor_function monitor_target_functions[] = {{NULL, NULL}};
