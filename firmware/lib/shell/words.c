/*
 * A line as words. Outside quotes a backslash keeps the next character. Inside '' or "" it starts \' or \" (the
 * enclosing quote), \xHH or \0OOO, and is otherwise itself.
 */
#include "commands.h"

static bool is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

/* `*rest` follows a backslash inside quotes. Returns the character that is meant, and moves past its spelling. */
static char unescape(char **rest, char quote)
{
	const char kind = **rest;
	const unsigned base = kind == 'x' ? 16 : 8, most_digits = kind == 'x' ? 2 : kind == '0' ? 3 : 0;
	unsigned value = 0, count = 0;

	if (kind == quote)
		return *(*rest)++;
	for (; count < most_digits && hashsoc_digit((*rest)[1 + count]) < base; count++)
		value = value * base + hashsoc_digit((*rest)[1 + count]);
	if (count == 0)
		return '\\';
	*rest += 1 + count;
	return (char)value;
}

/* Leaves the word at the start of `*rest`, without its quoting, and moves past it. */
static int take_word(char **rest)
{
	char *out = *rest, quote = 0;

	while (**rest) {
		char c = *(*rest)++;

		if (!quote && is_space(c))
			break;
		if (quote ? c == quote : c == '"' || c == '\'') {
			quote = quote ? 0 : c;
			continue;
		}
		if (c == '\\' && !**rest && !quote)
			return hashsoc_fail(-EINVAL, "the line ends in a backslash");
		if (c == '\\')
			c = quote ? unescape(rest, quote) : *(*rest)++;
		if (!c)
			return hashsoc_fail(-EINVAL, "a text cannot hold a zero byte; use 'hash hex'");
		*out++ = c;
	}
	*out = '\0';
	return quote ? hashsoc_fail(-EINVAL, "the quote %c is not closed", quote) : 0;
}

int hashsoc_split_words(char *line, char *words[HASHSOC_MAX_ARGUMENTS])
{
	for (int count = 0;; count++) {
		while (is_space(*line))
			line++;
		if (!*line)
			return count;
		if (count == HASHSOC_MAX_ARGUMENTS)
			return hashsoc_fail(-EINVAL, "a line holds at most %d words; quote a text that has spaces", count);
		words[count] = line;
		if (take_word(&line))
			return -EINVAL;
	}
}
