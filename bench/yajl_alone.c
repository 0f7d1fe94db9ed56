/* Parses a file, or standard input, with yajl and callbacks that do nothing. This shows how much of the time for a
 * JSON format goes on parsing alone. */
#include <stdio.h>
#include <yajl/yajl_parse.h>

static int on_token(void *context)
{
    return 1;
}

static int on_boolean(void *context, int value)
{
    return 1;
}

static int on_number(void *context, const char *text, size_t size)
{
    return 1;
}

static int on_text(void *context, const unsigned char *text, size_t size)
{
    return 1;
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_token,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_text,
    .yajl_start_map = on_token,
    .yajl_map_key = on_text,
    .yajl_end_map = on_token,
    .yajl_start_array = on_token,
    .yajl_end_array = on_token,
};

int main(int count, char **arguments)
{
    static unsigned char piece[64 << 10];
    if (count > 1 && !freopen(arguments[1], "rb", stdin)) {
        perror(arguments[1]);
        return 1;
    }
    yajl_handle parser = yajl_alloc(&callbacks, NULL, NULL);
    yajl_config(parser, yajl_dont_validate_strings, 1); /* as the readers do */
    yajl_status status = yajl_status_ok;
    while (status == yajl_status_ok && !feof(stdin) && !ferror(stdin))
        status = yajl_parse(parser, piece, fread(piece, 1, sizeof piece, stdin));
    int failed = status != yajl_status_ok || ferror(stdin) || yajl_complete_parse(parser) != yajl_status_ok;
    yajl_free(parser);
    return failed;
}
