"""One result is one person's: whose workouts it is of, and whether the saved profile is that person's."""

from collections.abc import Sequence
from datetime import date

from wearable_vo2.errors import Flag
from wearable_vo2.facts import Facts
from wearable_vo2.intake import Logbook, shown_name
from wearable_vo2.intake.collection import logbook_from
from wearable_vo2.intake.people import Person, Traits, contradiction, differences, people_in, traits_of
from wearable_vo2.settings import Settings
from wearable_vo2.sources.source import local_day

_MOST_FILES_NAMED = 3


def one_person(
    logbook: Logbook, settings: Settings, stated: Facts, *, synced: bool, own_settings: bool = False
) -> tuple[Logbook, Settings, list[str]]:
    """The workouts to report on, the settings that apply to them, and a note on whatever was set aside.

    Of several people, the one is chosen whom the stated values fit best, then the saved profile, and then the one with
    the most workouts. What the athlete synced is taken as theirs, and so are the settings if `own_settings`.
    """
    people = people_in(logbook.digests, logbook.entries)
    notes: list[str] = []
    doubt = people[-1].difference or people[0].doubt
    if len(people) > 1 and not synced:
        logbook, notes, doubt = _chosen(logbook, people, settings, stated)
    if doubt:
        text = f"Some of these files may be someone else's ({doubt}). If so, leave them out or take back their sync."
        notes.append(Flag(text, "several_people"))
    settings, remarks = _applicable(settings, logbook, stated, synced or own_settings)
    return logbook, settings, notes + remarks


def is_someone_else(files: Sequence[Facts], own: Sequence[Facts]) -> bool:
    return bool(contradiction(traits_of(files), traits_of(own)))


def _chosen(
    logbook: Logbook, people: Sequence[Person], settings: Settings, stated: Facts
) -> tuple[Logbook, list[str], str]:
    logbooks = [logbook_from(person.digests) for person in people]
    saved = traits_of(settings.facts)

    def misfit(place: int) -> tuple[bool, int, bool, int]:
        traits = traits_of(logbooks[place].facts)
        against_stated = sum(differences(traits, _stated_traits(stated, logbooks[place])).values())
        return not people[place].workouts, against_stated, bool(contradiction(traits, saved)), -people[place].workouts

    chosen, *others = sorted(range(len(people)), key=misfit)
    own = traits_of(logbooks[chosen].facts)
    notes = [
        _left_out(people[place], traits_of(logbooks[place].facts), own, people[max(place, chosen)].difference)
        for place in others
        if people[place].workouts
    ]
    return (
        logbooks[chosen]._replace(notes=logbook.notes),
        [Flag(note, "someone_elses_files") for note in notes],
        people[chosen].doubt,
    )


def _left_out(person: Person, theirs: Traits, own: Traits, otherwise_why: str) -> str:
    files = list(dict.fromkeys(digest.export or digest.file for digest in person.digests if digest.recording))
    names = ["/".join(shown_name(file).replace("\\", "/").strip("/").split("/")[-2:]) for file in files]
    more = f" and {len(names) - _MOST_FILES_NAMED:,} more" * (len(names) > _MOST_FILES_NAMED)
    why = "; ".join(differences(theirs, own)) or otherwise_why
    workouts = "1 workout is" if person.workouts == 1 else f"{person.workouts:,} workouts are"
    return (
        f"{workouts} left out as someone else's ({why}): {', '.join(names[:_MOST_FILES_NAMED])}{more}. "
        "Give those files alone for their trend; if they are yours, sync them all and confirm it."
    )


def _applicable(settings: Settings, logbook: Logbook, stated: Facts, synced: bool) -> tuple[Settings, list[str]]:
    if not settings.facts:
        return settings, []
    saved = traits_of(settings.facts, _last_day(logbook))
    nobodys = Settings(time_zone=settings.time_zone, units=settings.units, units_are_chosen=settings.units_are_chosen)
    if found := contradiction(_stated_traits(Facts(sex=stated.sex, age_years=stated.age_years), logbook), saved):
        if synced:  # these are about the workouts, whoever did them
            nobodys = nobodys._replace(excluded_days=settings.excluded_days, workout_choices=settings.workout_choices)
        text = f"The given values describe someone else ({found}), so the saved profile and its tests are not applied."
        return nobodys, [Flag(text, "profile_not_applied")]
    if not (found := contradiction(traits_of(logbook.facts), saved)):
        return settings, []
    if synced:
        text = (
            f"The synced files describe someone other than the saved profile ({found}). The saved profile is used. "
            "If they are another athlete's, undo that sync or upload, and give them a home folder of their own."
        )
        return settings, [Flag(text, "synced_files_differ")]
    text = (
        f"These files describe someone else ({found}), so the saved profile is not applied. "
        "If they are yours, sync them or give your values as options."
    )
    return nobodys, [Flag(text, "profile_not_applied")]


def _stated_traits(stated: Facts, logbook: Logbook) -> Traits:
    return traits_of([stated], _last_day(logbook) if stated.age_years else None)


def _last_day(logbook: Logbook) -> date:
    """An age that has no date is the one at the last workout."""
    start_unix_s = max((entry.summary.start_unix_s for entry in logbook.entries if entry.summary), default=None)
    return date.today() if start_unix_s is None else min(local_day(start_unix_s, 0), date.today())
