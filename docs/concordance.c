/* Prints each word of standard input, with the numbers of the lines that it is on.
 * This is the tutorial's program, and it is slow on purpose. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 4096, LONGEST_WORD = 63 };

struct place {
    int line;
    struct place *next;
};

struct word {
    char text[LONGEST_WORD + 1];
    struct place *places;
    struct word *next;
};

static struct word *table[BUCKETS];

static void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

/* Returns the table's entry for a word, and makes one if the word is new. */
static struct word *find_word(const char *text)
{
    unsigned hash = 0;
    for (const char *letter = text; *letter; letter++)
        hash = hash * 31 + *letter;
    struct word **bucket = &table[hash % BUCKETS];
    for (struct word *word = *bucket; word; word = word->next)
        if (strcmp(word->text, text) == 0)
            return word;
    struct word *word = allocate(sizeof *word);
    strcpy(word->text, text);
    word->next = *bucket;
    *bucket = word;
    return word;
}

static void add_place(struct word *word, int line)
{
    struct place *place = allocate(sizeof *place);
    place->line = line;
    struct place **end = &word->places;
    while (*end)
        end = &(*end)->next;
    *end = place;
}

static void read_words(void)
{
    char text[LONGEST_WORD + 1];
    int length = 0, line = 1, letter;
    do {
        letter = getchar();
        if (isalnum(letter)) {
            if (length < LONGEST_WORD)
                text[length++] = (char)tolower(letter);
        } else if (length > 0) {
            text[length] = '\0';
            add_place(find_word(text), line);
            length = 0;
        }
        if (letter == '\n')
            line++;
    } while (letter != EOF);
}

static void print_words(void)
{
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        for (const struct word *word = table[bucket]; word; word = word->next) {
            printf("%s:", word->text);
            for (const struct place *place = word->places; place; place = place->next)
                printf(" %d", place->line);
            putchar('\n');
        }
}

int main(void)
{
    read_words();
    print_words();
    return 0;
}
