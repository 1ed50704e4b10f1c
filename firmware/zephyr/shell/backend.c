/*
 * The shell's transport, in the place of Zephyr's serial backend and LiteUART driver. Those stall when they transmit by
 * interrupt, drop what arrives before the shell starts, and lose bytes in a small ring without saying so.
 *
 * Here input waits in the UART's deep FIFO until the shell or a command takes it. The interrupt only wakes the shell.
 */
#include "backend.h"

#include <hashsoc/shell.h>
#include <hashsoc/soc.h>
#include <hashsoc_port.h>
#include <zephyr/init.h>

#define UART DT_CHOSEN(zephyr_shell_uart)
#define UART_EVENT_RX 2u
#define LOG_QUEUE_BYTES 512
#define LOG_TIMEOUT_MS 100

const char hashsoc_os_name[] = "zephyr";

static shell_transport_handler_t notify;
static unsigned measuring_key;

/* Clearing the event would take a byte from the FIFO, so it is masked until the FIFO is empty. */
static void on_input(const void *unused)
{
	HASHSOC_CSR_UART_EV_ENABLE = 0;
	notify(SHELL_TRANSPORT_EVT_RX_RDY, (void *)hashsoc_shell);
}

static int init(const struct shell_transport *transport, const void *config, shell_transport_handler_t handler,
		void *context)
{
	notify = handler;
	IRQ_CONNECT(DT_IRQN(UART), DT_IRQ(UART, priority), on_input, NULL, 0);
	irq_enable(DT_IRQN(UART));
	return 0;
}

static int uninit(const struct shell_transport *transport)
{
	irq_disable(DT_IRQN(UART));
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
	const struct shell_ctx *ctx = hashsoc_shell->ctx;

	*count = 0;
	/* shell_start() reads too, to throw away what has come so far. */
	if (!ctx->ctx.flags.processing) {
		on_input(NULL);
		return 0;
	}
	hashsoc_shell_edited();
	for (int byte; (byte = hashsoc_console_read(0)) != -ETIMEDOUT;) {
		if ((byte = ctx->bypass ? byte : hashsoc_shell_edit(byte)) >= 0) {
			*(char *)data = (char)byte;
			*count = 1;
			return 0;
		}
	}
	HASHSOC_CSR_UART_EV_ENABLE = UART_EVENT_RX;
	return 0;
}

static const struct shell_transport_api api = {init, uninit, enable, write, read};
static const struct shell_transport transport = {&api};

SHELL_DEFINE(shell_hashsoc, HASHSOC_PROMPT, &transport, LOG_QUEUE_BYTES, LOG_TIMEOUT_MS, SHELL_FLAG_OLF_CRLF);
const struct shell *const hashsoc_shell = &shell_hashsoc;

static int start(void)
{
	const struct shell_backend_config_flags flags = SHELL_DEFAULT_BACKEND_CONFIG_FLAGS;

	hashsoc_print_banner();
	return shell_init(hashsoc_shell, NULL, flags, IS_ENABLED(CONFIG_SHELL_LOG_BACKEND), LOG_LEVEL_DBG);
}

SYS_INIT(start, APPLICATION, CONFIG_APPLICATION_INIT_PRIORITY);

/* Interrupts are locked at a moment when no other thread has the engine. */
void hashsoc_measure_begin(void)
{
	for (;; k_msleep(1)) {
		measuring_key = irq_lock();
		if (hashsoc_port_claim() == 0)
			break;
		irq_unlock(measuring_key);
	}
	hashsoc_port_release();
}

void hashsoc_measure_end(void)
{
	irq_unlock(measuring_key);
}
