#include "cli/describe.h"

const char *const description_names[] = {"help", "markdown", "bash", "zsh", "fish", NULL};

enum { HELP_COLUMN = 28, HELP_WIDTH = 100 };

static bool is_completion(enum description form)
{
    return form != DESCRIBE_HELP && form != DESCRIBE_MARKDOWN;
}

static bool takes_path(const struct option_spec *spec)
{
    return spec->value && (strcmp(spec->value, "FILE") == 0 || strcmp(spec->value, "FOLDER") == 0);
}

/* `-o, --output FILE` */
static void add_spelling(struct buffer *out, const struct option_spec *spec)
{
    if (spec->letter)
        buffer_printf(out, "-%c, ", spec->letter);
    buffer_printf(out, "--%s%s%s", spec->name, option_needs_value(spec) ? " " : "", spec->value ? spec->value : "");
}

static struct buffer meaning_of(const struct option_spec *spec)
{
    struct buffer text = {0};
    buffer_add_text(&text, spec->help);
    if (spec->choices) {
        buffer_add_text(&text, ": ");
        options_list_choices(spec, &text);
    }
    if (spec->alias)
        buffer_printf(&text, " (also --%s)", spec->alias);
    return text;
}

static void add_choices(struct buffer *out, const struct option_spec *spec)
{
    for (size_t i = 0; spec->choices[i]; i++)
        buffer_printf(out, "%s%s", i ? " " : "", spec->choices[i]);
}

/* Appends the text, with a backslash before each byte that is in `special`. */
static void add_escaped(struct buffer *out, struct slice text, const char *special)
{
    for (size_t i = 0; i < text.size; i++) {
        if (is_one_of(text.data[i], special))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, text.data[i]);
    }
}

static void help_option(struct buffer *out, const struct program *program, const struct option_spec *spec)
{
    size_t start = out->size;
    buffer_add_text(out, spec->letter ? "  " : "      ");
    add_spelling(out, spec);
    do
        buffer_add_byte(out, ' ');
    while (out->size - start < HELP_COLUMN - 1);
    struct buffer meaning = meaning_of(spec);
    size_t column = out->size - start;
    for (struct slice rest = buffer_slice(&meaning), word; (word = slice_take_word(&rest)).size;
         column += word.size + 1) {
        if (column + word.size >= HELP_WIDTH) {
            buffer_printf(out, "\n%*s", HELP_COLUMN - 1, "");
            column = HELP_COLUMN - 1;
        }
        buffer_printf(out, " %.*s", SLICE_ARG(word));
    }
    buffer_add_byte(out, '\n');
    buffer_free(&meaning);
}

static void markdown_option(struct buffer *out, const struct program *program, const struct option_spec *spec)
{
    struct buffer meaning = meaning_of(spec);
    buffer_add_text(out, "`");
    add_spelling(out, spec);
    buffer_add_text(out, "`\n> ");
    add_escaped(out, buffer_slice(&meaning), "_[]*<#");
    buffer_add_text(out, "\n\n");
    buffer_free(&meaning);
}

static void bash_option(struct buffer *out, const struct program *program, const struct option_spec *spec)
{
    buffer_printf(out, "    options+=(--%s)\n", spec->name);
    if (!spec->choices)
        return;
    buffer_printf(out, "    [[ $3 == --%s", spec->name);
    if (spec->letter)
        buffer_printf(out, " || $3 == -%c", spec->letter);
    buffer_add_text(out, " ]] && words='");
    add_choices(out, spec);
    buffer_add_text(out, "'\n");
}

static void zsh_option(struct buffer *out, const struct program *program, const struct option_spec *spec)
{
    if (spec->letter)
        buffer_printf(out, "  '*'{-%c,--%s%s}\"[", spec->letter, spec->name, option_needs_value(spec) ? "=" : "");
    else
        buffer_printf(out, "  \"*--%s%s[", spec->name, option_needs_value(spec) ? "=" : "");
    add_escaped(out, slice_of(spec->help), "[]\"$`");
    buffer_add_byte(out, ']');
    if (option_needs_value(spec))
        buffer_printf(out, ":%s:%s", spec->value, takes_path(spec) ? "_files" : spec->choices ? "(" : " ");
    if (spec->choices)
        add_choices(out, spec);
    buffer_add_text(out, spec->choices ? ")\" \\\n" : "\" \\\n");
}

static void fish_option(struct buffer *out, const struct program *program, const struct option_spec *spec)
{
    buffer_printf(out, "complete -c %s -l %s%s", program->name, spec->name,
                  takes_path(spec)           ? " -r"
                  : option_needs_value(spec) ? " -x"
                                             : "");
    if (spec->letter)
        buffer_printf(out, " -s %c", spec->letter);
    if (spec->choices) {
        buffer_add_text(out, " -a '");
        add_choices(out, spec);
        buffer_add_byte(out, '\'');
    }
    buffer_add_text(out, " -d '");
    add_escaped(out, slice_of(spec->help), "'\\");
    buffer_add_text(out, "'\n");
}

static void add_opening(struct buffer *out, const struct program *program, enum description form)
{
    const char *name = program->name;
    if (form == DESCRIBE_BASH)
        buffer_printf(out, "_%s() {\n    local options=() words=\n", name);
    if (form == DESCRIBE_ZSH)
        buffer_printf(out, "#compdef %s\n_arguments \\\n", name);
    if (is_completion(form))
        return;
    buffer_add_text(out, form == DESCRIBE_HELP ? "" : "# SYNOPSIS\n\n");
    const char *lead = "Usage:";
    for (struct slice rest = slice_of(program->usage); rest.size; lead = "") {
        struct slice line = slice_take_line(&rest);
        buffer_printf(out, "%*s %s %.*s\n", form == DESCRIBE_HELP ? 6 : 3, form == DESCRIBE_HELP ? lead : "", name,
                      SLICE_ARG(line));
    }
    buffer_printf(out, "\n%s%s\n%s", form == DESCRIBE_HELP ? "" : "# DESCRIPTION\n\n", program->summary,
                  form == DESCRIBE_HELP ? "" : "\n# OPTIONS\n\n");
}

void describe(const struct program *program, enum description form, struct buffer *out)
{
    static void (*const writers[])(struct buffer *, const struct program *, const struct option_spec *) = {
        help_option, markdown_option, bash_option, zsh_option, fish_option};
    add_opening(out, program, form);
    for (const struct option_group *group = program->groups; group->title; group++) {
        if (!is_completion(form) && (group == program->groups || group->title != group[-1].title))
            buffer_printf(out, form == DESCRIBE_HELP ? "\n%s:\n" : "## %s\n\n", group->title);
        for (const struct option_spec *spec = group->specs; spec->name; spec++)
            writers[form](out, program, spec);
    }
    if (form == DESCRIBE_BASH)
        buffer_printf(out,
                      "    [[ $2 == -* ]] && words=${options[*]}\n"
                      "    COMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n}\ncomplete -o default -F _%s %s\n",
                      program->name, program->name);
    if (form == DESCRIBE_ZSH)
        buffer_add_text(out, "  '*:file:_files'\n");
}
