"""An analysis as rows and sentences: what `trend`, `sessions` and `explain` write, and what the HTTP API returns."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wearable_vo2.analysis import Analysis, Session, TrendDay
from wearable_vo2.athlete import ProfileLine
from wearable_vo2.measures import measure_in_words
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.report import words
from wearable_vo2.report.cells import Cell, Row
from wearable_vo2.report.tabular import records

if TYPE_CHECKING:
    from wearable_vo2.insights.explanation import Explanation, TrendStep

TREND_COLUMNS = TrendDay._fields
SESSION_COLUMNS = (
    *("file", "start", "sport", "duration_s", "distance_m", "mean_hr", "mean_power_w"),
    *("qualifies", "reason", "vo2max", "kept_minutes", "name", "damage"),
)
MINUTE_COLUMNS = ("file", "start", "elapsed_s", "hr", "speed_kmh", "power_w", "grade_pct", "kept", "reason")


def trend_rows(analysis: Analysis) -> Iterator[TrendDay]:
    """By day, and by sport within a day."""
    return (row for day in zip(*analysis.trends.values(), strict=True) for row in day)


def session_row(session: Session, shared: bool = False) -> Row:
    """A row that is `shared` names no folder, since a path may name the athlete."""
    file, reason = (words.file_name(session), words.bare_reason(session)) if shared else (session.file, session.reason)
    verdict = (session.qualifies, reason, session.vo2max, session.kept_minutes)
    if (summary := session.summary) is None:
        return (file, None, None, None, None, None, None, *verdict, "", session.damage)
    return (
        file,
        session.start,
        summary.sport,
        round(summary.duration_s),
        summary.distance_m and round(summary.distance_m),
        summary.mean_hr_bpm and round(summary.mean_hr_bpm, 1),
        summary.mean_power_w and round(summary.mean_power_w, 1),
        *verdict,
        summary.name,
        session.damage,
    )


def profile_lines(analysis: Analysis) -> list[ProfileLine]:
    """The values in force on the last day of the trend."""
    return analysis.profile.lines(analysis.last_day)


def profile_sentence(analysis: Analysis) -> str:
    known = (line for line in profile_lines(analysis) if line.origin)
    values = (f"{line.label} {value_in_words(line, analysis)} ({origin_in_words(line)})" for line in known)
    return f"Profile: {'; '.join(values)}"


def value_in_words(line: ProfileLine, analysis: Analysis) -> str:
    if line.value is None or isinstance(line.value, str):
        return line.value or "unknown"
    shown = {"kg": line.value, "years": int(line.value)}.get(line.unit, round(line.value))
    return measure_in_words(shown, line.unit, analysis.settings.units)


def origin_in_words(line: ProfileLine) -> str:
    return f"{line.origin}: {line.detail}" if line.detail else str(line.origin or "")


def trend_records(analysis: Analysis) -> list[dict[str, Cell]]:
    return records(TREND_COLUMNS, trend_rows(analysis))


def minute_rows(session: Session) -> Iterator[Row]:
    """No minute of a session that does not count is kept; one with no fault of its own has the session's reason."""
    if session.summary is None:
        return
    minutes = session.summary.segments[["start_s", "hr_bpm", "speed_mps", "power_w", "grade"]].tolist()
    for (start_s, hr_bpm, speed_mps, power_w, grade), drop in zip(minutes, session.drops.tolist(), strict=True):
        readings = (round(x, 1) if math.isfinite(x) else None for x in (hr_bpm, 3.6 * speed_mps, power_w, 100 * grade))
        reason = Drop(drop).words if drop else session.reason
        yield (session.file, session.start, round(start_s), *readings, not reason, reason)


def explanation_document(explanation: "Explanation") -> dict[str, object]:
    sessions = [
        _session(explained.session)
        | {
            "share": explained.share and round(explained.share, 4),
            "corrections": {name: round(factor, 4) for name, factor in explained.session.corrections.items()},
            "minutes": records(MINUTE_COLUMNS[2:], (row[2:] for row in minute_rows(explained.session))),
        }
        for explained in explanation.sessions
    ]
    return {"date": explanation.day, "sessions": sessions, "trends": list(map(_step_record, explanation.steps))}


def _step_record(moved: "TrendStep") -> dict[str, object]:
    return moved.after._asdict() | {
        "change": moved.difference and round(moved.difference, 2),
        "entered": list(map(_session, moved.entered)),
        "left": list(map(_session, moved.left)),
        "profile_changes": [
            {"name": after.name, "before": before.value, "after": after.value}
            for before, after in moved.profile_changes
        ],
        "sensor_changes": [
            {"date": change.day, "what": change.words, "reads": round(change.reads, 4)}
            for change in moved.sensor_changes
        ],
        "shares": [
            {"file": session.file, "start": session.start, "vo2max": session.vo2max, "share": round(share, 4)}
            for session, share in moved.shares
        ],
    }


def _session(session: Session) -> dict[str, Cell]:
    return dict(zip(SESSION_COLUMNS, session_row(session), strict=True))
