/* A poker bot that speaks poker-arena's JSON-lines protocol: `cc -o bot bot.c`, then `cmd:./bot`.
 * Standard output is for answers alone. Print anything else to stderr.
 * Messages have no spaces between tokens, so a search finds a field without a JSON library. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The text of the first field with this name. */
static const char *field(const char *line, const char *name) {
    char key[64];
    snprintf(key, sizeof key, "\"%s\":", name);
    const char *found = strstr(line, key);
    return found ? found + strlen(key) : "";
}

static long long number(const char *line, const char *name) { return atoll(field(line, name)); }

static int is(const char *line, const char *name, const char *value) {
    return strncmp(field(line, name), value, strlen(value)) == 0;
}

/* How many cards of a list such as ["As","Kd"] have this rank. */
static int count(const char *cards, char rank) {
    int found = 0;
    for (; cards[1] == '"'; cards += strlen(",\"As\"")) found += cards[2] == rank;
    return found;
}

static void decide(const char *line) {
    const char *hole = field(line, "hole"), *board = field(line, "board");
    int paired = 0;
    for (const char *rank = "23456789TJQKA"; *rank; rank++)
        paired |= count(hole, *rank) && count(hole, *rank) + count(board, *rank) > 1;
    printf("{\"id\":%lld,", number(line, "id"));
    if (is(line, "drawing", "true"))
        puts("\"action\":\"discard\",\"cards\":[]}");
    else if (paired && is(line, "can_raise", "true"))
        printf("\"action\":\"raise\",\"to\":%lld}\n", number(line, "min_raise_to"));
    else if (paired || number(line, "to_call") <= number(line, "big_blind"))
        puts("\"action\":\"call\"}");
    else
        puts("\"action\":\"fold\"}");
}

int main(void) {
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        if (is(line, "type", "\"hello\"")) puts("{\"protocol\":1}");
        if (is(line, "type", "\"act\"")) decide(line);
        fflush(stdout);
    }
    free(line);
    return 0;
}
