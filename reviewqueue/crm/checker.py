"""The check, set up with this installation's profile and records."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

from django.conf import settings

from grounding import Profile, ProfileError, RecordsUnavailable, RecordType, Report, SqlRecords
from grounding.examination import Examination, examine, read, skipped_checks
from grounding.limits import enforce_input_limit
from grounding.profile import load_profile
from grounding.records import Records, Row
from reviewqueue.crm.imported import ImportedRecords

Examine = Callable[[str], Examination]


def current_profile() -> Profile:
    """Read again whenever the file changes. Raises `ProfileError`."""
    if not settings.GROUNDING_PROFILE:
        raise ProfileError("No profile is set up. Set GROUNDING_PROFILE to the profile's path.")
    path = Path(settings.GROUNDING_PROFILE)
    stat = path.stat() if path.exists() else None
    return _load(path, stat and (stat.st_mtime_ns, stat.st_size))


@lru_cache(maxsize=1)
def _load(path: Path, version: object) -> Profile:
    return load_profile(path)


class CompanyRecords:
    """Types with a table are in the CRM, and the others come from imported files."""

    def __init__(self, timeout: float | None = None) -> None:
        self.timeout = timeout or settings.CRM_TIMEOUT
        self.imported = ImportedRecords()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if "crm" in vars(self):
            self.crm.close()

    @cached_property
    def crm(self) -> SqlRecords:
        if not settings.CRM_DATABASE_URL:
            raise RecordsUnavailable("No CRM is set up. Set CRM_DATABASE_URL to its address.")
        return SqlRecords(settings.CRM_DATABASE_URL, self.timeout)

    def find(self, record_type: RecordType, wanted: Mapping[str, Collection[str]]) -> Iterable[Row]:
        return self.source_of(record_type).find(record_type, wanted)

    def live_work(
        self, record_type: RecordType, owners: Collection[str], limit: int
    ) -> Iterable[Row]:
        return self.source_of(record_type).live_work(record_type, owners, limit)

    def exported_at(self, record_type: RecordType) -> datetime | None:
        return self.source_of(record_type).exported_at(record_type)

    def source_of(self, record_type: RecordType) -> Records:
        return self.crm if record_type.table else self.imported


class Checker:
    """Without a usable profile or CRM address, every report is `unchecked` and says why."""

    def __init__(self, profile: Profile | None = None) -> None:
        self.records = CompanyRecords()
        self.profile: Profile | None = None
        self.problem = ""
        try:
            profile = profile or current_profile()
            for record_type in profile.records.values():
                self.records.source_of(record_type)
            self.profile = profile
        except (ProfileError, RecordsUnavailable) as error:
            self.problem = str(error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.records.__exit__()

    @property
    def fingerprint(self) -> str:
        return self.profile.fingerprint if self.profile else ""

    def examine(
        self,
        content: str,
        prompt: str | None = None,
        sources: Sequence[str] | None = None,
        rep_ids: Sequence[str] = (),
        struck_rows: Sequence[str] = (),
    ) -> Examination:
        if self.profile:
            return examine(
                content, self.profile, self.records, prompt, sources, rep_ids, struck_rows
            )
        enforce_input_limit(prompt, sources)
        skipped = skipped_checks(prompt, sources, rep_ids)
        return Examination(Report(skipped=skipped, reason=self.problem), read(content))
