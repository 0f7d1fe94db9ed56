#include "profile/scaling.h"

void scaling_describe(struct buffer *out, const struct profile *profile, const struct metric *metric,
                      struct amount_style style)
{
    struct slice unit = profile_text(profile, metric->unit);
    buffer_printf(out, "Before is scaled \xc3\x97%.5g to match After, so changes are in share. Real totals: ",
                  metric_scale(metric));
    amount_print_styled(out, metric->real_totals[BEFORE], unit, style);
    buffer_add_text(out, " \xe2\x86\x92 ");
    amount_print_styled(out, metric->real_totals[AFTER], unit, style);
    buffer_add_byte(out, '.');
}
