/* Chooses how a board's SPI NOR flash is read, and erases and writes it. It never writes a status register. */
#include "chips.h"

#include <errno.h>

#ifdef HASHSOC_CSR_FLASH_CONTROL

#include <hashsoc/ranges.h>
#include <string.h>

#define MANUAL 4u
#define SELECT 8u
#define STATUS_BUSY 1u
#define STATUS_FOUR_LINES 2u

#define PROGRAM 0x02u
#define READ_STATUS 0x05u
#define WRITE_ENABLE 0x06u
#define ERASE_SECTOR 0x20u
#define READ_STATUS_2 0x35u
#define READ_ID 0x9fu
#define WAKE 0xabu
#define WRITE_IN_PROGRESS 1u

#define CYPRESS 0x01u
#define ISSI 0x9du
#define GIGADEVICE 0xc8u
#define WINBOND 0xefu

#define PAGE_BYTES 256u
#define WAKE_CYCLES (HASHSOC_CLOCK_HZ / 20000)
#define PATIENCE_CYCLES (2 * HASHSOC_CLOCK_HZ) /* erasing a sector takes under half a second */
#define SAMPLE_WORDS 32u
#define FLASH ((const uint8_t *)HASHSOC_SPIFLASH_ORIGIN)

size_t hashsoc_flash_size = HASHSOC_SPIFLASH_SIZE;
unsigned hashsoc_flash_lines = 1;

static uint32_t exchange(uint32_t byte)
{
	HASHSOC_CSR_FLASH_DATA = byte;
	while (HASHSOC_CSR_FLASH_STATUS & STATUS_BUSY) {
	}
	return HASHSOC_CSR_FLASH_DATA;
}

/* Ends the last command, if there is one, and begins another. */
static void command(uint32_t code)
{
	HASHSOC_CSR_FLASH_CONTROL = MANUAL;
	wait_cycles(8);
	HASHSOC_CSR_FLASH_CONTROL = MANUAL | SELECT;
	exchange(code);
}

static uint32_t ask(uint32_t code)
{
	command(code);
	return exchange(0);
}

/* Gives the chip back to the mapping. */
static void map(unsigned lines)
{
	hashsoc_flash_lines = lines;
	HASHSOC_CSR_FLASH_CONTROL = lines / 2;
	hashsoc_invalidate_data_cache();
}

static int wait_until_ready(void)
{
	const uint32_t start = hashsoc_cycles();

	while (ask(READ_STATUS) & WRITE_IN_PROGRESS) {
		if (hashsoc_cycles() - start > PATIENCE_CYCLES)
			return -ETIMEDOUT;
	}
	return 0;
}

/* NULL if nothing does. A board may come with chips of several makers, and to ISSI's, READ_STATUS_2 is a new protocol. */
static const char *what_prevents_quad_reads(uint32_t maker)
{
	if (maker != ISSI && maker != WINBOND && maker != GIGADEVICE && maker != CYPRESS)
		return "the flash's maker is not known, so it is read on two lines";
	if (maker == ISSI ? ask(READ_STATUS) & 1u << 6 : ask(READ_STATUS_2) & 1u << 1)
		return NULL;
	return "the flash's quad mode is off, so it is read on two lines";
}

/* The start of each half of the chip, where a bitstream and an image lie. */
static void read_sample(unsigned lines, uint32_t sample[2 * SAMPLE_WORDS])
{
	map(lines);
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

	/* The FPGA may have put the chip to sleep, and a reset may have come during a write. */
	command(WAKE);
	HASHSOC_CSR_FLASH_CONTROL = MANUAL;
	wait_cycles(WAKE_CYCLES);
	wait_until_ready();

	const uint32_t maker = ask(READ_ID);
	const uint32_t size_bits = (exchange(0), exchange(0));
	unsigned lines = HASHSOC_CSR_FLASH_STATUS & STATUS_FOUR_LINES ? 4 : 2;

	if (maker == 0 || maker == 0xff) {
		hashsoc_flash_size = 0;
		map(1);
		return "the flash does not answer, and is not used";
	}
	if (size_bits >= 16 && size_bits < (uint32_t)__builtin_ctz(HASHSOC_SPIFLASH_SIZE))
		hashsoc_flash_size = 1u << size_bits;
	if (lines == 4 && (warning = what_prevents_quad_reads(maker)))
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
	map(1);
	return "the flash misreads when fast, so it is read on one line";
}

static void begin_change(uint32_t code, size_t offset)
{
	command(WRITE_ENABLE);
	command(code);
	for (int shift = 16; shift >= 0; shift -= 8)
		exchange(offset >> shift & 0xff);
}

/* A protected chip ignores the command and says nothing, so the caller reads the result back. */
static int finish_change(void)
{
	const int error = wait_until_ready();

	map(hashsoc_flash_lines);
	hashsoc_invalidate_instruction_cache();
	return error;
}

/* By words, because a boot loader erases a whole slot. */
static bool is_erased(size_t sector)
{
	const volatile uint32_t *const words = (const volatile uint32_t *)(FLASH + sector);
	uint32_t ones = UINT32_MAX;

	for (size_t place = 0; place < HASHSOC_FLASH_SECTOR_BYTES / sizeof *words; place++)
		ones &= words[place];
	return ones == UINT32_MAX;
}

static int check_range(size_t offset, size_t size)
{
	if (!hashsoc_flash_size)
		return -ENODEV;
	return offset <= hashsoc_flash_size && size <= hashsoc_flash_size - offset ? 0 : -EINVAL;
}

int hashsoc_flash_erase(size_t offset, size_t size)
{
	int error = (offset | size) % HASHSOC_FLASH_SECTOR_BYTES ? -EINVAL : check_range(offset, size);

	for (size_t done = 0; !error && done < size; done += HASHSOC_FLASH_SECTOR_BYTES) {
		begin_change(ERASE_SECTOR, offset + done);
		error = finish_change();
		if (!error && !is_erased(offset + done))
			error = -EIO;
	}
	return error;
}

int hashsoc_flash_write(size_t offset, const void *data, size_t size)
{
	int error = hashsoc_readable(data, size) ? check_range(offset, size) : -EINVAL;
	uint8_t page[PAGE_BYTES]; /* `data` may be in the flash, which cannot be read while it takes a command */

	for (size_t done = 0, step; !error && done < size; done += step) {
		step = PAGE_BYTES - (offset + done) % PAGE_BYTES;
		step = step < size - done ? step : size - done;
		memcpy(page, (const uint8_t *)data + done, step);
		begin_change(PROGRAM, offset + done);
		for (size_t place = 0; place < step; place++)
			exchange(page[place]);
		error = finish_change();
		if (!error && memcmp(FLASH + offset + done, page, step))
			error = -EIO;
	}
	return error;
}

#else

size_t hashsoc_flash_size;
unsigned hashsoc_flash_lines;

const char *hashsoc_flash_init(void)
{
	return NULL;
}

int hashsoc_flash_erase(size_t offset, size_t size)
{
	(void)offset, (void)size;
	return -ENODEV;
}

int hashsoc_flash_write(size_t offset, const void *data, size_t size)
{
	(void)data;
	return hashsoc_flash_erase(offset, size);
}

#endif
