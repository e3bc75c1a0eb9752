import datetime

EARLIEST = datetime.date(2000, 1, 1)
LATEST = datetime.date(2199, 12, 31)
"""Outside these a date is a typing slip, and arithmetic on it could overflow."""


def readable_date(text: object) -> datetime.date:
    try:
        date = datetime.date.fromisoformat(str(text))
    except ValueError:
        raise ValueError("Expected a date written YYYY-MM-DD") from None
    if not EARLIEST <= date <= LATEST:
        raise ValueError(f"Expected a date from {EARLIEST.year} to {LATEST.year}")
    return date
