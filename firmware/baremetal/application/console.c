/* The standard streams, and the library's own printing, on the UART. */
#include <errno.h>
#include <hashsoc/print.h>
#include <hashsoc/shell.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "../runtime.h"

/* A terminal needs CR LF. */
static int put(char c, FILE *stream)
{
	(void)stream;
	if (c == '\n')
		hashsoc_console_write("\r", 1);
	hashsoc_console_write(&c, 1);
	return (unsigned char)c;
}

/* An error would look like the end of the input to most programs, which would then hash only a part of it. */
static int get(FILE *stream)
{
	int byte;

	(void)stream;
	do
		byte = hashsoc_console_read(1000);
	while (byte == -ETIMEDOUT);
	if (byte < 0)
		hashsoc_stop("input came faster than it was read, and some was lost", 0, 0);
	return byte;
}

static FILE uart = FDEV_SETUP_STREAM(put, get, NULL, _FDEV_SETUP_RW);

WEAK FILE *const stdin = &uart, *const stdout = &uart, *const stderr = &uart;

WEAK int isatty(int file)
{
	if (file >= STDIN_FILENO && file <= STDERR_FILENO)
		return 1;
	errno = EBADF;
	return 0;
}

WEAK ssize_t write(int file, const void *data, size_t size)
{
	if (!isatty(file))
		return -1;
	for (size_t i = 0; i < size; i++)
		put(((const char *)data)[i], &uart);
	return (ssize_t)size;
}

/* As from a terminal, it waits only for the first byte. */
WEAK ssize_t read(int file, void *data, size_t size)
{
	size_t count = 0;

	if (!isatty(file))
		return -1;
	while (count < size && (count == 0 || !HASHSOC_CSR_UART_RXEMPTY))
		((char *)data)[count++] = (char)get(&uart);
	return (ssize_t)count;
}

void hashsoc_print(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
}

void hashsoc_print_hex(const void *data, size_t size)
{
	for (const unsigned char *byte = data; size; size--)
		printf("%02x", *byte++);
}
