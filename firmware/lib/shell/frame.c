#include "frame.h"

#include <errno.h>
#include <hashsoc/cpu.h>
#include <hashsoc/shell.h>

enum { CANCEL = 0x18, ESCAPE = 0x7d, FLAG = 0x7e };

#define EVERY_BYTE_XOR 0x80
#define ESCAPED_XOR 0x20
#define CRC_START 0xffffffffu
#define CRC_OF_SOUND_FRAME 0xdebb20e3u /* what any content followed by its check leaves */

#define CRC_BIT(crc) ((crc) >> 1 ^ ((crc) & 1 ? 0xedb88320u : 0))
#define CRC_NIBBLE(crc) CRC_BIT(CRC_BIT(CRC_BIT(CRC_BIT(crc))))
#define CRC_FOUR(n) CRC_NIBBLE(n), CRC_NIBBLE(n + 1), CRC_NIBBLE(n + 2), CRC_NIBBLE(n + 3)

static uint32_t crc_step(uint32_t crc, uint8_t byte)
{
	static const uint32_t nibbles[16] = {CRC_FOUR(0u), CRC_FOUR(4u), CRC_FOUR(8u), CRC_FOUR(12u)};

	crc ^= byte;
	crc = crc >> 4 ^ nibbles[crc & 15];
	return crc >> 4 ^ nibbles[crc & 15];
}

uint32_t hashsoc_crc(uint32_t crc, const void *data, size_t size)
{
	crc = ~crc;
	for (const uint8_t *byte = data; size; size--)
		crc = crc_step(crc, *byte++);
	return ~crc;
}

int hashsoc_frame_read(uint8_t *content, size_t room, uint32_t silence_ms)
{
	uint32_t crc = CRC_START;
	size_t size = 0;

	for (int flip = EVERY_BYTE_XOR;;) {
		const int byte = hashsoc_console_read(silence_ms);

		if (byte == FLAG) {
			if (size)
				break;
		} else if (byte < 0 || size == room) {
			return byte == -ETIMEDOUT ? byte : -EBADMSG;
		} else if (byte != ESCAPE) {
			crc = crc_step(crc, content[size++] = (uint8_t)(byte ^ flip));
		}
		flip = byte == ESCAPE ? EVERY_BYTE_XOR ^ ESCAPED_XOR : EVERY_BYTE_XOR;
	}
	if (size <= HASHSOC_FRAME_CHECK_BYTES || crc != CRC_OF_SOUND_FRAME)
		return -EBADMSG;
	return (int)size - HASHSOC_FRAME_CHECK_BYTES;
}

static void put(uint8_t byte)
{
	hashsoc_console_write(&byte, 1);
}

static void put_content(uint8_t byte)
{
	byte ^= EVERY_BYTE_XOR;
	if (byte == FLAG || byte == ESCAPE || byte == CANCEL || byte == '\r' || byte == '\n') {
		put(ESCAPE);
		byte ^= ESCAPED_XOR;
	}
	put(byte);
}

void hashsoc_frame_write(const void *content, size_t size)
{
	const uint32_t crc = hashsoc_crc(0, content, size), held = hashsoc_hold_interrupts();

	put(FLAG);
	for (const uint8_t *byte = content; size; size--)
		put_content(*byte++);
	for (int shift = 0; shift < 32; shift += 8)
		put_content((uint8_t)(crc >> shift));
	put(FLAG);
	hashsoc_release_interrupts(held);
}
