"""One result is one person's: whose workouts it is of, and whether the saved profile is that person's."""

from collections.abc import Sequence
from datetime import date

from wearable_vo2.errors import Flag
from wearable_vo2.facts import Facts
from wearable_vo2.intake.collection import logbook_from
from wearable_vo2.intake.logbook import Digest, Logbook, facts_in, shown_name
from wearable_vo2.intake.people import Owner, people_in
from wearable_vo2.intake.traits import Traits, contradiction, differences, traits_of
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
        person, file_notes = _chosen(people, settings, stated)
        logbook = logbook_from(person.digests)._replace(notes=logbook.notes + file_notes)
        doubt = person.doubt
        # This one reaches the report, so it says nothing of the others or of where their files are.
        if others := sum(each.workouts for each in people) - person.workouts:
            text = (
                f"{others:,} of the workouts {'is' if others == 1 else 'are'} left out as someone else's. "
                "Give their files alone for their trend; if they are yours, sync them all and confirm it."
            )
            notes.append(Flag(text, "someone_elses_files"))
    if doubt:
        text = f"Some of these files may be someone else's ({doubt}). If so, leave them out or take back their sync."
        notes.append(Flag(text, "several_people"))
    settings, remarks = _applicable(settings, logbook, stated, synced or own_settings)
    return logbook, settings, notes + remarks


def is_someone_else(files: Sequence[Facts], own: Sequence[Facts]) -> bool:
    return bool(contradiction(traits_of(files), traits_of(own)))


def _chosen(people: Sequence[Owner], settings: Settings, stated: Facts) -> tuple[Owner, list[str]]:
    """The person to report on, and a note on the files of each of the others."""
    saved = traits_of(settings.facts)
    traits = [traits_of(facts_in(person.digests)) for person in people]

    def misfit(place: int) -> tuple[bool, int, bool, int]:
        person, own = people[place], traits[place]
        against_stated = sum(differences(own, _stated_traits(stated, person.digests)).values())
        return not person.workouts, against_stated, bool(contradiction(own, saved)), -person.workouts

    chosen, *others = sorted(range(len(people)), key=misfit)
    return people[chosen], [
        _left_out(people[place], contradiction(traits[place], traits[chosen]) or people[max(place, chosen)].difference)
        for place in others
        if people[place].workouts
    ]


def _left_out(person: Owner, why: str) -> str:
    files = list(dict.fromkeys(digest.export or digest.file for digest in person.digests if digest.recording))
    more = f" and {len(files) - _MOST_FILES_NAMED:,} more files" if len(files) > _MOST_FILES_NAMED else ""
    names = shown_name(", ".join(files[:_MOST_FILES_NAMED]))
    return Flag(f"{names}{more}: someone else's ({why})", "someone_elses_files")


def _applicable(settings: Settings, logbook: Logbook, stated: Facts, synced: bool) -> tuple[Settings, list[str]]:
    if not settings.facts:
        return settings, []
    saved = traits_of(settings.facts, _last_day(logbook.digests))
    nobodys = Settings(time_zone=settings.time_zone, units=settings.units, units_are_chosen=settings.units_are_chosen)
    given = _stated_traits(Facts(sex=stated.sex, age_years=stated.age_years), logbook.digests)
    if found := contradiction(given, saved):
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


def _stated_traits(stated: Facts, digests: Sequence[Digest]) -> Traits:
    return traits_of([stated], _last_day(digests) if stated.age_years else None)


def _last_day(digests: Sequence[Digest]) -> date:
    """An age that has no date is the one at the last workout."""
    starts_unix_s = [summary.start_unix_s for digest in digests for summary in digest.summaries]
    return min(local_day(max(starts_unix_s), 0), date.today()) if starts_unix_s else date.today()
