"""Tries a profile on the real records."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from grounding import Profile, RecordsUnavailable, RecordType
from grounding.databases import Database
from grounding.links import link_reader
from grounding.numbering import number_reader, squeeze
from grounding.records import Record, Row
from grounding.resolve import Resolver
from grounding.sql import column_of, rows_of, table_of
from reviewqueue.crm.checker import CompanyRecords
from reviewqueue.crm.imported import indexed_columns

SAMPLE_ROWS = 100_000
MAX_EXAMPLES = 5
MAX_STATES = 30
SAMPLE_PARENTS = 200


class Note(NamedTuple):
    level: Literal["ok", "warning", "error"]
    text: str


def diagnose(profile: Profile) -> dict[str, list[Note]]:
    """Notes for each type."""
    with CompanyRecords() as records:
        if any(type_.table for type_ in profile.records.values()):
            try:
                records.crm.database.query("SELECT 1", {})
            except RecordsUnavailable as error:
                return {"the CRM": [Note("error", f"The CRM cannot be read: {error}")]}
        return {name: list(_notes(profile, t, records)) for name, t in profile.records.items()}


def _notes(profile: Profile, type_: RecordType, records: CompanyRecords) -> Iterator[Note]:
    try:
        if type_.table and (faults := list(_schema_faults(type_, records.crm.database))):
            yield from faults
            return
        if type_.table:
            newest = f"ORDER BY {column_of(type_, type_.key)} DESC LIMIT {SAMPLE_ROWS}"
            rows = records.crm.select(type_, "1 = 1", {}, newest)
        else:
            rows = records.imported.sample(type_, SAMPLE_ROWS)
        yield from _rows(profile, type_, rows)
        yield from _numbers(profile, type_, rows)
        yield from _states(type_, rows)
        yield from _parents(profile, type_, rows, records)
        if type_.table:
            yield from _indexes(type_, records.crm.database)
    except RecordsUnavailable as error:
        yield Note("error", str(error))


def _schema_faults(type_: RecordType, database: Database) -> Iterator[Note]:
    try:
        present = database.query(f"SELECT * FROM {table_of(type_)} LIMIT 0", {}).columns
    except RecordsUnavailable as error:
        yield Note("error", f"The table {type_.table} cannot be read: {error}")
        return
    for column in type_.columns:
        if _fault(database, f"SELECT {column_of(type_, column)} FROM {table_of(type_)}"):
            alike = [name for name in present if squeeze(name) == squeeze(column)]
            hint = f"Write {alike[0]}." if alike else f"It has: {', '.join(present)}."
            yield Note("error", f"The table {type_.table} has no column {column}. {hint}")
    if fault := _fault(database, f"SELECT 1 FROM {rows_of(type_)}"):
        yield Note("error", f"The condition in `where` fails: {fault}")


def _fault(database: Database, sql: str) -> str:
    try:
        database.query(f"{sql} LIMIT 0", {})
    except RecordsUnavailable as error:
        return str(error)
    return ""


def _rows(profile: Profile, type_: RecordType, rows: list[Row]) -> Iterator[Note]:
    if not rows:
        yield Note("warning", "There are no records, so every citation of one would be blocked.")
        return
    if len(rows) < SAMPLE_ROWS:
        yield Note("ok", f"{len(rows):,} record{'s' * (len(rows) != 1)}.")
    else:
        yield Note("ok", f"These figures are of the {SAMPLE_ROWS:,} records with the highest keys.")
    key, count = Counter(row[type_.key] for row in rows).most_common(1)[0]
    if count > 1:
        yield Note("warning", f"The key {type_.key} is not unique: {count} rows have “{key}”.")
    links = link_reader(profile)
    if address := links.address_of(Record(type_, rows[0])):
        target = links.read(address)
        if target and not target.misshapen:
            yield Note("ok", f"A link looks like {address}")
        else:
            hint = "If its id is not all digits, write the placeholder as {column:text}."
            yield Note("error", f"The link {address} does not fit its template. {hint}")


def _numbers(profile: Profile, type_: RecordType, rows: list[Row]) -> Iterator[Note]:
    column = type_.number_column or type_.digits_column
    values = [row[column] for row in rows if row[column]] if column else []
    if not (column and values and (type_.prefixes or type_.pattern)):
        return
    reader = number_reader(profile)

    def is_found(value: str) -> bool:
        if column != type_.number_column:
            return value.isdigit()
        number = reader.read(value)
        return bool(number and number.type is type_ and value in number.lookups[0].values[column])

    unmatched = [value for value in values if not is_found(value)]
    matched = len(values) - len(unmatched)
    # Rounded down, so that one number left out never reads as 100%.
    text = f"The format matches {matched * 1000 // len(values) / 10:g}% of {len(values):,} numbers."
    if unmatched:
        text += f" It does not match {', '.join(unmatched[:MAX_EXAMPLES])}."
    if type_.prefixes and not matched and unmatched[0].isdigit():
        text += " For a number stored without its prefix, use digits_column."
    yield Note("ok" if not unmatched else "warning" if matched else "error", text)


def _states(type_: RecordType, rows: list[Row]) -> Iterator[Note]:
    if not (work := type_.work) or not rows:
        return
    states = Counter(row[work.state] for row in rows)
    listed = (
        f"{state or '(empty)'} ({count:,}{', counts as closed' * work.is_closed(state)})"
        for state, count in states.most_common(MAX_STATES)
    )
    yield Note("ok", f"States: {'; '.join(listed)}.")
    occurring = {state.casefold() for state in states}
    if absent := [state for state in work.closed if state.casefold() not in occurring]:
        yield Note("warning", f"No record has the closed state {', '.join(absent)}.")


def _parents(
    profile: Profile, type_: RecordType, rows: list[Row], records: CompanyRecords
) -> Iterator[Note]:
    """With the wrong column in `belongs_to`, every true pair of records would get a finding."""
    resolver = Resolver(profile, records)
    for name, column in type_.belongs_to.items():
        parent = profile.records[name]
        values = list(dict.fromkeys(row[column] for row in rows if row[column]))[:SAMPLE_PARENTS]
        try:
            resolver.fetch(resolver.by_key(name, value) for value in values)
        except RecordsUnavailable:
            continue  # The parent's own notes give the cause.
        strangers = [value for value in values if not resolver.related(name, value)]
        if len(strangers) * 2 > len(values):
            yield Note(
                "warning",
                f"{len(strangers)} of {len(values)} values of {column} are no {parent.label}'s "
                f"{parent.key}, such as {strangers[0]}. Is belongs_to right?",
            )


def _indexes(type_: RecordType, database: Database) -> Iterator[Note]:
    table = table_of(type_)
    # Beside the key, a link's other columns are only compared with the row that the key finds.
    queried = {type_.key, type_.number_column, type_.digits_column, type_.work and type_.work.owner}
    queried |= (
        set() if all(f"{{{type_.key}" in link for link in type_.links) else {*type_.lookup_columns}
    )
    for column in (column for column in indexed_columns(type_) if column in queried):
        values = [
            "1",
            "2",
            "00000000-0000-0000-0000-000000000001",
            "00000000-0000-0000-0000-000000000002",
        ]
        condition, value = database.membership(table, column_of(type_, column), "values", values)
        if not database.uses_index(f"SELECT 1 FROM {table} WHERE {condition}", {"values": value}):
            yield Note(
                "warning", f"{column} has no index, so a lookup by it reads the whole table."
            )
