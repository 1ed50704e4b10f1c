/* What GCC calls for atomics on a CPU that has no instructions for them. With one hart, masking interrupts is enough. */
#include "../runtime.h"

#include <stdbool.h>
#include <string.h>

#define INTERRUPTS_ON 8 /* in mstatus */

static inline uint32_t mask(void)
{
	uint32_t status;

	__asm__ volatile("csrrci %0, mstatus, %1" : "=r"(status) : "i"(INTERRUPTS_ON) : "memory");
	return status & INTERRUPTS_ON;
}

static inline void unmask(const uint32_t *was_on)
{
	__asm__ volatile("csrs mstatus, %0" : : "r"(*was_on) : "memory");
}

/* The rest of the block is atomic. */
#define MASKED const uint32_t was_on __attribute__((cleanup(unmask))) = mask()

/* GCC takes these names for its own, so only the assembler is told them. The memory order, which comes last, is moot. */
#define DEFINE(result, name, ...) \
	WEAK result our##name(__VA_ARGS__) __asm__(#name); \
	result our##name(__VA_ARGS__)

#define CHANGE(type, name, new_value, result) \
	DEFINE(type, name, type *at, type value) { MASKED; const type old = *at; *at = new_value; return result; }

#define OPERATION(type, bytes, name, new_value) \
	CHANGE(type, __atomic_fetch_##name##_##bytes, new_value, old) \
	CHANGE(type, __sync_fetch_and_##name##_##bytes, new_value, old) \
	CHANGE(type, __sync_##name##_and_fetch_##bytes, new_value, *at)

#define ATOMICS(type, bytes) \
	OPERATION(type, bytes, add, old + value) \
	OPERATION(type, bytes, sub, old - value) \
	OPERATION(type, bytes, and, old & value) \
	OPERATION(type, bytes, or, old | value) \
	OPERATION(type, bytes, xor, old ^ value) \
	OPERATION(type, bytes, nand, ~(old & value)) \
	CHANGE(type, __atomic_exchange_##bytes, value, old) \
	CHANGE(type, __atomic_store_##bytes, value, old) \
	CHANGE(type, __sync_lock_test_and_set_##bytes, value, old) \
	DEFINE(type, __atomic_load_##bytes, const type *at) { MASKED; return *at; } \
	DEFINE(bool, __atomic_compare_exchange_##bytes, type *at, type *expected, type value) \
	{ return our__atomic_compare_exchange(bytes, at, expected, &value); } \
	DEFINE(bool, __sync_bool_compare_and_swap_##bytes, type *at, type expected, type value) \
	{ return our__atomic_compare_exchange(bytes, at, &expected, &value); } \
	DEFINE(type, __sync_val_compare_and_swap_##bytes, type *at, type expected, type value) \
	{ our__atomic_compare_exchange(bytes, at, &expected, &value); return expected; }

DEFINE(bool, __atomic_compare_exchange, size_t size, void *at, void *expected, const void *value)
{
	MASKED;
	const bool equal = memcmp(at, expected, size) == 0;

	memcpy(equal ? at : expected, equal ? value : at, size);
	return equal;
}

/* `value` and `old` may be the same. */
DEFINE(void, __atomic_exchange, size_t size, uint8_t *at, const uint8_t *value, uint8_t *old)
{
	MASKED;
	for (size_t i = 0; i < size; i++) {
		const uint8_t byte = at[i];

		at[i] = value[i];
		old[i] = byte;
	}
}

DEFINE(void, __atomic_load, size_t size, const void *at, void *value) { MASKED; memcpy(value, at, size); }
DEFINE(void, __atomic_store, size_t size, void *at, const void *value) { MASKED; memcpy(at, value, size); }
DEFINE(bool, __atomic_is_lock_free, void) { return true; } /* so a handler may use them */

ATOMICS(uint8_t, 1)
ATOMICS(uint16_t, 2)
ATOMICS(uint32_t, 4)
ATOMICS(uint64_t, 8)
