/* `hash framed`: runs a command for the host, and sends what it prints in numbered frames. See docs/serial.md. */
#include "commands.h"
#include "frame.h"

#include <string.h>

static struct {
	uint32_t number;
	uint8_t text[64];
} piece;
static size_t text_bytes;

static void send_piece(void)
{
	hashsoc_frame_write(&piece, sizeof(piece.number) + text_bytes);
	piece.number++;
	text_bytes = 0;
}

static void collect(const void *data, size_t size)
{
	for (const uint8_t *byte = data; size; size--) {
		if (text_bytes == sizeof(piece.text))
			send_piece();
		piece.text[text_bytes++] = *byte++;
	}
}

int hashsoc_run_framed(int argc, char **argv)
{
	void (*const usual)(const void *, size_t) = hashsoc_print_redirect;

	piece.number = 0;
	for (int i = 1; i < argc; i++)
		piece.number = hashsoc_crc(piece.number, argv[i], strlen(argv[i]) + 1);
	send_piece();
	hashsoc_print_redirect = collect;

	const int error = argc > 2 ? hashsoc_command_run(argc - 1, argv + 1) : 0;

	hashsoc_print_redirect = usual;
	if (text_bytes)
		send_piece();
	send_piece();
	hashsoc_wipe(&piece, sizeof(piece)); /* a digest may be a key */
	return error;
}
