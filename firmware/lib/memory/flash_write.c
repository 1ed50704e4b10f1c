/* Erases and writes a board's flash, and its status registers. */
#include "chips.h"

#include <errno.h>

#ifdef HASHSOC_CSR_FLASH_CONTROL

#include "flash.h"

#include <hashsoc/driver.h>
#include <string.h>

#define WRITE_STATUS 0x01u
#define PROGRAM 0x02u
#define WRITE_ENABLE 0x06u
#define ERASE_4_KIB 0x20u
#define ERASE_BLOCK 0xd8u

#define PAGE_BYTES 256u
#define MOST_BITSTREAM_BYTES (4u << 20)
#define INTERRUPTS_ON 8u /* in mstatus */

static size_t allowed_offset, allowed_size;

struct turn {
	bool has_engine;
	uint32_t mstatus;
};

static bool engine_is_busy(void)
{
	return HASHSOC_CSR_HASH_STATUS & HASHSOC_STATUS_BUSY;
}

/* Stops all that could read the mapping. A job is waited for in the engine's queue, so that others run meanwhile. */
static struct turn take_chip(void)
{
	wait_for_flash();

	struct turn turn = {.has_engine = engine_is_busy() && !hashsoc_port_claim()};

	__asm__ volatile("csrrci %0, mstatus, %1" : "=r"(turn.mstatus) : "i"(INTERRUPTS_ON) : "memory");
	while (engine_is_busy()) {
	}
	wait_for_flash();
	return turn;
}

static void give_chip_back(struct turn turn)
{
	hashsoc_flash_map(hashsoc_flash_lines);
	hashsoc_invalidate_instruction_cache();
	__asm__ volatile("csrs mstatus, %0" : : "r"(turn.mstatus & INTERRUPTS_ON) : "memory");
	if (turn.has_engine)
		hashsoc_port_release();
}

/* It is also the wait for a change. */
static int read_status(void)
{
	const struct turn turn = take_chip();
	const int status = hashsoc_flash_is_stuck() ? -ETIMEDOUT : (int)hashsoc_flash_status();

	give_chip_back(turn);
	return status;
}

/* The block protection bits, and the one that inverts their meaning. */
static uint32_t protection_bits(void)
{
	if (hashsoc_flash_maker == CYPRESS)
		return 0x1c;
	return has_second_status() ? 0x401c : 0x3c;
}

/* Sends a command, the last `count` bytes of `operand`, and `data`. Gives the chip's status once it is done. */
static int change(uint32_t code, uint32_t operand, int count, const uint8_t *data, size_t size)
{
	const struct turn turn = take_chip();

	/* A Cypress chip that refused the command would stay busy, and keep the readers waiting. */
	if (hashsoc_flash_maker != CYPRESS || code == WRITE_STATUS || !(hashsoc_flash_status() & protection_bits())) {
		hashsoc_flash_command(WRITE_ENABLE);
		hashsoc_flash_command(code);
		while (count--)
			hashsoc_flash_exchange(operand >> 8 * count);
		while (size--)
			hashsoc_flash_exchange(*data++);
	}
	give_chip_back(turn);
	return read_status();
}

/* A protected chip ignores a command and says nothing, so every result is read back. */
static int failure(int status)
{
	return (uint32_t)status & protection_bits() ? -EROFS : -EIO;
}

static int set_status_bits(uint32_t bits, uint32_t value)
{
	if (!hashsoc_flash_size)
		return -ENODEV;
	if (!quad_enable_bit())
		return -ENOTSUP;

	int status = read_status();

	if (status >= 0 && ((uint32_t)status & bits) != value) {
		const uint32_t wanted = ((uint32_t)status & ~bits) | value;
		const uint8_t second = (uint8_t)(wanted >> 8);

		status = change(WRITE_STATUS, wanted, 1, &second, has_second_status());
	}
	return status < 0 ? status : ((uint32_t)status & bits) == value ? 0 : -EIO;
}

int hashsoc_flash_unprotect(void)
{
	return set_status_bits(protection_bits(), 0);
}

int hashsoc_flash_enable_quad(void)
{
	return HASHSOC_CSR_FLASH_STATUS & FOUR_LINES ? set_status_bits(quad_enable_bit(), quad_enable_bit()) : -ENOTSUP;
}

void hashsoc_flash_allow(size_t offset, size_t size)
{
	allowed_offset = offset;
	allowed_size = size;
}

static int check_range(size_t offset, size_t size)
{
	const size_t half = hashsoc_flash_size / 2, guarded = half < MOST_BITSTREAM_BYTES ? half : MOST_BITSTREAM_BYTES;

	if (!hashsoc_flash_size)
		return -ENODEV;
	if (offset > hashsoc_flash_size || size > hashsoc_flash_size - offset)
		return -EINVAL;
	if (!size || offset >= guarded)
		return 0;

	const size_t end = offset + size < guarded ? offset + size : guarded;

	return offset >= allowed_offset && end - allowed_offset <= allowed_size ? 0 : -EACCES;
}

/* By words, because a boot loader erases a whole slot. */
static bool is_erased(size_t sector)
{
	const volatile uint32_t *const words = (const volatile uint32_t *)(FLASH + sector);
	uint32_t ones = UINT32_MAX;

	for (size_t place = 0; place < hashsoc_flash_sector_size / sizeof *words; place++)
		ones &= words[place];
	return ones == UINT32_MAX;
}

int hashsoc_flash_erase(size_t offset, size_t size)
{
	const size_t sector = hashsoc_flash_sector_size;
	int error = (offset | size) % sector ? -EINVAL : check_range(offset, size);

	for (size_t at = offset; !error && at < offset + size; at += sector) {
		const int status = change(sector == 4096 ? ERASE_4_KIB : ERASE_BLOCK, at, 3, NULL, 0);

		error = status < 0 ? status : is_erased(at) ? 0 : failure(status);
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

		const int status = change(PROGRAM, offset + done, 3, page, step);

		error = status < 0 ? status : memcmp(FLASH + offset + done, page, step) ? failure(status) : 0;
	}
	return error;
}

#else

int hashsoc_flash_unprotect(void)
{
	return -ENODEV;
}

int hashsoc_flash_enable_quad(void)
{
	return -ENODEV;
}

void hashsoc_flash_allow(size_t offset, size_t size)
{
	(void)offset, (void)size;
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
