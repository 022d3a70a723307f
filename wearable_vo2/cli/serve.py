import os
import signal
import threading
from contextlib import ExitStack, suppress
from datetime import date
from pathlib import Path

import click

from wearable_vo2.cli.feedback import note
from wearable_vo2.cli.options import DAY, home_option
from wearable_vo2.cli.team import roster_option
from wearable_vo2.cli.workout_options import method_option


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), default=8402, show_default=True, help="0 takes any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--demo", is_flag=True, help="Show simulated data, and leave your own alone.")
@click.option(
    "--team", type=click.Path(path_type=Path), metavar="FOLDER", help="Serve its athletes, and leave your own alone."
)
@roster_option
@click.option("--until", type=DAY, help="Show the results as they would have been at the end of this day.")
@click.option("--since", type=DAY, help="Hide the days and workouts before this one.")
@method_option
@home_option
def serve_command(
    port: int,
    no_browser: bool,
    demo: bool,
    team: Path | None,
    roster: Path | None,
    until: date | None,
    since: date | None,
    method: Path | None,
    home: Path | None,
) -> None:
    """Open the web app, and serve the HTTP API.

    It listens on this computer only. Every request needs the token in the printed link, which is new at each start
    unless WEARABLE_VO2_TOKEN sets it.
    """
    import webbrowser

    from wearable_vo2.home.folder import home_folder
    from wearable_vo2.team.overview import Terms
    from wearable_vo2.web.app import create_app, create_team_app
    from wearable_vo2.web.guard import Access
    from wearable_vo2.web.server import Server, address_of, listen

    if team and demo:
        raise click.UsageError("for a simulated team, write one with `demo --team FOLDER` and serve that")
    if roster and not team:
        raise click.UsageError("--roster needs --team")
    terms = Terms.of(method, until=until, since=since)
    access = Access(os.environ.get("WEARABLE_VO2_TOKEN"))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it too clears the demo's home away
    with suppress(KeyboardInterrupt), listen(port) as listener, ExitStack() as cleanup:
        if demo:
            note("Simulating an athlete and a clinic. None of these data are real, and they go when the app stops.")
            from wearable_vo2.web.demo import demo_home

            home = cleanup.enter_context(demo_home())
        if team:
            app = create_team_app(team.expanduser().absolute(), access, terms, roster=roster)
        else:
            app = create_app(home_folder(home), access, terms, is_demo=demo)
        server, address = Server(app), address_of(listener)
        click.echo(access.link(address))
        note("Open that link in a browser on this computer. Ctrl-C stops the app.")
        if not no_browser:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[access.link_for_one_visit(address)], daemon=True).start()
        server.run([listener])
