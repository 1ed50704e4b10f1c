#include <hashsoc/print.h>
#include <hashsoc/shell.h>
#include <stdarg.h>
#include <string.h>

static const char DIGITS[] = "0123456789abcdef";

static void put(char c)
{
	if (c == '\n')
		hashsoc_console_write("\r", 1);
	hashsoc_console_write(&c, 1);
}

/* Writes backwards from `end`. */
static char *format_number(char *end, unsigned value, unsigned base)
{
	*--end = '\0';
	do {
		*--end = DIGITS[value % base];
	} while (value /= base);
	return end;
}

void hashsoc_print(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	for (; *format; format++) {
		if (*format != '%' || *++format == '%') {
			put(*format);
			continue;
		}

		const bool left = *format == '-';
		const char fill = *format == '0' ? '0' : ' ';
		char buffer[12] = "", *text = buffer;
		size_t width = 0;

		for (format += left; *format >= '0' && *format <= '9'; format++)
			width = 10 * width + (size_t)(*format - '0');
		if (*format == 's') {
			text = va_arg(arguments, char *);
		} else if (*format == 'c') {
			buffer[0] = (char)va_arg(arguments, int);
		} else {
			const unsigned value = va_arg(arguments, unsigned);
			const bool negative = *format == 'd' && (int)value < 0;

			text = format_number(buffer + sizeof(buffer), negative ? -value : value, *format == 'x' ? 16 : 10);
			if (negative)
				*--text = '-';
		}

		size_t spare = width > strlen(text) ? width - strlen(text) : 0;

		for (; spare && !left; spare--)
			put(fill);
		while (*text)
			put(*text++);
		for (; spare; spare--)
			put(' ');
	}
	va_end(arguments);
}

void hashsoc_print_hex(const void *data, size_t size)
{
	for (const uint8_t *byte = data; size; size--, byte++)
		hashsoc_console_write((char[]){DIGITS[*byte >> 4], DIGITS[*byte & 15]}, 2);
}
