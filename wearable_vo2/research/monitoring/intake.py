"""Taking estimates and measured tests into the ledger, from a table, a program's rows or a form."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path

from wearable_vo2.research.monitoring.clerk import Clerk, Receipt, inputs_of
from wearable_vo2.research.monitoring.identity import identified
from wearable_vo2.research.monitoring.ledger import Enrolment, Ledger, Role, information, read_ledger, write_ledger
from wearable_vo2.research.predictors import SHIPPED, find_predictor
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.storage import bench_lock
from wearable_vo2.research.training.split import ONE_IN, lot
from wearable_vo2.tables.header import recognise
from wearable_vo2.tables.reader import table_from_rows
from wearable_vo2.tables.record import Record, Table


def monitored_model(home: Path | None = None) -> str:
    promoted = Registry(home).promoted()
    return f"v{promoted}" if promoted else SHIPPED


def add_table(
    table: Table, model: str | None = None, home: Path | None = None, *, correct: bool = False, is_form: bool = False
) -> Receipt:
    """Estimate each test that has inputs, and note each measured VO2max. Adding a table again changes nothing.

    A changed value for the same person, day and sport supersedes the earlier record. A row that could be another
    person's is a conflict, and changes nothing unless `correct` vouches for it.
    """
    # Bare results need no estimate, and a trained model is slow to load.
    has_inputs = any(any(information(inputs_of(record))) for record in table.records)
    predictor = find_predictor(model or (monitored_model(home) if has_inputs else SHIPPED), home)
    with bench_lock(home):
        ledger, in_versions = read_ledger(home), Registry(home).people()
        rows, problems = identified(table.records, ledger, in_versions)
        receipt = Clerk(ledger, predictor, names_model=bool(model), correct=correct, is_form=is_form).receipt_for(rows)
        if receipt.estimates or receipt.tests:
            receipt.addition = ledger.next_addition
            ledger = _enrolled(ledger, (saved.record for saved in receipt.estimates), in_versions)
            write_ledger(ledger.with_addition(table.name, receipt.estimates, receipt.tests), home)
    receipt.problems = sorted({*receipt.problems, *problems, *table.problems})
    return receipt


def add_rows(
    rows: Iterable[Mapping[str, object]], model: str | None = None, home: Path | None = None, *, correct: bool = False
) -> Receipt:
    """`add_table` for a program. A row whose `date` is blank is of today."""
    return add_table(_dated(list(rows), "rows from a program"), model, home, correct=correct)


def add_form(fields: Mapping[str, str], model: str | None, home: Path | None, *, correct: bool) -> Receipt:
    """One estimate or measured value. Pseudonyms are easily mistyped, so any change to a record needs `correct`."""
    source = "a measured value" if "vo2max" in fields else "the calculator"
    return add_table(_dated([fields], source), model, home, correct=correct, is_form=True)


def _dated(rows: list[Mapping[str, object]], source: str) -> Table:
    today, titles = date.today().isoformat(), dict.fromkeys(title for row in rows for title in row)
    day = next((title for title in titles if recognise(title).name == "date"), "date")
    return table_from_rows({**row, day: row.get(day) or today} for row in rows)._replace(name=source)


def _enrolled(ledger: Ledger, records: Iterable[Record], in_versions: Collection[str]) -> Ledger:
    """Of each five newcomers to a centre, one, chosen by lot, is kept out of all training."""
    people = dict(ledger.people)
    counts = Counter(each.centre for each in people.values() if each.role != Role.EARLIER)
    for record in records:
        person, centre = record.person, record.text("centre")
        if person in in_versions:
            people.setdefault(person, Enrolment(centre, Role.EARLIER))
        elif person not in people:
            block, place = divmod(counts[centre], ONE_IN)
            is_reserved = place == lot(centre, block) % ONE_IN
            people[person] = Enrolment(centre, Role.MONITORING if is_reserved else Role.TRAINING)
            counts[centre] += 1
    return replace(ledger, people=people)
