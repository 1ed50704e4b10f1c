/* The shell is the whole application. Where Zephyr would halt, it starts again, as on bare metal. */
#include <hashsoc/shell.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/reboot.h>

void report_trap(unsigned cause, unsigned address);

void k_sys_fatal_error_handler(unsigned int reason, const struct arch_esf *frame)
{
	report_trap(csr_read(mcause), frame ? frame->mepc : 0);
	sys_reboot(SYS_REBOOT_COLD);
}
