"""A team's page and API, and a site of their own for each of its athletes."""

import threading
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi import Path as InPath
from pydantic import BaseModel, ConfigDict, Field

from wearable_vo2.errors import InputError
from wearable_vo2.home.profile_file import profile_path
from wearable_vo2.moments import parse_day
from wearable_vo2.report.tabular import records
from wearable_vo2.report.team_page import team_context
from wearable_vo2.team.members import Member, find_members
from wearable_vo2.team.overview import COLUMNS, Overview, Team, Terms, overviews_of
from wearable_vo2.web.api.schemas import as_the_command_writes
from wearable_vo2.web.athlete import Athlete
from wearable_vo2.web.forms import Form
from wearable_vo2.web.memory import Latest, stamps_of
from wearable_vo2.web.site import CurrentSite, Site, csv_download, new_site
from wearable_vo2.web.uploads import discard_abandoned

pages = APIRouter()
api = APIRouter(tags=["team"])

_MOST_OPEN = 4  # athletes whose analyses stay in memory; any other is read from the cache again


class TeamSites:
    """Athletes may be added to the folder, and its roster changed, while the app runs."""

    def __init__(self, folder: Path, roster: Path | None, terms: Terms) -> None:
        self.site = new_site(folder, Athlete(folder, terms))._replace(team=folder.resolve().name or str(folder))
        self._folder, self._roster, self._terms = folder, roster, terms
        self._members = Latest[tuple[list[Member], list[str]]]()
        self._sites: dict[str, Site] = {}
        self._overviews: dict[str, Overview] = {}
        self._made_from: Mapping[str, object] = {}
        self._open: list[str] = []  # keys, the last visited first
        self._lock, self._analysing = threading.Lock(), threading.Lock()
        for member in self.members()[0]:
            discard_abandoned(member.home)

    def members(self) -> tuple[list[Member], list[str]]:
        stamps = stamps_of([self._folder, *self._folder.glob("*"), *filter(None, [self._roster])])
        return self._members.get(stamps, lambda: find_members(self._folder, self._roster))

    def site_of(self, member: Member) -> Site:
        """Nothing is shared between two: not a job, a notice or a form's last answer."""
        with self._lock:
            if member.key not in self._sites:
                site = new_site(member.home, Athlete(member.home, self._terms))
                self._sites[member.key] = site._replace(team=self.site.team, root=f"/athletes/{member.key}")
            self._sites[member.key].athlete.member = member
            return self._sites[member.key]

    def visit(self, member: Member) -> Site:
        site = self.site_of(member)
        with self._lock:
            visited = list(dict.fromkeys([member.key, *self._open]))
            self._open = visited[:_MOST_OPEN]
        for key in visited[_MOST_OPEN:]:
            self._sites[key].athlete.forget()
            self._sites[key].report_context.forget()
        return site

    def overview(self, until: date | None) -> Team:
        """Only those whose files or profile have changed are analysed again."""
        terms = self._terms._replace(until=until or self._terms.until)

        members, notes = self.members()
        with self._analysing:
            made_from = {member.key: (member, self._stamps(member), terms.day, until) for member in members}
            changed = [member for member in members if made_from[member.key] != self._made_from.get(member.key)]
            for overview in overviews_of(changed, terms):
                self._overviews[overview.member.key] = overview._replace(url=f"{self.site_of(overview.member).root}/")
            self._made_from = made_from
            return Team(self.site.team, terms, [self._overviews[member.key] for member in members], notes)

    def _stamps(self, member: Member) -> set[str]:
        return self.site_of(member).athlete.stamps() | stamps_of([profile_path(member.home)])

    def stop(self) -> None:
        for site in list(self._sites.values()):
            site.jobs.stop()


def _sites(request: Request) -> TeamSites:
    sites: TeamSites = request.app.state.team
    return sites


Sites = Annotated[TeamSites, Depends(_sites)]


def enter_athlete(
    request: Request, sites: Sites, key: Annotated[str, InPath(description="From `/api/athletes`.")]
) -> None:
    member = next((member for member in sites.members()[0] if member.key == key), None)
    if member is None:
        raise HTTPException(404, "the team has no such athlete; their folder may have been renamed")
    request.state.site = sites.visit(member)


@pages.get("/")
def show_team(site: CurrentSite, sites: Sites, until: str = "") -> Response:
    form, day = Form("/", {"until": until}), None
    try:
        day = _day(until)
    except InputError as error:
        form = form._replace(problems={"until": str(error)})
    return site.page("team_home.html", form, until=day, **team_context(sites.overview(day)))


@pages.get("/download/team.csv")
def download_team(sites: Sites, until: str = "") -> Response:
    return csv_download("vo2max-team.csv", COLUMNS, sites.overview(_day(until)).rows())


class TeamRow(BaseModel):
    """With the other columns of `wearable-vo2 team`."""

    model_config = ConfigDict(extra="allow")

    athlete: str
    sport: str | None
    date: date | None
    vo2max: float | None
    problem: str = Field(description="Why the athlete has no value.")


class TeamAthlete(BaseModel):
    athlete: str
    key: str = Field(description="Their own API is under `/athletes/KEY/api`.")


@api.get("/team", response_model=list[TeamRow])
def team(sites: Sites, until: str = "") -> Response:
    """A row for each athlete and sport. `until` gives it as it was at the end of that day."""
    return as_the_command_writes(records(COLUMNS, sites.overview(_day(until)).rows()))


@api.get("/athletes", response_model=list[TeamAthlete])
def athletes(sites: Sites) -> Response:
    return as_the_command_writes([{"athlete": member.name, "key": member.key} for member in sites.members()[0]])


def _day(text: str) -> date | None:
    return parse_day(text) if text.strip() else None
