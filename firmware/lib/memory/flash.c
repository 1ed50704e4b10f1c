/* Finds a board's SPI NOR flash, and chooses how it is read. */
#include "chips.h"

size_t hashsoc_flash_sector_size = HASHSOC_FLASH_SECTOR_BYTES;

#ifdef HASHSOC_CSR_FLASH_CONTROL

#include "flash.h"

#include <string.h>

/* The controller's control. */
#define WIDE 2u /* bytes are sent on four lines */
#define MANUAL 4u
#define SELECT 8u

#define READ_STATUS 0x05u
#define CLEAR_ERRORS 0x30u
#define READ_STATUS_2 0x35u
#define READ_ID 0x9fu
#define WAKE 0xabu
#define LEAVE_QPI 0xf5u /* to ISSI and Cypress; to the others it is ALL_HIGH */
#define ALL_HIGH 0xffu
#define WRITE_IN_PROGRESS 1u

#define CYPRESS_FL_S 0x20u /* a family that can erase 4 KiB only at one end of the chip */
#define WAKE_CYCLES (HASHSOC_CLOCK_HZ / 20000)
#define SAMPLE_WORDS 32u

size_t hashsoc_flash_size = HASHSOC_SPIFLASH_SIZE;
unsigned hashsoc_flash_lines = 1;
uint8_t hashsoc_flash_maker;

uint32_t hashsoc_flash_exchange(uint32_t byte)
{
	HASHSOC_CSR_FLASH_DATA = byte;
	while (HASHSOC_CSR_FLASH_STATUS & SENDING) {
	}
	return HASHSOC_CSR_FLASH_DATA;
}

static void deselect(uint32_t cycles)
{
	HASHSOC_CSR_FLASH_CONTROL = MANUAL;
	wait_cycles(cycles);
}

static void send(uint32_t width, uint32_t code, int times)
{
	deselect(8);
	HASHSOC_CSR_FLASH_CONTROL = MANUAL | SELECT | width;
	while (times--)
		hashsoc_flash_exchange(code);
}

void hashsoc_flash_command(uint32_t code)
{
	send(0, code, 1);
}

static uint32_t ask(uint32_t code)
{
	hashsoc_flash_command(code);
	return hashsoc_flash_exchange(0);
}

uint32_t hashsoc_flash_status(void)
{
	return ask(READ_STATUS) | (has_second_status() ? ask(READ_STATUS_2) << 8 : 0);
}

/* After a write that it has refused, a Cypress chip says that it is busy until it is told to forget that. */
bool hashsoc_flash_is_stuck(void)
{
	if (ask(READ_STATUS) & WRITE_IN_PROGRESS)
		hashsoc_flash_command(CLEAR_ERRORS);
	return ask(READ_STATUS) & WRITE_IN_PROGRESS;
}

void hashsoc_flash_map(unsigned lines)
{
	deselect(8);
	hashsoc_flash_lines = lines;
	HASHSOC_CSR_FLASH_CONTROL = lines / 2;
	hashsoc_invalidate_data_cache();
}

/* The design before this one may have left the chip in any mode. One that is not in a mode ignores the way out of it. */
static void reset_mode(void)
{
	send(WIDE, ALL_HIGH, 4); /* a continuous read on four lines */
	send(WIDE, ALL_HIGH, 8); /* on two */
	send(WIDE, WAKE, 1);
	deselect(WAKE_CYCLES);
	send(WIDE, ALL_HIGH, 1);
	send(WIDE, LEAVE_QPI, 1);
	hashsoc_flash_command(WAKE);
	deselect(WAKE_CYCLES);
}

/* Whether a chip answers. A reset may have come during a write. */
static bool identify(void)
{
	if (ask(READ_STATUS) == ALL_HIGH)
		return false;
	hashsoc_flash_map(1);
	wait_for_flash();
	if (hashsoc_flash_is_stuck())
		return false;
	hashsoc_flash_maker = (uint8_t)ask(READ_ID);

	const uint32_t family = hashsoc_flash_exchange(0), size_bits = hashsoc_flash_exchange(0);
	const uint32_t has_small_blocks = (hashsoc_flash_exchange(0), hashsoc_flash_exchange(0));

	if (size_bits >= 16 && size_bits < (uint32_t)__builtin_ctz(HASHSOC_SPIFLASH_SIZE))
		hashsoc_flash_size = 1u << size_bits;
	hashsoc_flash_sector_size = 4 << 10;
	if (hashsoc_flash_maker == CYPRESS && family == CYPRESS_FL_S)
		hashsoc_flash_sector_size = has_small_blocks ? 64 << 10 : 256 << 10;
	return hashsoc_flash_maker != 0 && hashsoc_flash_maker != ALL_HIGH;
}

/* NULL if nothing does. */
static const char *what_prevents_quad_reads(void)
{
	if (!quad_enable_bit())
		return "the flash's maker is not known, so it is read on two lines";
	if (!(hashsoc_flash_status() & quad_enable_bit()))
		return "the flash's quad mode is off, so it is read on two lines; see 'hash flash quad'";
	return NULL;
}

/* The start of each half of the chip, where a bitstream and an image lie. */
static void read_sample(unsigned lines, uint32_t sample[2 * SAMPLE_WORDS])
{
	hashsoc_flash_map(lines);
	memcpy(sample, FLASH, 4 * SAMPLE_WORDS);
	memcpy(sample + SAMPLE_WORDS, FLASH + hashsoc_flash_size / 2, 4 * SAMPLE_WORDS);
}

/* A dead line would pass a comparison in which it never has to change. */
static bool moves_every_line(const uint32_t sample[2 * SAMPLE_WORDS])
{
	uint32_t changes = 0;

	for (unsigned word = 0; word < 2 * SAMPLE_WORDS; word++)
		changes |= sample[word] ^ (sample[0] & 0xf) * 0x11111111u;
	for (unsigned shift = 16; shift >= 4; shift /= 2)
		changes |= changes >> shift;
	return (changes & 0xf) == 0xf;
}

const char *hashsoc_flash_init(void)
{
	uint32_t plain[2 * SAMPLE_WORDS], fast[2 * SAMPLE_WORDS];
	const char *warning = NULL;

	if ((uintptr_t)hashsoc_flash_init - HASHSOC_SPIFLASH_ORIGIN < HASHSOC_SPIFLASH_SIZE) {
		/* This code runs from the flash, so it cannot take the chip. Its loader has chosen. */
		hashsoc_flash_lines = 1u << HASHSOC_CSR_FLASH_CONTROL;
		return NULL;
	}

	reset_mode();
	if (!identify()) {
		hashsoc_flash_size = 0;
		hashsoc_flash_map(1);
		return "the flash does not answer, and is not used";
	}

	unsigned lines = HASHSOC_CSR_FLASH_STATUS & FOUR_LINES ? 4 : 2;

	if (lines == 4 && (warning = what_prevents_quad_reads()))
		lines = 2;
	read_sample(1, plain);
	if (!moves_every_line(plain))
		return "the flash is too blank to test a fast read, so it is read on one line";
	for (; lines > 1; lines /= 2) {
		read_sample(lines, fast);
		if (!memcmp(fast, plain, sizeof plain))
			return warning;
		warning = "the flash misreads on four lines, so it is read on two";
	}
	hashsoc_flash_map(1);
	return "the flash misreads when fast, so it is read on one line";
}

#else

size_t hashsoc_flash_size;
unsigned hashsoc_flash_lines;

const char *hashsoc_flash_init(void)
{
	return NULL;
}

#endif
