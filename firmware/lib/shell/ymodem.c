#include "ymodem.h"

#include <errno.h>
#include <hashsoc/shell.h>
#include <hashsoc/soc.h>
#include <stdbool.h>

enum { SOH = 0x01, STX = 0x02, CTRL_C = 0x03, EOT = 0x04, ACK = 0x06, NAK = 0x15, CAN = 0x18, PAD = 0x1a };

#define WANT_CRC 'C'
#define SHORT_BLOCK_BYTES 128

#define REAL_MS(ms) ((ms) / HASHSOC_SLOWDOWN) /* the sender keeps real time */
#define BLOCK_MS REAL_MS(2000)
#define BYTE_MS REAL_MS(1000)
#define QUIET_MS REAL_MS(100) /* well over a USB adapter's latency */
#define FIRST_TRIES 30 /* a person is choosing the files */
#define TRIES 10
#define MAX_PURGE_BYTES (8 * HASHSOC_YMODEM_BLOCK_BYTES)

enum arrival { BLOCK, END_OF_FILE, SILENCE, DAMAGE, CANCEL };

struct transfer {
	const struct hashsoc_ymodem_sink *sink;
	void *user;
	const char *cause;
	bool started;
	/* The last good block. */
	uint8_t *block;
	size_t size;
	uint8_t number;
};

static void reply(uint8_t byte)
{
	hashsoc_console_write(&byte, 1);
}

static int fail(struct transfer *transfer, int error, const char *cause)
{
	transfer->cause = cause;
	return error;
}

/* Drops input until the line is quiet, so that the sender hears the next reply. Returns how much. */
static size_t purge(void)
{
	size_t count = 0;

	while (count < MAX_PURGE_BYTES && hashsoc_console_read(QUIET_MS) != -ETIMEDOUT)
		count++;
	return count;
}

/* One byte of the CRC with the polynomial x^16 + x^12 + x^5 + 1. Bits above the 16th mean nothing. */
static uint32_t crc_step(uint32_t crc, uint32_t byte)
{
	uint32_t quotient = (crc >> 8 ^ byte) & 0xff;

	quotient ^= quotient >> 4;
	return crc << 8 ^ quotient << 12 ^ quotient << 5 ^ quotient;
}

/* Returns the CRC of the bytes, continued from `crc`, or a negative errno. */
static int32_t read_bytes(uint8_t *to, size_t size, uint32_t crc)
{
	for (const uint8_t *const end = to + size; to < end; to++) {
		const int byte = hashsoc_console_read(BYTE_MS);

		if (byte < 0)
			return byte;
		*to = (uint8_t)byte;
		crc = crc_step(crc, (uint32_t)byte);
	}
	return (int32_t)(crc & 0xffff);
}

static bool read_block(struct transfer *transfer, size_t size)
{
	uint8_t number[2], check[2];
	int32_t crc;

	if (read_bytes(number, 2, 0) < 0 || (number[0] ^ number[1]) != 0xff ||
	    (crc = read_bytes(transfer->block, size, 0)) < 0 || read_bytes(check, 2, (uint32_t)crc) != 0)
		return false;
	transfer->number = number[0];
	transfer->size = size;
	transfer->started = true;
	return true;
}

static enum arrival await(struct transfer *transfer)
{
	int first = hashsoc_console_read(BLOCK_MS);

	if (first == '\n' && !transfer->started) /* the command ended in CR LF */
		first = hashsoc_console_read(BLOCK_MS);
	switch (first) {
	case -ETIMEDOUT:
		return SILENCE;
	case SOH:
	case STX:
		if (read_block(transfer, first == SOH ? SHORT_BLOCK_BYTES : HASHSOC_YMODEM_BLOCK_BYTES))
			return BLOCK;
		break;
	case EOT:
		return END_OF_FILE;
	case CTRL_C: /* it is one bit from SOH and STX, so it counts only if no block follows */
		return purge() < SHORT_BLOCK_BYTES ? CANCEL : DAMAGE;
	case CAN:
		if (hashsoc_console_read(BYTE_MS) == CAN)
			return CANCEL;
		break;
	}
	purge();
	return DAMAGE;
}

/* Counts a try that brought nothing new, and says whether to give up. */
static int retry(struct transfer *transfer, enum arrival arrival, unsigned *tries)
{
	if (arrival == CANCEL)
		return fail(transfer, -ECANCELED, "the transfer was cancelled");
	if (++*tries < (transfer->started ? TRIES : FIRST_TRIES))
		return 0;
	if (arrival == SILENCE)
		return fail(transfer, -ETIMEDOUT, transfer->started ? "the transfer stopped" : "no transfer began");
	return fail(transfer, -EIO, "too many blocks in a row were damaged or repeated");
}

