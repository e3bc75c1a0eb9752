from django.db import models
from django.db.models import Q
from django.utils import timezone


class Export(models.Model):
    """One imported file. It is filled out of sight, and then becomes current in one update."""

    type_name = models.TextField()
    file_name = models.TextField()
    columns = models.JSONField()
    indexed_columns = models.JSONField()
    row_count = models.PositiveIntegerField(default=0)
    is_current = models.BooleanField(default=False)
    imported_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["type_name"], condition=Q(is_current=True), name="one_current_export"
            )
        ]

    def __str__(self) -> str:
        return self.file_name


class ImportedRow(models.Model):
    """A file's row, stored once for each column by which it can be looked up."""

    export = models.ForeignKey(Export, models.CASCADE, related_name="rows", db_index=False)
    column = models.PositiveSmallIntegerField(help_text="Its place in the export's columns.")
    value = models.TextField()
    line = models.PositiveIntegerField()
    cells = models.TextField(help_text="A JSON list, in the order of the export's columns.")

    class Meta:
        indexes = [models.Index(fields=["export", "column", "value"])]

    def __str__(self) -> str:
        return self.value
