/* Turns the supervisor's alarms on, and makes them fatal errors. */
#include "guard.h"

#include <hashsoc/stop.h>
#include <kernel_internal.h>
#include <zephyr/init.h>
#include <zephyr/linker/linker-defs.h>

K_THREAD_STACK_DECLARE(z_main_stack, CONFIG_MAIN_STACK_SIZE);

uintptr_t hashsoc_thread_limit;

/* The kernel starts on the interrupts' stack. With no threads it then moves to main's, by no switch. */
static int start(void)
{
	hashsoc_thread_limit = IS_ENABLED(CONFIG_MULTITHREADING) ? (uintptr_t)z_interrupt_stacks : (uintptr_t)z_main_stack;
	sys_write32(hashsoc_thread_limit, STACK_LIMIT);
	csr_set(mie, ALARMS);
	return 0;
}

#ifdef CONFIG_MULTITHREADING
SYS_INIT(start, EARLY, 0);
#else
SYS_INIT(start, POST_KERNEL, 0);
#endif

/* Stores have been lost, perhaps the kernel's, so it cannot go on without the thread as it may after other errors. */
FUNC_NORETURN void hashsoc_report_alarm(uint32_t alarms)
{
	const unsigned reason = alarms & STACK_ALARM ? K_ERR_STACK_CHK_FAIL : ERR_NO_MEMORY;

	/* Only an interrupt of a thread notes the place. Where the supervisor had to reset the CPU, `mie` is zero. */
	if ((int32_t)csr_read(mcause) >= 0 || !csr_read(mie) || k_is_in_isr())
		csr_write(mepc, 0);
	k_sys_fatal_error_handler(reason, NULL);
	k_fatal_halt(reason);
}

#ifdef TELLS_CALLERS
const struct arch_esf *hashsoc_last_trap;

const struct hashsoc_crash *hashsoc_last_crash(void)
{
	static struct hashsoc_crash crash;
	const struct arch_esf *const trap = hashsoc_last_trap;
	uintptr_t start = (uintptr_t)z_interrupt_stacks, size = sizeof(z_interrupt_stacks);

	if (!trap)
		return NULL;
	if ((uintptr_t)trap - start >= size) {
		start = COND_CODE_1(CONFIG_MULTITHREADING, (_current->stack_info.start), ((uintptr_t)z_main_stack));
		size = COND_CODE_1(CONFIG_MULTITHREADING, (_current->stack_info.size), (sizeof(z_main_stack)));
	}
	crash = (struct hashsoc_crash){
		.pc = trap->mepc, .ra = trap->ra, .sp = (uintptr_t)(trap + 1), .fp = trap->s0,
		.stack_start = start, .stack_end = start + size,
		.code_start = (uintptr_t)__text_region_start, .code_end = (uintptr_t)__text_region_end,
	};
	return &crash;
}
#endif
