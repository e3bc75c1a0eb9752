"""The fictional desk's records, and one input about them in each of many formats."""

import csv
import io
import json
from xml.sax.saxutils import escape, quoteattr

PROFILE = """
base_url = "https://desk.example.com"

[records.ticket]
table = "tickets"
title = "subject"
links = ["tickets/{id}"]
prefixes = ["TK"]
number_column = "number"
belongs_to = { shop = "shop_id" }
show = ["priority", "due_on"]
work = { owner = "agent_id", owner_type = "agent", state = "state", closed = [9] }
choices.state = { 1 = "new", 2 = "open", 3 = "pending", 4 = "on hold", 9 = "solved" }
choices.priority = ["low", "normal", "high", "urgent"]

[records.order]
table = "orders"
prefixes = ["PO"]
number_column = "number"
belongs_to = { shop = "shop_id" }
show = ["status", "total", "ships_on"]
choices.status = ["draft", "confirmed", "shipped", "delivered", "cancelled"]

[records.shop]
table = "shops"
title = "name"
named = true
prefixes = ["SH"]
digits_column = "id"
show = ["contact", "phone", "email"]

[records.agent]
table = "agents"
title = "name"
named = true
"""
CRM_SQL = """
CREATE TABLE agents (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE shops (id INTEGER PRIMARY KEY, name TEXT, contact TEXT, phone TEXT, email TEXT);
CREATE TABLE tickets (id INTEGER PRIMARY KEY, number TEXT, subject TEXT, state INTEGER,
  priority TEXT, due_on DATE, agent_id INTEGER, shop_id INTEGER);
CREATE TABLE orders (id INTEGER PRIMARY KEY, number TEXT, status TEXT, total NUMERIC,
  ships_on DATE, shop_id INTEGER);
INSERT INTO agents VALUES (1, 'Tessa Okoro'), (2, 'Bruno Lindgren');
INSERT INTO shops VALUES
  (11, 'Quillon Cycles', 'Irene Falk', '(312) 555-0111', 'irene@quillon.example'),
  (12, 'Velodrome Works', 'Omar Dacosta', '(312) 555-0122', 'omar@velodrome.example');
INSERT INTO tickets VALUES
  (1, 'TK5001', 'Cracked carbon forks', 2, 'urgent', '2027-03-08', 1, 11),
  (2, 'TK5002', 'Dynamo lamps flicker', 3, 'normal', '2027-03-16', 1, 12),
  (3, 'TK5003', 'Missing saddle invoice', 4, 'low', '2027-03-19', 1, 11),
  (4, 'TK5004', 'Bent derailleur hangers', 9, 'normal', '2027-03-05', 1, 12),
  (5, 'TK5005', 'Wrong spoke lengths', 2, 'high', '2027-03-12', 2, 12);
INSERT INTO orders VALUES
  (1, 'PO7001', 'confirmed', 4210.50, '2027-03-15', 11),
  (2, 'PO7002', 'delivered', 1830, '2027-03-02', 12),
  (3, 'PO7003', 'confirmed', 960, '2027-03-22', 12);
"""
KEYS = ("number", "subject", "state", "shop", "date", "note")
RECORDS = [
    dict(zip(KEYS, values, strict=True))
    for values in [
        (
            *("TK5001", "Cracked carbon forks", "open", "Quillon Cycles", "2027-03-08"),
            'Mechanic Gareth Pryce inspected six forks. Irene said "I cannot sell a single frame '
            'like this". Replacements cost $740 and are expected 2027-03-11.',
        ),
        (
            *("TK5002", "Dynamo lamps flicker", "pending", "Velodrome Works", "2027-03-05"),
            "Electrician Sofia Brandt rewired the hub for $185. Promised Omar a call back.",
        ),
        (
            *("TK5003", "Missing saddle invoice", "on hold", "Quillon Cycles", "2027-03-09"),
            "Irene asked whether we will refund the postage.",
        ),
        ("TK5004", "Bent derailleur hangers", "solved", "Velodrome Works", "2027-03-09", "Done."),
        ("TK5005", "Wrong spoke lengths", "open", "Velodrome Works", "2027-03-09", "In hand."),
        ("PO7001", "helmets", "confirmed", "Quillon Cycles", "2027-03-01", "Total $4,210.50."),
        ("PO7002", "panniers", "delivered", "Velodrome Works", "2027-03-01", "Total $1,830."),
        ("PO7003", "bells", "confirmed", "Velodrome Works", "2027-03-01", "Total $960."),
    ]
]
CONTACTS = (
    "Quillon Cycles: Irene Falk, (312) 555-0111, irene@quillon.example\n\n"
    "Velodrome Works (SH12): Omar Dacosta, (312) 555-0122, omar@velodrome.example\n\n"
)


def _each(template, joiner="\n"):
    return CONTACTS + joiner.join(template.format(**record) for record in RECORDS)


def as_notes():
    return _each("## {number}: {subject} ({state}), {shop}\n- {date}: {note}", "\n\n")


