/*
 * Makes Zephyr's line editor keep what was typed. By itself it drops every byte above 127, whatever
 * CONFIG_SHELL_ASCII_FILTER says, and every tab. It edits by bytes, and cuts a long line short without a word.
 */
#include "backend.h"

#include <hashsoc/shell.h>
#include <shell_ops.h>

#define CTRL(letter) ((letter) & 0x1f)
#define RUBOUT 0x7f
#define WORDS_BEFORE_TEXT 3

BUILD_ASSERT(CONFIG_SHELL_CMD_BUFF_SIZE > HASHSOC_MAX_LINE_BYTES + 1, "the buffer must show a line to be too long");

static bool too_long;
static uint16_t length_before, cursor_before;

static bool continues(const struct shell_ctx *ctx, size_t place)
{
	return (ctx->cmd_buff[place] & 0xc0) == 0x80;
}

/* The editor removes one byte of a character, and shows that. This removes the others. */
static void remove_byte(struct shell_ctx *ctx)
{
	char *const byte = &ctx->cmd_buff[ctx->cmd_buff_pos];

	memmove(byte, byte + 1, ctx->cmd_buff_len-- - ctx->cmd_buff_pos);
}

bool hashsoc_shell_in_text(const char *line, const char *place)
{
	int words = 0;

	line += strspn(line, " ");
	if (strncmp(line, "hash ", strlen("hash ")) != 0)
		return false;
	while (++line < place)
		words += line[0] == ' ' && line[-1] != ' ';
	return words >= WORDS_BEFORE_TEXT;
}

/* The editor knows the sequences of a few keys. It would put the tail of any other into the line. */
static int continue_escape_sequence(struct shell_ctx *ctx, int byte)
{
	if (ctx->receive_state == SHELL_RECEIVE_ESC)
		return byte == 'O' ? '[' : byte;
	if (byte >= '@' || (ctx->receive_state == SHELL_RECEIVE_ESC_SEQ && strchr("134", byte)))
		return byte;
	ctx->receive_state = SHELL_RECEIVE_TILDE_EXP;
	return HASHSOC_SHELL_NOTHING;
}

static int end_line(struct shell_ctx *ctx, int byte, int (*refusal)(void))
{
	too_long = false;
	if (refusal) {
		/* It must not reach the history, and the editor runs nothing for an empty line. */
		strcpy(ctx->cmd_buff, " ");
		ctx->cmd_buff_len = ctx->cmd_buff_pos = 1;
		z_flag_last_nl_set(hashsoc_shell, 0);
	}
	if (ctx->cmd_buff_len)
		hashsoc_shell_enter(refusal);
	return byte;
}

int hashsoc_shell_edit(int byte)
{
	struct shell_ctx *const ctx = hashsoc_shell->ctx;

	if (byte < ' ' || byte >= RUBOUT)
		ctx->receive_state = SHELL_RECEIVE_DEFAULT;
	if (byte == -EOVERFLOW)
		return end_line(ctx, '\r', hashsoc_refuse_lost_input);
	if (byte == '\r' || byte == '\n')
		return end_line(ctx, byte, too_long ? hashsoc_refuse_long_line : NULL);
	if (byte == CTRL('C') || byte == CTRL('U'))
		too_long = false;
	if (too_long)
		return HASHSOC_SHELL_NOTHING;
	if (ctx->receive_state != SHELL_RECEIVE_DEFAULT)
		return continue_escape_sequence(ctx, byte);
	if (byte > RUBOUT || (byte == '\t' && hashsoc_shell_in_text(ctx->cmd_buff, ctx->cmd_buff + ctx->cmd_buff_pos))) {
		z_flag_history_exit_set(hashsoc_shell, true);
		z_shell_op_char_insert(hashsoc_shell, (char)byte);
		return '\0'; /* no key, but it parts a CR from an LF */
	}
	while ((byte == '\b' || byte == RUBOUT) && ctx->cmd_buff_pos > 1 && continues(ctx, ctx->cmd_buff_pos - 1)) {
		ctx->cmd_buff_pos--;
		remove_byte(ctx);
	}
	return byte;
}

void hashsoc_shell_edited(void)
{
	struct shell_ctx *const ctx = hashsoc_shell->ctx;
	const bool removed = ctx->cmd_buff_len < length_before;
	const int step = ctx->cmd_buff_pos > cursor_before ? 1 : -1;

	/* The cursor never stays inside a character. */
	while (continues(ctx, ctx->cmd_buff_pos) && (removed || ctx->cmd_buff_pos)) {
		if (removed)
			remove_byte(ctx);
		else
			ctx->cmd_buff_pos += step;
	}
	length_before = ctx->cmd_buff_len;
	cursor_before = ctx->cmd_buff_pos;
	too_long |= ctx->cmd_buff_len > HASHSOC_MAX_LINE_BYTES;
}
