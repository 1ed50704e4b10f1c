/*
 * The driver of the LEDs and the buttons. Zephyr 4.0's own for these cores keeps an address where the API expects the mask
 * of pins, so with CONFIG_ASSERT any use of a pin is a panic.
 */
#define DT_DRV_COMPAT hashsoc_gpio

#include "../../driver/device_api.h"

#include <zephyr/drivers/gpio.h>
#include <zephyr/drivers/gpio/gpio_utils.h>
#include <zephyr/irq.h>

/* An output has only the first. */
struct registers {
	uint32_t levels, on_any_change, on_falling, status, pending, enabled;
};

struct config {
	struct gpio_driver_config common;
	volatile struct registers *registers;
	gpio_flags_t direction;
};

struct data {
	struct gpio_driver_data common;
	sys_slist_t callbacks;
};

#define CONFIG_OF(port) ((const struct config *)(port)->config)
#define REGISTERS(port) (CONFIG_OF(port)->registers)
#define CALLBACKS(port) (&((struct data *)(port)->data)->callbacks)

static int change(const struct device *port, uint32_t cleared, uint32_t flipped)
{
	const unsigned key = irq_lock();

	REGISTERS(port)->levels = (REGISTERS(port)->levels & ~cleared) ^ flipped;
	irq_unlock(key);
	return 0;
}

static int set_masked(const struct device *port, gpio_port_pins_t mask, gpio_port_value_t value)
{
	return change(port, mask, value & mask);
}

static int set(const struct device *port, gpio_port_pins_t pins)
{
	return change(port, pins, pins);
}

static int clear(const struct device *port, gpio_port_pins_t pins)
{
	return change(port, pins, 0);
}

static int toggle(const struct device *port, gpio_port_pins_t pins)
{
	return change(port, 0, pins);
}

static int get(const struct device *port, gpio_port_value_t *value)
{
	*value = REGISTERS(port)->levels;
	return 0;
}

static int configure(const struct device *port, gpio_pin_t pin, gpio_flags_t flags)
{
	if ((flags & (GPIO_DIR_MASK | GPIO_SINGLE_ENDED | GPIO_PULL_UP | GPIO_PULL_DOWN)) != CONFIG_OF(port)->direction)
		return -ENOTSUP;
	if (flags & (GPIO_OUTPUT_INIT_LOW | GPIO_OUTPUT_INIT_HIGH))
		return set_masked(port, BIT(pin), flags & GPIO_OUTPUT_INIT_HIGH ? BIT(pin) : 0);
	return 0;
}

static int configure_interrupt(const struct device *port, gpio_pin_t pin, enum gpio_int_mode mode, enum gpio_int_trig edge)
{
	volatile struct registers *const registers = REGISTERS(port);

	if (CONFIG_OF(port)->direction != GPIO_INPUT || mode == GPIO_INT_MODE_LEVEL)
		return -ENOTSUP;

	const unsigned key = irq_lock();

	WRITE_BIT(registers->on_any_change, pin, edge == GPIO_INT_TRIG_BOTH);
	WRITE_BIT(registers->on_falling, pin, edge == GPIO_INT_TRIG_LOW);
	registers->pending = BIT(pin); /* choosing an edge may look like one */
	WRITE_BIT(registers->enabled, pin, mode == GPIO_INT_MODE_EDGE);
	irq_unlock(key);
	return 0;
}

static int manage_callback(const struct device *port, struct gpio_callback *callback, bool adds)
{
	return gpio_manage_callback(CALLBACKS(port), callback, adds);
}

static __maybe_unused void on_edge(const struct device *port)
{
	const uint32_t pins = REGISTERS(port)->pending & REGISTERS(port)->enabled;

	REGISTERS(port)->pending = pins;
	gpio_fire_callbacks(CALLBACKS(port), port, pins);
}

static DEVICE_API(gpio, api) = {
	.pin_configure = configure, .port_get_raw = get, .port_set_masked_raw = set_masked, .port_set_bits_raw = set,
	.port_clear_bits_raw = clear, .port_toggle_bits = toggle, .pin_interrupt_configure = configure_interrupt,
	.manage_callback = manage_callback,
};

#define DEFINE_PORT(n) \
	static int init_##n(const struct device *port) \
	{ \
		IF_ENABLED(DT_INST_IRQ_HAS_IDX(n, 0), ( \
			IRQ_CONNECT(DT_INST_IRQN(n), 0, on_edge, DEVICE_DT_INST_GET(n), 0); \
			irq_enable(DT_INST_IRQN(n)); \
		)) \
		return 0; \
	} \
	static const struct config config_##n = { \
		{GPIO_PORT_PIN_MASK_FROM_DT_INST(n)}, (void *)DT_INST_REG_ADDR(n), \
		DT_INST_IRQ_HAS_IDX(n, 0) ? GPIO_INPUT : GPIO_OUTPUT, \
	}; \
	static struct data data_##n; \
	DEVICE_DT_INST_DEFINE(n, init_##n, NULL, &data_##n, &config_##n, PRE_KERNEL_2, CONFIG_GPIO_INIT_PRIORITY, &api);

DT_INST_FOREACH_STATUS_OKAY(DEFINE_PORT)
