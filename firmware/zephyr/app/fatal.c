/* The shell is the whole application. Where Zephyr would halt, it starts again, as on bare metal. */
#include <hashsoc/print.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/reboot.h>

void k_sys_fatal_error_handler(unsigned int reason, const struct arch_esf *frame)
{
	hashsoc_print("\nerror: Zephyr's fatal error %u at 0x%08x; restarting\n", reason, frame ? (unsigned)frame->mepc : 0);
	sys_reboot(SYS_REBOOT_COLD);
}
