import io

from tests.plain_athlete import analysis_of, day, run
from wearable_vo2.insights.explanation import explain_day
from wearable_vo2.report.terminal_explanation import print_explanation


def test_a_name_stays_text_in_the_terminal():
    analysis, out = analysis_of([run(0, name="[red]跑\x1b[2J")]), io.StringIO()
    print_explanation(explain_day(analysis, day(0)), out)
    shown = out.getvalue()
    assert shown.startswith("[red]跑\ufffd[2J  counted")
    assert "█" in shown
    assert "\x1b" not in shown
