/* Text for the console. Internal. */
#ifndef HASHSOC_PRINT_H
#define HASHSOC_PRINT_H

#include <stddef.h>

/* printf with %s, %c, %d, %u, %x and %%, and a width that may start with '-' or '0'. A newline becomes CR LF. */
void hashsoc_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Lower-case hex. */
void hashsoc_print_hex(const void *data, size_t size);

#endif
