/* What monitor.c needs of its target: monitor_soc.c or monitor_native.c. */
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t (*monitor_call)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
				  uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

struct monitor_function {
	const char *name;
	void (*function)(void);
};

#define FUNCTION(name) {#name, (void (*)(void))name}

extern const struct monitor_function monitor_target_functions[];

/* Aligned to 8. */
void *monitor_allocate(size_t size);
void monitor_free_all(void);

#ifdef __riscv
#include <hashsoc/cpu.h>
#define monitor_cycles hashsoc_cycles
#else
#define monitor_cycles() 0
#endif
