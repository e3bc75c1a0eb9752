"""The baseline: a regular-expression scan of the source, and one query for each type."""

import re
from collections import defaultdict

NUMBER = re.compile(r"\b([A-Z]{2,3})(?:-| ?# ?)?(\d+)\b")
LINK = re.compile(r"crm\.example\.com/(\w+)/(\d+)")


def missing_by_existence(text, profile, records):
    types = profile.records.values()
    by_prefix = {prefix: type_ for type_ in types for prefix in type_.prefixes}
    by_path = {link.removesuffix("/{id}"): type_ for type_ in types for link in type_.links}
    wanted = defaultdict(lambda: defaultdict(set))
    for prefix, digits in NUMBER.findall(text):
        if (type_ := by_prefix.get(prefix)) and type_.number_column:
            wanted[type_][type_.number_column].add(prefix + digits)
        elif type_:
            wanted[type_][type_.digits_column].add(digits)
    for path, key in LINK.findall(text):
        if type_ := by_path.get(path):
            wanted[type_][type_.key].add(key)
    missing = set()
    for type_, columns in wanted.items():
        rows = records.find(type_, columns)
        for column, values in columns.items():
            missing |= values - {row[column] for row in rows}
    return missing