def as_table():
    rule = "| " + " | ".join(KEYS) + " |\n" + "|---" * len(KEYS) + "|\n"
    return CONTACTS + rule + "\n".join(f"| {' | '.join(r.values())} |" for r in RECORDS)


def as_json():
    return CONTACTS + json.dumps({"results": RECORDS})


def as_json_inside_json():
    return CONTACTS + json.dumps({"role": "tool", "content": json.dumps(RECORDS, indent=1)})


def as_xml():
    fields = ("".join(f"<{k}>{escape(v)}</{k}>" for k, v in r.items()) for r in RECORDS)
    return CONTACTS + f"<results>{''.join(f'<item>{each}</item>' for each in fields)}</results>"


def as_csv(delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([KEYS, *(r.values() for r in RECORDS)])
    return CONTACTS + text.getvalue()


def as_log():
    return _each("{date}T09:00:00 desk: {number} {subject} [{state}] {shop}: {note}")


def as_logged(opening):
    return _each(opening + " {number} {subject} [{state}] {shop}: {note}")


def as_logfmt():
    def line(record):
        pairs = (f"{key}={json.dumps(value)}" for key, value in record.items() if key != "date")
        return f"ts={record['date']}T09:00:00 level=info {' '.join(pairs)}"

    return CONTACTS + "\n".join(map(line, RECORDS))


def as_json_lines():
    return CONTACTS + "\n".join(map(json.dumps, RECORDS))


def as_xml_attributes():
    items = (" ".join(f"d:{k}={quoteattr(v)}" for k, v in record.items()) for record in RECORDS)
    body = "\n".join(f"  <d:item {each}/>" for each in items)
    head = '<?xml version="1.0"?>\n<!-- export -->\n<d:all xmlns:d="urn:d">'
    return f"{CONTACTS}{head}\n{body}\n</d:all>"


def as_xml_with_cdata():
    return _each(
        '<item ref = "{number}">\n  <subject>{subject}</subject> <state>{state}</state>\n'
        '  <shop>{shop}</shop>\n  <note on="{date}"><![CDATA[{note} <b>End</b>]]></note>\n</item>'
    )


def as_csv_with_breaks():
    return as_csv().replace(". Irene said", ".\nIrene said").replace(". Replace", ".\n\nReplace")


def as_csv_with_spaces():
    rows = [KEYS, *(record.values() for record in RECORDS)]
    cells = (", ".join('"' + cell.replace('"', '""') + '"' for cell in row) for row in rows)
    return CONTACTS + "\n".join(cells)


def as_csv_without_header():
    return as_csv().replace(",".join(KEYS) + "\r\n", "")


def as_csv_with_notes_apart():
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([KEYS[:4], *(list(record.values())[:4] for record in RECORDS)])
    writer.writerows(
        [("ref", "text"), *((r["number"], f"{r['date']} {r['note']}") for r in RECORDS)]
    )
    return CONTACTS + text.getvalue()


def as_yaml():
    return _each(
        "- subject: {subject}\n  number: {number}\n  state: {state}\n  shop: {shop}\n"
        "  note: {date} {note}"
    )


def as_mail():
    return _each(
        "From: {shop}\nDate: {date}\nSubject: {number} {subject} ({state})\n\n{note}", "\n\n"
    )


FORMATS = {
    "notes": as_notes(),
    "table": as_table(),
    "json": as_json(),
    "json inside json": as_json_inside_json(),
    "xml": as_xml(),
    "csv": as_csv(),
    "csv with semicolons": as_csv(";"),
    "log": as_log(),
    "log by level": as_logged("INFO  [{date} 09:00:00] desk.sync -"),
    "log by priority": as_logged("<134>1 {date}T09:00:00Z desk01 sync - -"),
    "log by host": as_logged("desk01 sync[44]: {date} 09:00"),
    "log with headed notes": _each("{date} 09:00 re {number} {subject} ({state}), {shop}\n{note}"),
    "log with no time": _each("INFO:desk.sync:{number} {subject} {shop} {date}: {note}"),
    "log in seconds": _each("1804500000.123 {number} {subject} {shop} {date}: {note}"),
    "log with bars": _each("{date} 09:00 | {number} | {subject} | {shop}\n{note}"),
    "log with the number last": _each(
        "{date} 09:00 Tessa\n{subject}, {shop}\n{note}\nRef: {number}"
    ),
    "xml with a key's id": as_xml().replace("<number>", '<number id="7">'),
    "csv with rich text": as_csv().replace("Done.", "<p>Done.</p>"),
    "logfmt": as_logfmt(),
    "json lines": as_json_lines(),
    "xml attributes": as_xml_attributes(),
    "xml with cdata": as_xml_with_cdata(),
    "csv with line breaks": as_csv_with_breaks(),
    "csv with spaces": as_csv_with_spaces(),
    "csv without a header": as_csv_without_header(),
    "csv with notes apart": as_csv_with_notes_apart(),
    "csv with tabs": as_csv("\t"),
    "csv with bars": as_csv("|"),
    "yaml": as_yaml(),
    "mail": as_mail(),
}
