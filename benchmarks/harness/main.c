/* Makes a call in each of its placements, checks the output, and prints a line with the figure. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These two are as in program.py. */
#define FIRST_PLACEMENT (HASHSOC_MAIN_RAM_ORIGIN + HASHSOC_MAIN_RAM_SIZE - 24 * 1024)

struct placement {
	int32_t (*task)(const struct call *call, uint32_t runs);
	uint32_t runs;
	uintptr_t stack;  /* only its place in the cache counts */
	const void *right; /* what the output must be */
	struct call call; /* with the algorithm's name for the algorithm */
};

void fail(int error)
{
	printf("a call gave %d\n", error);
	abort();
}

static __attribute__((noinline)) int32_t run(const struct placement *placement)
{
	const size_t gap = ((uintptr_t)__builtin_frame_address(0) - placement->stack) % CACHE_BYTES;
	struct call *const call = __builtin_alloca(gap + sizeof(*call));

	*call = placement->call;
	call->algorithm = hashsoc_find((const char *)call->algorithm);
	return placement->task(call, placement->runs);
}

int main(void)
{
	for (const struct placement *each = (void *)FIRST_PLACEMENT; each->task; each++) {
		const int32_t figure = run(each);

		if (memcmp(each->call.out, each->right, each->call.out_bytes))
			printf("the output is wrong\n");
		else
			printf("figure: %ld\n", (long)figure);
	}
	return 0;
}
