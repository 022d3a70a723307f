"""A history's best efforts as one table, without those that the athlete cannot have done."""

from datetime import date
from typing import NamedTuple

import numpy as np

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.arrays import Flags, Integers
from wearable_vo2.insights import daniels
from wearable_vo2.insights.volume import NOT_DONE
from wearable_vo2.method.races import RaceRules
from wearable_vo2.model.index import reserve_used
from wearable_vo2.quality.bests import effort_table
from wearable_vo2.quality.reasons import Rejection
from wearable_vo2.quality.summary import Summary
from wearable_vo2.sports import SPORTS
from wearable_vo2.workout import Series

_LEFT_OUT = NOT_DONE | {Rejection.EXCLUDED}
_NEIGHBOURS = 20  # the workouts that one is compared with
_FEWEST_TO_DOUBT = 4  # workouts; among fewer, the slow ones are as likely to be the odd ones
_JOGGING_VDOT = 20
_HIGHEST_VDOT = 87  # the world records are worth 85 or 86
_SHORTEST_AEROBIC_S = 300


class Efforts(NamedTuple):
    """One entry for each effort, in the order of their sessions."""

    sessions: list[Session]
    session: Integers  # its place among those
    day: Integers  # as an ordinal
    rung: Integers  # these three: see quality.bests.EFFORT
    time_s: Series
    work: Series
    racing_pulse: Series  # the heart-rate reserve that it used, over what a race as long would; NaN if unknown
    score: Series  # VDOT; for a ride, power in W if it was held for five minutes, and else 0
    usual_score: Series  # the upper quartile of the best scores of the workouts around its own
    is_race: Flags  # as the file or export says

    @classmethod
    def of(cls, analysis: Analysis, sport: str) -> "Efforts":
        """Of every workout but those excluded, whether or not it counts toward VO2max."""
        by_power = SPORTS[sport].by_power
        sessions, summaries, days = [], [], []
        for session in analysis.whole.sessions_of(sport):
            summary = session.summary
            if session.start and summary and session.rejection not in _LEFT_OUT and _is_measured(summary, by_power):
                sessions.append(session)
                summaries.append(summary)
                days.append(session.start.toordinal())
        table, owner = effort_table([summary.packed_efforts for summary in summaries])
        day = np.array(days, np.intp)[owner]
        time_s, work, hr_bpm = (table[name].astype(float) for name in ("time_s", "work", "hr_bpm"))
        has_false_pulse = np.array([each.rejection is Rejection.FALSE_PULSE for each in sessions], bool)
        hr_bpm[has_false_pulse[owner]] = np.nan
        racing_pulse = _share_of_racing_pulse(hr_bpm, time_s, day, analysis)
        score = np.where(time_s >= _SHORTEST_AEROBIC_S, work, 0) if by_power else daniels.vdot(work * time_s, time_s)

        best = np.zeros(len(sessions))
        np.maximum.at(best, owner, score)
        usual, others = _among_neighbours(best)
        is_race = np.array([summary.race for summary in summaries], bool)
        is_trusted = is_race | (len(best) < _FEWEST_TO_DOUBT)
        rules = analysis.method.races
        if by_power:
            believed = is_trusted | (best <= rules.believed_power * usual) | (usual == 0)
        else:
            usual = usual.clip(min=_JOGGING_VDOT)
            ratios = _believed_ratios(summaries, others, rules)
            raced = owner[(score == best[owner]) & (racing_pulse >= rules.believed_pulse)]
            ratios[raced] = rules.believed_with_strides  # a ride at a runner's pace is far easier
            believed = (best <= _HIGHEST_VDOT) & (is_trusted | (best <= ratios * usual))
        columns = (owner, day, table["rung"], time_s, work, racing_pulse, score, usual[owner], is_race[owner])
        return cls(sessions, *columns).where(believed[owner])

    @property
    def distance_m(self) -> Series:
        return self.work * self.time_s

    def where(self, chosen: Flags | Integers) -> "Efforts":
        return Efforts._make([self.sessions, *(column[chosen] for column in self[1:])])

    def date_of(self, effort: int) -> date:
        return date.fromordinal(self.day[effort])


def _is_measured(summary: Summary, by_power: bool) -> bool:
    """Whether it has efforts, and they come from a power meter or from ground really covered."""
    is_in_doubt = (summary.estimated_power or summary.assisted) if by_power else summary.indoor
    return bool(summary.packed_efforts) and not is_in_doubt


def _share_of_racing_pulse(hr_bpm: Series, time_s: Series, day: Integers, analysis: Analysis) -> Series:
    rules, rest_bpm = analysis.method.races, analysis.profile.reserve_hr_rest_bpm
    used = reserve_used(hr_bpm, analysis.profile.hr_max_bpm.over(day), rest_bpm)
    return used / (rules.racing_reserve + rules.reserve_per_doubling * np.log2(time_s / 3600))


def _among_neighbours(best: Series) -> tuple[Series, Integers]:
    """For each workout, the upper quartile of its nearest others' scores, and which those are. One alone is its own."""
    count = min(_NEIGHBOURS, max(len(best) - 1, 0))
    places = np.arange(len(best))[:, None]
    others = (places - count // 2).clip(0, len(best) - 1 - count) + np.arange(count)
    others = others + (others >= places) if count else places
    return np.sort(best[others])[:, 3 * count // 4], others


def _believed_ratios(summaries: list[Summary], others: Integers, rules: RaceRules) -> Series:
    """A ride that was saved as a run is far faster than the runs around it, and lacks the strides that they show."""
    strides = np.array([summary.shows_strides for summary in summaries], bool)
    others_show_them = strides[others].mean(axis=1) > 0.5
    lacking = np.where(others_show_them, rules.believed_without_strides, rules.believed_without_cadence)
    return np.where(strides, rules.believed_with_strides, lacking).astype(float)
