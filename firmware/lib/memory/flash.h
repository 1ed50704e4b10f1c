/* Commands to a board's SPI NOR flash. From the first until hashsoc_flash_map(), nothing may read the mapping. */
#ifndef HASHSOC_FLASH_H
#define HASHSOC_FLASH_H

#include "chips.h"

#include <stdbool.h>

#define FLASH ((const uint8_t *)HASHSOC_SPIFLASH_ORIGIN)

/* The controller's status. */
#define SENDING 1u
#define FOUR_LINES 2u
#define WRITING 4u

#define CYPRESS 0x01u
#define ISSI 0x9du
#define GIGADEVICE 0xc8u
#define WINBOND 0xefu

/* A board may come with chips of several makers. */
extern uint8_t hashsoc_flash_maker;

/* To ISSI's chips, the command that reads it is a change of protocol. */
static inline bool has_second_status(void)
{
	return hashsoc_flash_maker == WINBOND || hashsoc_flash_maker == GIGADEVICE || hashsoc_flash_maker == CYPRESS;
}

/* Its place in hashsoc_flash_status(); 0 if the maker is not known. */
static inline uint32_t quad_enable_bit(void)
{
	return has_second_status() ? 1u << 9 : hashsoc_flash_maker == ISSI ? 1u << 6 : 0;
}

/* Ends the last command, if there is one, and begins another. */
void hashsoc_flash_command(uint32_t code);
uint32_t hashsoc_flash_exchange(uint32_t byte);

/* The chip's status register, and above it the second, where there is one. */
uint32_t hashsoc_flash_status(void);

/* Whether a chip that has had its time is still busy. */
bool hashsoc_flash_is_stuck(void);

/* Ends the last command, and gives the chip back to the mapping, whose readers wait until it is ready. */
void hashsoc_flash_map(unsigned lines);

static inline void wait_for_flash(void)
{
	while (HASHSOC_CSR_FLASH_STATUS & WRITING) {
	}
}

#endif
