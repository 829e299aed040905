import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="League",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=80)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("seats", models.PositiveSmallIntegerField()),
                ("target", models.PositiveSmallIntegerField(null=True)),
                ("rounds", models.PositiveSmallIntegerField(null=True)),
                ("deck", models.CharField(max_length=16)),
                ("automatic_rows", models.BooleanField()),
                ("lenient", models.BooleanField()),
                ("decision_seconds", models.FloatField()),
                ("start_seconds", models.FloatField()),
                ("memory_mb", models.PositiveIntegerField()),
                ("upload_mb", models.PositiveIntegerField()),
                ("runtimes", models.JSONField(default=list)),
                ("allows_remote_bots", models.BooleanField(default=False)),
                ("comparisons_a_day", models.PositiveSmallIntegerField(default=10)),
                ("unrated_matches_a_day", models.PositiveSmallIntegerField(default=20)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("fitted_revision", models.PositiveBigIntegerField(default=0)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seasons",
                        to="leagues.league",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("league", "number"), name="season_number")
                ],
            },
        ),
    ]
