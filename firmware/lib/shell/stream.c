/*
 * `hash stream`: the board's side of the protocol in docs/serial.md. It carries numbered requests out in order, each
 * once, and keeps the latest replies for a host that asks again.
 */
#include "choice.h"
#include "frame.h"
#include "load.h"

#include <hashsoc/cpu.h>
#include <hashsoc/driver.h>
#include <string.h>

#define PAYLOAD_BYTES 1024
#define KEPT_REPLIES 64
#define SILENCE_MS 100
/* How many silences and damaged frames in a row end the stream: before the first sound frame, and after it. */
#define FIRST_TRIES 4
#define TRIES 20

enum kind { CHOOSE = 'C', DATA = 'D', END = 'E', LOAD = 'L', MORE = 'M', QUIT = 'Q' };
enum status {
	READY = 'r', AGAIN = 'a', GONE = 'g',
	DONE = 'd', NO_ALGORITHM = 'n', NO_ENGINE = 'e', OTHER_GATEWARE = 'o', FAILED = 'f',
};

/* A frame's content starts with two bytes. What stands before them here aligns what follows. */
#define HEADER_BYTES 2

struct reply {
	uint16_t output_bytes;
	uint8_t status, number;
	uint32_t cycles;
	uint8_t output[HASHSOC_MAX_DIGEST_BYTES];
};

struct terms {
	uint32_t output_bytes;
	uint8_t in_software, has_key;
	char name[16];
	uint8_t custom_bytes;
	uint8_t strings[]; /* the customisation, then the key */
};

struct piece {
	uint32_t address;
	uint8_t bytes[];
};

struct stream {
	_Alignas(8) uint8_t unused[8 - HEADER_BYTES];
	uint8_t kind, number;
	union {
		uint8_t payload[PAYLOAD_BYTES + HASHSOC_FRAME_CHECK_BYTES];
		struct terms terms;
		struct piece piece;
	};
	struct hashsoc_choice choice;
	struct hashsoc_cshake context;
	uint32_t output_left;
	uint8_t status; /* a failure stands until the next choice */
	bool in_message;
	struct reply replies[KEPT_REPLIES];
};

_Static_assert(sizeof(struct stream) <= HASHSOC_WORK_BYTES, "it lives in the work area");

static enum status choose(struct stream *stream, size_t size)
{
	struct hashsoc_choice *const choice = &stream->choice;
	struct terms *const terms = &stream->terms;
	const size_t key_offset = offsetof(struct terms, strings) + terms->custom_bytes;

	terms->name[sizeof(terms->name) - 1] = '\0';
	if (size < key_offset || !(choice->algorithm = hashsoc_find(terms->name)))
		return NO_ALGORITHM;
	choice->engine = terms->in_software ? HASHSOC_SW : HASHSOC_HW;
	choice->output_bytes = terms->output_bytes;
	stream->in_message = false;
	stream->output_left = 0;
	if (!hashsoc_has(choice->algorithm, choice->engine))
		return NO_ENGINE;
	if (choice->engine == HASHSOC_HW && !hashsoc_engine_matches())
		return OTHER_GATEWARE;
	if (hashsoc_choice_prepare(choice, terms->has_key ? stream->payload + key_offset : NULL, size - key_offset,
				    terms->strings, terms->custom_bytes))
		return FAILED;
	return DONE;
}

static int hash(struct stream *stream, size_t size, struct reply *reply)
{
	const struct hashsoc_choice *const choice = &stream->choice;
	struct hashsoc_cshake *const context = &stream->context;
	int error;

	if (stream->kind != MORE) {
		if ((!stream->in_message && (error = hashsoc_choice_begin(choice, context))) ||
		    (error = hashsoc_update(&context->sponge, stream->payload, size)))
			return error;
		stream->output_left = choice->output_bytes;
		if ((stream->in_message = stream->kind == DATA))
			return 0;
	}

	const size_t step = stream->output_left < sizeof(reply->output) ? stream->output_left : sizeof(reply->output);

	stream->output_left -= step;
	reply->output_bytes = (uint16_t)step;
	return hashsoc_choice_output(choice, context, reply->output, step);
}

static void carry_out(struct stream *stream, size_t size, struct reply *reply)
{
	const uint32_t start = hashsoc_cycles();

	reply->output_bytes = 0;
	if (stream->kind == CHOOSE)
		stream->status = choose(stream, size);
#ifdef HASHSOC_TAKES_PROGRAMS
	else if (stream->kind == LOAD)
		stream->status =
			hashsoc_load(stream->piece.address, stream->piece.bytes, size - sizeof(stream->piece)) ? DONE : FAILED;
#endif
	else if (stream->status == DONE && hash(stream, size, reply))
		stream->status = FAILED;
	reply->cycles = hashsoc_cycles() - start;
	reply->status = stream->status;
	reply->number = stream->number;
}

static void announce(enum status status)
{
	hashsoc_frame_write(&(uint8_t){status}, 1);
}

/* Returns whether the host has asked to quit. */
static bool serve(struct stream *stream)
{
	uint8_t next = 0;

	stream->status = NO_ALGORITHM;
	for (unsigned tries = FIRST_TRIES; tries; tries--) {
		const int size = hashsoc_frame_read((uint8_t *)stream + offsetof(struct stream, kind),
						    HEADER_BYTES + sizeof(stream->payload), SILENCE_MS);
		struct reply *const reply = &stream->replies[stream->number % KEPT_REPLIES];

		if (size == -ETIMEDOUT)
			announce(AGAIN);
		if (size < HEADER_BYTES)
			continue;
		if (stream->kind == QUIT)
			return true;
		tries = TRIES + 1;
		if (stream->number == next) {
			carry_out(stream, (size_t)size - HEADER_BYTES, reply);
			next++;
		}
		if ((uint8_t)(next - 1 - stream->number) < KEPT_REPLIES)
			hashsoc_frame_write((uint8_t *)reply + offsetof(struct reply, status),
					    HEADER_BYTES + sizeof(reply->cycles) + reply->output_bytes);
	}
	return false;
}

int hashsoc_run_stream(int argc, char **argv)
{
	struct stream *const stream = hashsoc_work_area;
	uint32_t baud;

	if (argc != 2)
		return hashsoc_fail_usage(argv[0]);
	if (hashsoc_print_redirect)
		return hashsoc_fail_off_uart();
	if (hashsoc_parse_number("BAUD", argv[1], 0, HASHSOC_MAX_BAUD, &baud))
		return -EINVAL;
	hashsoc_wipe(stream, sizeof(*stream));
	hashsoc_frame_write((const uint32_t[]){READY, baud, HASHSOC_CLOCK_HZ}, 3 * sizeof(uint32_t));
	hashsoc_console_set_baud(baud);

	const bool quit = serve(stream);

	hashsoc_wipe(stream, sizeof(*stream));
	announce(GONE);
	hashsoc_console_set_baud(0);
	hashsoc_print("\n");
	return quit ? 0 : hashsoc_fail(-ETIMEDOUT, "no request came");
}
