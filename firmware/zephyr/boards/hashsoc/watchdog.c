/*
 * The watchdog's driver. Zephyr 4.0's own for this core takes the bit that feeds for the one that enables, so it refuses
 * every time-out and cannot be disabled. It also writes single bytes to a register that takes only whole words.
 */
#define DT_DRV_COMPAT hashsoc_watchdog

#include "../../driver/device_api.h"
#include "watchdog.h"

#include <zephyr/drivers/watchdog.h>

bool hashsoc_watchdog_is_taken;
static struct wdt_timeout_cfg timeout; /* none is installed while its window is empty */

static int install(const struct device *device, const struct wdt_timeout_cfg *wanted)
{
	if (hashsoc_watchdog_is_taken)
		return -EBUSY;
	if (timeout.window.max)
		return -ENOMEM;
	if (wanted->window.min || !IN_RANGE(wanted->window.max, 1, WATCHDOG_MOST_MS))
		return -EINVAL;
	if (wanted->flags != WDT_FLAG_RESET_SOC && wanted->flags != WDT_FLAG_RESET_NONE)
		return -ENOTSUP;
	timeout = *wanted;
	return 0;
}

/* No debugger halts this CPU, so a pause for one asks for nothing. */
static int setup(const struct device *device, uint8_t options)
{
	if (options & WDT_OPT_PAUSE_IN_SLEEP)
		return -ENOTSUP;
	if (hashsoc_watchdog_is_taken)
		return -EBUSY;
	if (!timeout.window.max)
		return -EINVAL;
	hashsoc_watchdog_is_taken = true;
	watchdog_start(timeout.window.max, timeout.flags == WDT_FLAG_RESET_SOC);
	HASHSOC_CSR_WATCHDOG0_EV_PENDING = 1;
	HASHSOC_CSR_WATCHDOG0_EV_ENABLE = timeout.callback != NULL;
	return 0;
}

static int disable(const struct device *device)
{
	if (!hashsoc_watchdog_is_taken)
		return -EFAULT;
	watchdog_stop();
	HASHSOC_CSR_WATCHDOG0_EV_ENABLE = 0;
	hashsoc_watchdog_is_taken = false;
	timeout.window.max = 0;
	return 0;
}

static int feed(const struct device *device, int channel)
{
	if (channel != 0 || !hashsoc_watchdog_is_taken)
		return -EINVAL;
	HASHSOC_CSR_WATCHDOG0_CONTROL |= WATCHDOG_FEED;
	return 0;
}

static void on_timeout(const struct device *device)
{
	HASHSOC_CSR_WATCHDOG0_EV_PENDING = 1;
	timeout.callback(device, 0);
}

static int init(const struct device *device)
{
	IRQ_CONNECT(DT_INST_IRQN(0), DT_INST_IRQ(0, priority), on_timeout, DEVICE_DT_INST_GET(0), 0);
	irq_enable(DT_INST_IRQN(0));
	return 0;
}

static DEVICE_API(wdt, api) = {.setup = setup, .disable = disable, .install_timeout = install, .feed = feed};

DEVICE_DT_INST_DEFINE(0, init, NULL, NULL, NULL, PRE_KERNEL_1, CONFIG_KERNEL_INIT_PRIORITY_DEVICE, &api);
