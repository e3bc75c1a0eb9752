from typing import Any

from django.db import migrations


def add_roles(apps: Any, schema_editor: Any) -> None:
    for name in ("Managers", "Editors", "Admins"):
        apps.get_model("auth", "Group").objects.get_or_create(name=name)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]
    operations = [migrations.RunPython(add_roles, migrations.RunPython.noop)]
