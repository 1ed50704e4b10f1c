/* Where Zephyr would halt in silence, say why, with or without a console, and end a simulation. */
#include "guard.h"
#include "watchdog.h"

#include <hashsoc/stop.h>
#include <string.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/reboot.h>

static void send(const char *text)
{
	for (; *text; text++) {
		while (HASHSOC_CSR_UART_TXFULL) {
		}
		HASHSOC_CSR_UART_RXTX = *text;
	}
}

static void append_address(char *text, const char *before, uint32_t address)
{
	char *end = text + strlen(strcat(text, before));

	for (int shift = 28; shift >= 0; shift -= 4)
		*end++ = "0123456789abcdef"[address >> shift & 15];
	*end = '\0';
}

static void append_stack(char *text)
{
	const char *const name = IS_ENABLED(CONFIG_MULTITHREADING) ? k_thread_name_get(_current) : "main";

	if (k_is_in_isr() || k_is_pre_kernel())
		strcat(text, " on the interrupt stack");
	else if (name && *name)
		strcat(strcat(text, " in the thread "), name);
#ifdef CONFIG_THREAD_STACK_INFO
	else
		append_address(text, " in the thread whose stack starts at 0x", _current->stack_info.start);
#endif
}

FUNC_NORETURN void arch_system_halt(unsigned int reason)
{
	static const char *const causes[] = {
		[K_ERR_CPU_EXCEPTION] = "a CPU exception", [K_ERR_SPURIOUS_IRQ] = "an unhandled interrupt",
		[K_ERR_STACK_CHK_FAIL] = "a stack overflow", [K_ERR_KERNEL_OOPS] = "a kernel oops",
		[K_ERR_KERNEL_PANIC] = "a kernel panic",
	};
	const uint32_t place = csr_read(mepc); /* k_panic() and k_oops() trap too */
	const bool is_alarm = reason == K_ERR_STACK_CHK_FAIL || reason == ERR_NO_MEMORY;
	char text[96 + COND_CODE_1(CONFIG_THREAD_NAME, (CONFIG_THREAD_MAX_NAME_LEN), (0))];

	(void)irq_lock();
	strcpy(text, reason < ARRAY_SIZE(causes) ? causes[reason]
		     : is_alarm			 ? "an access to an address with no memory"
						 : "a fatal error");
	if (reason == K_ERR_STACK_CHK_FAIL)
		append_stack(text);
	if (place) /* an alarm comes a few instructions after its cause */
		append_address(text, is_alarm ? " near 0x" : " at 0x", place);
	if (!WATCHDOG_WILL_RESET)
		hashsoc_tell_end(text, place && reason != K_ERR_STACK_CHK_FAIL ? hashsoc_last_crash() : NULL);
	send("\r\nerror: ");
	send(text);
	send("\r\n");
	if (IS_ENABLED(CONFIG_BOARD_HASHSOC_RESTART))
		sys_reboot(SYS_REBOOT_COLD);
	for (;;) {
	}
}
