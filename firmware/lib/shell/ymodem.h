/* A YMODEM batch receiver on the console, after Forsberg's "XMODEM/YMODEM Protocol Reference" of 1988. */
#ifndef HASHSOC_YMODEM_H
#define HASHSOC_YMODEM_H

#include <stddef.h>
#include <stdint.h>

#define HASHSOC_YMODEM_BLOCK_BYTES 1024

/* Each call returns 0, or a negative errno that cancels the transfer. None may print. */
struct hashsoc_ymodem_sink {
	int (*begin)(void *user, const char *name);
	int (*data)(void *user, const void *data, size_t size); /* in order, once, and without padding */
	int (*end)(void *user); /* the file is whole */
};

/*
 * Receives a batch. Returns 0, the sink's error, or an error of the transfer, which *cause then describes. The line is
 * quiet afterwards, and free for text.
 */
int hashsoc_ymodem_receive(const struct hashsoc_ymodem_sink *sink, void *user,
			   uint8_t block[HASHSOC_YMODEM_BLOCK_BYTES], const char **cause);

#endif
