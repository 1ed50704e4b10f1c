/* Where the benchmark finds long messages. The shell has no heap. */
#include <hashsoc/spare_ram.h>

extern uint8_t __fini_array_end[], __heap_start[], __stacks_start[];

const uint8_t *const hashsoc_constants_end = __fini_array_end;

void *hashsoc_spare_ram(size_t *size)
{
	*size = hashsoc_free_bytes((uintptr_t)__heap_start, (uintptr_t)__stacks_start);
	return __heap_start;
}
