/* Options, numbers, hex and names, as people type them. */
#include "commands.h"

#include <string.h>

unsigned hashsoc_digit(char c)
{
	if (c >= '0' && c <= '9')
		return (unsigned)(c - '0');
	c |= 0x20;
	return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a' + 10) : 16;
}

/* A negative number is no option, so that its error can say what is wrong with it. */
static bool is_option(const char *word)
{
	return word[0] == '-' && word[1] && hashsoc_digit(word[1]) > 9;
}

int hashsoc_parse_options(int argc, char **argv, const struct hashsoc_option *options)
{
	bool ended = false;
	int count = 0;

	for (int i = 1; i < argc; i++) {
		const struct hashsoc_option *option = options;

		if (ended || !is_option(argv[i])) {
			argv[++count] = argv[i];
			continue;
		}
		if ((ended = strcmp(argv[i], "--") == 0))
			continue;
		while (option->name && strcmp(option->name, argv[i]) != 0)
			option++;
		if (!option->name)
			return hashsoc_fail(-EINVAL, "unknown option '%s'; put '--' before it if it is text", argv[i]);
		if (option->takes_value && ++i == argc)
			return hashsoc_fail(-EINVAL, "%s needs a value", option->name);
		*option->found = argv[i];
	}
	return count;
}

static bool has_hex_prefix(const char *text)
{
	return text[0] == '0' && (text[1] | 0x20) == 'x';
}

int hashsoc_parse_number(const char *what, const char *text, uint32_t least, uint32_t most, uint32_t *number)
{
	const unsigned base = has_hex_prefix(text) ? 16 : 10;
	const char *const first = base == 16 ? text + 2 : text, *next = first;
	uint64_t value = 0;

	while (hashsoc_digit(*next) < base && value <= most)
		value = value * base + hashsoc_digit(*next++);
	if (*next || next == first || value < least || value > most)
		return hashsoc_fail(-EINVAL, "%s must be a number from %u to %u, not '%s'", what, (unsigned)least,
				    (unsigned)most, text);
	*number = (uint32_t)value;
	return 0;
}

int hashsoc_parse_hex(const char *what, char *text)
{
	const char *digits = has_hex_prefix(text) ? text + 2 : text;
	int count = 0;

	for (; digits[count]; count++) {
		if (hashsoc_digit(digits[count]) > 15)
			return hashsoc_fail(-EINVAL, "character %d of %s is not a hex digit",
					    (int)(digits - text) + count + 1, what);
	}
	if (count % 2)
		return hashsoc_fail(-EINVAL, "%s has an odd number of hex digits", what);
	for (; *digits; digits += 2)
		*text++ = (char)(hashsoc_digit(digits[0]) << 4 | hashsoc_digit(digits[1]));
	return count / 2;
}

int hashsoc_parse_algorithm(const char *name, const struct hashsoc_algorithm **algorithm)
{
	*algorithm = hashsoc_find(name);
	return *algorithm ? 0 : hashsoc_fail(-EINVAL, "this firmware has no algorithm '%s'; see 'hash list'", name);
}
