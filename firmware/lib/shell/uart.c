/* The UART, polled. Its deep receive FIFO holds what arrives while a command runs. */
#include <errno.h>
#include <hashsoc/cpu.h>
#include <hashsoc/shell.h>
#include <hashsoc/soc.h>

#define UART_EVENT_RX 2u

void hashsoc_console_write(const void *data, size_t size)
{
	for (const uint8_t *byte = data; size; size--) {
		while (HASHSOC_CSR_UART_TXFULL) {
		}
		HASHSOC_CSR_UART_RXTX = *byte++;
	}
}

static inline int take_byte(void)
{
	const int byte = (int)HASHSOC_CSR_UART_RXTX;

	HASHSOC_CSR_UART_EV_PENDING = UART_EVENT_RX;
	return byte;
}

static __attribute__((noinline)) int drop_all(void)
{
	while (!HASHSOC_CSR_UART_RXEMPTY)
		take_byte();
	return -EOVERFLOW;
}

static __attribute__((noinline)) int await_byte(uint32_t timeout_ms)
{
	for (uint32_t since = hashsoc_cycles(); HASHSOC_CSR_UART_RXEMPTY;) {
		if (timeout_ms == 0)
			return -ETIMEDOUT;
		if (hashsoc_cycles() - since >= HASHSOC_CLOCK_HZ / 1000) {
			since += HASHSOC_CLOCK_HZ / 1000;
			timeout_ms--;
		}
	}
	return take_byte();
}

/* The UART does not record a loss. But only reading makes room, so after a loss its FIFO is still full here. */
int hashsoc_console_read(uint32_t timeout_ms)
{
	const uint32_t empty = HASHSOC_CSR_UART_RXEMPTY, full = HASHSOC_CSR_UART_RXFULL;

	if (__builtin_expect(empty | full, 0))
		return full ? drop_all() : await_byte(timeout_ms);
	return take_byte();
}
