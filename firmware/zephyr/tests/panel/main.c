/* The watchdog, an LED and the tick. The tests run on the second boot: the first lets the watchdog end it. */
#include <zephyr/drivers/gpio.h>
#include <zephyr/drivers/watchdog.h>
#include <zephyr/ztest.h>

#define WARNED 0x600dd09

ZTEST_SUITE(panel, NULL, NULL, NULL, NULL, NULL);

static const struct device *const watchdog = DEVICE_DT_GET(DT_ALIAS(watchdog0));
static __noinit volatile uint32_t mark;
static volatile unsigned warnings;

static void warn(const struct device *device, int channel)
{
	mark = WARNED;
	warnings++;
}

static int start_watchdog(uint32_t milliseconds, uint8_t flags)
{
	const struct wdt_timeout_cfg timeout = {.window.max = milliseconds, .callback = warn, .flags = flags};

	return wdt_install_timeout(watchdog, &timeout) ?: wdt_setup(watchdog, 0);
}

static int hang_once(void)
{
	if (mark != WARNED && start_watchdog(1, WDT_FLAG_RESET_SOC) == 0)
		k_sleep(K_FOREVER);
	return 0;
}

SYS_INIT(hang_once, APPLICATION, 0);

ZTEST(panel, test_the_watchdog_warns_and_resets)
{
	zassert_equal(mark, WARNED);
}

ZTEST(panel, test_the_watchdog_is_fed_and_disabled)
{
	zassert_equal(start_watchdog(1000000, WDT_FLAG_RESET_SOC), -EINVAL);
	zassert_ok(start_watchdog(2, WDT_FLAG_RESET_NONE));
	for (int feeds = 0; feeds < 4; feeds++) {
		k_busy_wait(1000);
		zassert_ok(wdt_feed(watchdog, 0));
	}
	zassert_equal(warnings, 0);
	k_busy_wait(13000); /* past the time of a reset */
	zassert_equal(warnings, 1);
	zassert_ok(wdt_disable(watchdog));
	zassert_ok(start_watchdog(1, WDT_FLAG_RESET_SOC));
	zassert_ok(wdt_disable(watchdog));
	k_busy_wait(2000);
	zassert_equal(warnings, 1);
}

ZTEST(panel, test_an_led_is_lit)
{
	const struct gpio_dt_spec led = GPIO_DT_SPEC_GET(DT_ALIAS(led0), gpios);

	zassert_ok(gpio_pin_configure_dt(&led, GPIO_OUTPUT_ACTIVE));
	zassert_equal(gpio_pin_get_dt(&led), 1);
}

ZTEST(panel, test_a_short_sleep_is_short)
{
	const uint32_t start = k_cycle_get_32();

	k_usleep(100);
	zassert_between_inclusive(k_cyc_to_us_floor32(k_cycle_get_32() - start), 100, 2100);
}