static int receive_header(struct transfer *transfer)
{
	for (unsigned tries = 0;;) {
		reply(WANT_CRC);

		const enum arrival arrival = await(transfer);

		/* A sender that finds several invitations waiting answers each, but must get only one ACK. */
		if (arrival == BLOCK && tries)
			purge();
		if (arrival == BLOCK)
			return transfer->number ? fail(transfer, -EPROTO, "the file has no header; use YMODEM") : 0;

		const int error = retry(transfer, arrival, &tries);

		if (error)
			return error;
		if (arrival == END_OF_FILE && !purge() && transfer->started) /* the sender missed the last ACK */
			reply(ACK);
	}
}

/* A header is a name, a zero, and a decimal size. Without the size, padding could not be told from data. */
static int parse_size(struct transfer *transfer, uint32_t *size)
{
	const uint8_t *next = transfer->block, *const end = next + transfer->size;
	uint64_t value = 0;

	while (next < end && *next++) {
	}

	const uint8_t *const first = next;

	while (next < end && *next >= '0' && *next <= '9' && value <= UINT32_MAX)
		value = 10 * value + (unsigned)(*next++ - '0');
	if (value > UINT32_MAX)
		return fail(transfer, -ERANGE, "a file must be smaller than 4 GiB");
	if (next == first || next == end || (*next != ' ' && *next != '\0'))
		return fail(transfer, -EPROTO, "the file's header gives no size");
	*size = (uint32_t)value;
	return 0;
}

static bool is_padding(const uint8_t *data, size_t size)
{
	while (size && data[size - 1] == PAD)
		size--;
	return size == 0;
}

static int take_block(struct transfer *transfer, uint32_t *left)
{
	const size_t size = transfer->size < *left ? transfer->size : *left;

	if (size == 0 && !is_padding(transfer->block, transfer->size))
		return fail(transfer, -EPROTO, "the file is longer than its header says");
	*left -= (uint32_t)size;
	reply(ACK); /* first, so that the next block travels while this one is hashed */
	return transfer->sink->data(transfer->user, transfer->block, size);
}

static int receive_data(struct transfer *transfer, uint32_t left)
{
	uint32_t blocks = 0;
	bool ended_early = false;

	reply(ACK);
	reply(WANT_CRC);
	for (unsigned tries = 0;;) {
		const enum arrival arrival = await(transfer);
		int error;

		if (arrival == END_OF_FILE && left == 0)
			return transfer->sink->end(transfer->user);

		/* An early EOT may be noise. It is believed when it comes alone, twice. */
		const bool ends_early = arrival == END_OF_FILE && !purge();

		if (ends_early && ended_early)
			return fail(transfer, -EPROTO, "the file is shorter than its header says");
		ended_early = ends_early;
		if (arrival == BLOCK && transfer->number == (uint8_t)(blocks + 1)) {
			error = take_block(transfer, &left);
			blocks++;
			tries = 0;
		} else if (arrival == BLOCK && transfer->number != (uint8_t)blocks) {
			error = fail(transfer, -EPROTO, "a block is missing");
		} else if (!(error = retry(transfer, arrival, &tries))) {
			if (arrival == BLOCK) /* a repeat: the sender missed the ACK */
				reply(ACK);
			if (blocks == 0 && (arrival == BLOCK || arrival == SILENCE))
				reply(WANT_CRC);
			else if (arrival != BLOCK)
				reply(NAK);
		}
		if (error)
			return error;
	}
}

/* A sender that has said EOT heeds nothing but ACK. Until it gets one, it would swallow what is printed. */
static void cancel(void)
{
	static const uint8_t cancellation[] = {CAN, CAN, CAN, CAN, CAN};

	hashsoc_console_write(cancellation, sizeof(cancellation));
	if (hashsoc_console_read(QUIET_MS) == EOT) {
		purge();
		reply(ACK);
		hashsoc_console_write(cancellation, sizeof(cancellation));
	}
}

int hashsoc_ymodem_receive(const struct hashsoc_ymodem_sink *sink, void *user,
			   uint8_t block[HASHSOC_YMODEM_BLOCK_BYTES], const char **cause)
{
	struct transfer transfer = {.sink = sink, .user = user, .block = block};
	uint32_t size = 0;
	int error;

	/* An empty name ends the batch. */
	while (!(error = receive_header(&transfer)) && block[0] && !(error = parse_size(&transfer, &size)) &&
	       !(error = sink->begin(user, (const char *)block)) && !(error = receive_data(&transfer, size)))
		reply(ACK);
	if (!error)
		reply(ACK);
	else if (error != -ECANCELED)
		cancel();
	/* This also gives the sending program time to leave. It would swallow what is printed before that. */
	purge();
	*cause = transfer.cause;
	return error;
}
