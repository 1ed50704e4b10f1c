/* Checked frames on the console. docs/serial.md gives their form. */
#ifndef HASHSOC_FRAME_H
#define HASHSOC_FRAME_H

#include <stddef.h>
#include <stdint.h>

#define HASHSOC_FRAME_CHECK_BYTES 4

/*
 * Returns the size of the next frame's content; -EBADMSG if it is damaged; -ETIMEDOUT if the line falls silent. `room`
 * must hold its check too.
 */
int hashsoc_frame_read(uint8_t *content, size_t room, uint32_t silence_ms);

/* Nothing else runs meanwhile, so nothing is printed into the frame. */
void hashsoc_frame_write(const void *content, size_t size);

/* The frames' CRC-32, continued from `crc`, which is 0 at first. */
uint32_t hashsoc_crc(uint32_t crc, const void *data, size_t size);

#endif
