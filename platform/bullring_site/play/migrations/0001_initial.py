import uuid

from django.db import migrations, models

import bullring_site.play.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="PersonGame",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "seed",
                    models.CharField(default=bullring_site.play.models.new_seed, max_length=64),
                ),
                ("opponents", models.JSONField()),
                ("rounds", models.PositiveSmallIntegerField(null=True)),
                ("turns", models.JSONField(default=list)),
                ("revealed", models.JSONField(default=list)),
                ("decisions", models.PositiveSmallIntegerField(default=0)),
                ("moved_at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
    ]
