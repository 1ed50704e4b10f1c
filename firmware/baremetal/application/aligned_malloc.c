/* picolibc aligns to 8, where the ABI says 16. The linker sends malloc() here, and so calloc() and realloc() too. */
#include "../runtime.h"

#include <malloc.h>
#include <stddef.h>

WEAK void *__wrap_malloc(size_t size)
{
	return memalign(_Alignof(max_align_t), size);
}
