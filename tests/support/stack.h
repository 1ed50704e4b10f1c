/*
 * Holds a call to a size of stack, on bare metal. The supervisor sees the stack pointer itself, so a part of a frame that
 * is never written counts too. A call that needs more ends the program with "the stack overflowed".
 */
#include <hashsoc/soc.h>

#define WITHIN_STACK(bytes, call) \
	({ \
		uintptr_t top_; \
		__asm__ volatile("mv %0, sp" : "=r"(top_)); \
		HASHSOC_CSR_SUPERVISOR_STACK_LIMIT = top_ - (bytes); \
		const int result_ = (call); \
		HASHSOC_CSR_SUPERVISOR_STACK_LIMIT = 0; \
		result_; \
	})
