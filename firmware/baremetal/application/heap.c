/* The memory that picolibc's malloc() divides. */
#include "../runtime.h"

#include <errno.h>
#include <unistd.h>

#define SPARE_STACK_BYTES 4096 /* the heap leaves these, so that a program can go on after malloc() has failed */

extern char __heap_end[];

WEAK void *sbrk(ptrdiff_t more)
{
	static char *end = __heap_start;
	char *const start = end;
	const uintptr_t limit =
		hashsoc_heap_meets_stack() ? (uintptr_t)__builtin_frame_address(0) - SPARE_STACK_BYTES : (uintptr_t)__heap_end;

	if (more > (ptrdiff_t)hashsoc_free_bytes((uintptr_t)end, limit) || more < __heap_start - end) {
		errno = ENOMEM;
		return (void *)-1;
	}
	end += more;
	hashsoc_keep_stack_above(end);
	return start;
}
