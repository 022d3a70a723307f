"""Simulated athletes whose fitness is known, for the demo, the fixtures, tests and benchmarks.

run = simulate(start=datetime(2025, 5, 1, 7, tzinfo=UTC), vo2max=52, kind="hills", fault="dropouts")
Path("run.fit").write_bytes(to_fit(run))  # or to_gpx, to_tcx; run.workout() needs no file

season = Season(weeks=12, first_vo2max=45, last_vo2max=50)
season.write(folder)
season.true_vo2max(season.last_day)

Season(place=HOT_NORTH, gear=((0, Gear("Old watch")), (13, Gear("New watch", serial=2, hr_reads=0.94))))
Team(athletes=8, lab_bias=0.1).write(folder)
"""

from wearable_vo2.simulation.fit_writer import to_fit
from wearable_vo2.simulation.recording import ATHLETE, HOT_NORTH, HOT_SOUTH, Gear, Place, Recording, SimulatedAthlete
from wearable_vo2.simulation.season import WALKER, Season, demo_season
from wearable_vo2.simulation.team import Team
from wearable_vo2.simulation.workouts import FAULTS, KINDS, Fault, Kind, simulate
from wearable_vo2.simulation.xml_writers import to_gpx, to_tcx

__all__ = [
    "ATHLETE",
    "FAULTS",
    "HOT_NORTH",
    "HOT_SOUTH",
    "KINDS",
    "WALKER",
    "Fault",
    "Gear",
    "Kind",
    "Place",
    "Recording",
    "Season",
    "SimulatedAthlete",
    "Team",
    "demo_season",
    "simulate",
    "to_fit",
    "to_gpx",
    "to_tcx",
]
