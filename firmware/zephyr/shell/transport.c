/*
 * A transport for Zephyr's shell on the UART, which is otherwise the stock one: its handle, options and logging stay.
 *
 * The stock transport moves input into a small ring, and drops what does not fit. Here it waits in the UART's deep FIFO
 * until the shell or a command takes it, and a loss is reported. The interrupt only wakes the shell.
 */
#include "parts.h"

#include <hashsoc/shell.h>
#include <hashsoc/soc.h>
#include <zephyr/drivers/uart.h>
#include <zephyr/init.h>

#define UART DT_CHOSEN(zephyr_shell_uart)
#define UART_EVENT_RX 2u

static shell_transport_handler_t notify;
static void *shell;
static bool started;

/* The event stays masked until the FIFO is empty. */
static void wake(const struct device *uart, void *unused)
{
	HASHSOC_CSR_UART_EV_ENABLE = 0;
	notify(SHELL_TRANSPORT_EVT_RX_RDY, shell);
}

static int init(const struct shell_transport *transport, const void *uart, shell_transport_handler_t handler,
		void *context)
{
	notify = handler;
	shell = context;
	hashsoc_print_banner();
#ifdef CONFIG_UART_INTERRUPT_DRIVEN /* then Zephyr's driver has the interrupt */
	return uart_irq_callback_set(uart, wake);
#else
	IRQ_CONNECT(DT_IRQN(UART), DT_IRQ(UART, priority), wake, NULL, 0);
	irq_enable(DT_IRQN(UART));
	return 0;
#endif
}

static int uninit(const struct shell_transport *transport)
{
	HASHSOC_CSR_UART_EV_ENABLE = 0;
	return 0;
}

static int enable(const struct shell_transport *transport, bool blocking)
{
	return 0;
}

static int write(const struct shell_transport *transport, const void *data, size_t size, size_t *count)
{
	hashsoc_console_write(data, size);
	*count = size;
	return 0;
}

static int read(const struct shell_transport *transport, void *data, size_t size, size_t *count)
{
	*count = 0;
	/* shell_start() reads to throw away what has come so far. At boot, that is the first command. */
	if (IS_ENABLED(CONFIG_SHELL_AUTOSTART) && !started) {
		started = true;
		wake(NULL, NULL);
		return 0;
	}

	const int key = hashsoc_shell_next_key(shell);

	if (key == NO_KEY) {
		HASHSOC_CSR_UART_EV_ENABLE = UART_EVENT_RX;
		return 0;
	}
	/* When a bypass ends, the shell reads no further until it is woken. */
	if (shell_backend_uart_get_ptr()->ctx->bypass)
		wake(NULL, NULL);
	*(char *)data = (char)key;
	*count = 1;
	return 0;
}

static int replace_transport(void)
{
	static const struct shell_transport_api api = {
		.init = init, .uninit = uninit, .enable = enable, .write = write, .read = read,
	};
	extern struct shell_transport shell_transport_uart; /* private: the serial backend's */

	shell_transport_uart.api = &api;
	return 0;
}

SYS_INIT(replace_transport, PRE_KERNEL_2, 0);
