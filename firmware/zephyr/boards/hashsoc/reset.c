/* A reset does not reload RAM. So the first boot saves the initialised data, and each later one restores it. */
#include <stdbool.h>
#include <string.h>
#include <zephyr/arch/cpu.h>
#include <zephyr/devicetree.h>
#include <zephyr/init.h>
#include <zephyr/irq.h>
#include <zephyr/platform/hooks.h>

extern char __data_region_start[], __data_region_end[], __data_image[];

static volatile bool first_boot = true;

void soc_prep_hook(void)
{
	const size_t size = __data_region_end - __data_region_start;

	if (first_boot)
		memcpy(__data_image, __data_region_start, size);
	else
		memcpy(__data_region_start, __data_image, size);
	first_boot = false;

	/*
	 * sys_reboot() resets only the CPU, and a boot loader resets nothing. An interrupt from before would come before the
	 * kernel has a stack for it.
	 */
	__asm__ volatile("csrw %0, zero" : : "i"(DT_REG_ADDR_BY_NAME(DT_NODELABEL(intc0), irq_mask)));
	sys_write32(0, DT_REG_ADDR_BY_NAME(DT_NODELABEL(timer0), ev_enable));
}

/*
 * The controller's driver turns interrupts on, but until the first thread runs there is no stack for them. A start that
 * took longer than a tick would crash. That thread turns them on again.
 */
static int hold_interrupts(void)
{
	(void)irq_lock();
	return 0;
}

SYS_INIT(hold_interrupts, PRE_KERNEL_1, UTIL_INC(CONFIG_INTC_INIT_PRIORITY));
