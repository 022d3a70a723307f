"""From a source of any kind to its workouts and facts, and what its export's labels change in them."""

from dataclasses import replace

from wearable_vo2 import readers
from wearable_vo2.facts import Facts
from wearable_vo2.readers import Reading
from wearable_vo2.readers.reading import believable
from wearable_vo2.sources.layout import vendor_named
from wearable_vo2.sources.source import Labels, Source, content_of, head_of, local_day
from wearable_vo2.sports import SPORTS
from wearable_vo2.workout import Workout


def read_source(source: Source) -> Reading:
    """Raises OSError or UnreadableError."""
    if source.vendor:
        return vendor_named(source.vendor).read(source)
    if source.kind == "unknown" and not readers.recognises(head_of(source, readers.HEAD_BYTES)):
        return Reading(why_empty="not a FIT, GPX, TCX or Polar file, a zip or an Apple Health export", routine=True)
    return readers.read(content_of(source))


def race_starts_in(source: Source) -> list[float]:
    marks_races = source.kind == "table" and hasattr(vendor_named(source.vendor), "race_starts")
    return vendor_named(source.vendor).race_starts(source) if marks_races else []


def labelled(reading: Reading, labels: Labels | None) -> Reading:
    if not labels or not reading.workouts:
        return reading
    first = reading.workouts[0]
    weighed = Facts(local_day(first.start_unix_s, first.utc_offset_s), weight_kg=labels.weight_kg)
    if len(reading.workouts) > 1:  # one row cannot say what each leg of a multisport file was
        labels = Labels(name=labels.name, air_temperature_c=labels.air_temperature_c, race=labels.race)
    return reading._replace(
        workouts=tuple(_with_labels(workout, labels) for workout in reading.workouts),
        facts=reading.facts + believable(weighed),
    )


def _with_labels(workout: Workout, labels: Labels) -> Workout:
    """The sport that the athlete set wins, but a treadmill or e-bike flag from either side stays."""
    is_hike = labels.sport == "hiking"
    sport = "walking" if is_hike else labels.sport or workout.sport
    # A watch that took a ride for a run modelled a runner's power.
    recorded_on_foot = workout.sport in SPORTS and SPORTS[workout.sport].on_foot
    is_modelled = labels.estimated_power or (recorded_on_foot and workout.power_w is not None)
    return replace(
        workout,
        sport=sport,
        name=labels.name or workout.name,
        hike=is_hike or (workout.hike and sport == workout.sport),
        race=workout.race or labels.race,
        indoor=workout.indoor or labels.indoor,
        assisted=workout.assisted or labels.assisted,
        estimated_power=workout.estimated_power or (is_modelled and sport in SPORTS and SPORTS[sport].by_power),
        air_temperature_c=workout.air_temperature_c if labels.air_temperature_c is None else labels.air_temperature_c,
    )
